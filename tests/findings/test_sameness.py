import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.compile.findings.sameness import fingerprint


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always run the linter before committing.", "before committing, please run the linter!"),
        ("Never use mocks in tests", "In tests, don't use mocks."),
        ("From now on, use pnpm instead of npm.", "Use pnpm, not npm"),
        ("Use pnpm rather than npm", "Use `pnpm`, never `npm`."),
        ("**Cache** keys expire", "cache keys expired"),
    ],
)
def test_rewordings_are_the_same(one, other):
    assert fingerprint("rule", one) == fingerprint("rule", other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always deploy on Fridays", "Never deploy on Fridays"),
        ("Use tabs, not spaces", "Use spaces, not tabs"),
        ("Lint before testing", "Test before linting"),
        ("Lint before testing", "Lint after testing"),
        ("Names start with 'x_'", "Names start with '_x'"),
        ("Timeout 30, retries 5", "Timeout 5, retries 30"),
        ("Pass -v to grep", "Pass -V to grep"),
        ("Turn telemetry on", "Turn telemetry off"),
        ("Migrate from Postgres to SQLite", "Migrate from SQLite to Postgres"),
        ("Prefer classes over functions", "Prefer functions over classes"),
        ("Write it in C", "Write it in C++"),
        ("Name the flag 'a'", "Name the flag 'i'"),
        ("The cache is shared", "The cache isn't shared"),
        ("main에 푸시해줘", "main에 푸시하지 마"),
        ("?!", "..."),
    ],
)
def test_opposite_or_different_values_are_not(one, other):
    assert fingerprint("rule", one) != fingerprint("rule", other)


def test_a_command_keeps_its_word_order():
    assert fingerprint("command", "cp a b") != fingerprint("command", "cp b a")


@given(st.text())
def test_any_text_fits_a_signed_64_bit_integer(text):
    assert -(2**63) <= fingerprint("cause", text) < 2**63
