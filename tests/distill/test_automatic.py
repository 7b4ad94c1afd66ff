import pytest

from tesserae_core.distill.automatic import VARIABLE, is_enabled
from tesserae_core.store import archives, config
from tests.distill.reading import statuses
from tests.support.lessons import about


@pytest.fixture
def pressed(lessons):
    for topic in range(12):
        lessons.add("busy", about(topic, 12), topic)
    lessons.add("quiet", about(20, 3))
    lessons.org(busy="lead", lead="chief", quiet="boss")


def enable(store):
    store.config.write_text('{"agent_distill": {"enabled": true}}')


def test_nothing_happens_unless_enabled(pressed, notes, store, monkeypatch):
    assert notes.consolidate(pressure=0).agents == []
    enable(store)
    assert is_enabled(store)
    monkeypatch.setenv(VARIABLE, "0")
    assert not is_enabled(store)


def test_pressure_takes_the_busy_agent_and_those_above_it(pressed, lessons, notes, store):
    enable(store)
    result = notes.consolidate()
    assert statuses(result) == dict.fromkeys(["busy", "lead", "chief"], "written")
    assert result.agents[0].added == 12
    lessons.add("busy", about(21, 3), 30)
    assert notes.consolidate().agents == []
    assert set(statuses(notes.consolidate(pressure=0))) == {"busy", "lead", "chief", "quiet", "boss"}


def test_a_projects_file_alone_causes_no_call(pressed, notes, store, server):
    enable(store)
    assert notes.consolidate().provider is None
    assert not server.requests


@pytest.mark.parametrize("by_variable", [True, False])
def test_with_consent_capped_runs_go_on_until_nothing_is_pending(
    pressed, notes, store, server, monkeypatch, by_variable
):
    if by_variable:
        monkeypatch.setenv(VARIABLE, "1")
    else:
        enable(store)
        card = archives.read_card(store.archive)
        card.auto_distill = True
        archives.write_card(store.archive, card)
    config.write_user_config(config.UserConfig(llm=config.LlmConfig(auto_max_calls=1)))
    assert [notes.consolidate().llm_calls for _ in range(3)] == [1, 1, 0]
    assert notes.distill().agents[0].status == "skipped"
