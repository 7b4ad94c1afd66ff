import pytest

from tesserae_core.compile.findings.changes import supersessions


def replaced(*texts):
    return supersessions([(f"r{n}", n, text) for n, text in enumerate(texts)])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always use npm to install packages.", "From now on, use pnpm instead of npm."),
        ("Always use npm.", "Use pnpm for installing dependencies."),
        ("Use tabs for indentation.", "Actually, indent with 4 spaces."),
        ("Use tabs for indentation in this repo.", "From now on use spaces for indentation, not tabs."),
        ("Use 2 spaces in YAML files.", "Use 4 spaces in YAML files."),
        ("Use black for formatting.", "From now on, use ruff for formatting."),
        ("Always use requests for HTTP calls.", "Use httpx rather than requests, because it is async."),
        ("Always use moment for dates.", "We no longer use moment."),
        ("Keep lines under 100 characters.", "Keep lines under 120 characters."),
        ("Never exceed 80 columns.", "Never exceed 100 columns."),
        ("Set `TIMEOUT` to 30.", "Please set `TIMEOUT` to 60."),
        ("Put fixtures in `tests/data`.", "Put fixtures in `tests/fixtures`."),
        ("Always squash commits before merging.", "Don't squash commits anymore."),
        ("Always deploy on Fridays.", "Never deploy on Fridays."),
        ("Never push to main.", "You can push to main now."),
        ("Branch names must begin with `feat/`.", "Sam, when naming branches, prefix them with `feature/`."),
        ("Table names should end with '_tbl'.", "We have a new style for table names. End them with '_t'."),
        ("Always run `make check` before pushing.", "Always run `make ci` before pushing instead."),
        ("Always run `make check` before pushing.", "Run `make ci` instead of `make check` before pushing."),
        ("The dev server must run on port 8080.", "From now on the dev server must run on port 3000."),
        ("Always deploy to staging-eu.", "From now on, deploy to staging-us."),
        ("Always write commit messages in English.", "From now on, write commit messages in French."),
        ("Use snake_case for JSON keys.", "Use camelCase for JSON keys."),
        ("Utilise toujours `npm` pour les paquets.", "Désormais, utilise `pnpm` pour les paquets."),
        ("테스트는 항상 `pytest`로 실행해줘.", "앞으로 테스트는 `tox`로 실행해줘."),
    ],
)
def test_a_changed_rule_replaces_the_old_one(old, new):
    assert replaced(old, new) == [("r1", "r0")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always use pnpm.", "Please always use pnpm!"),
        ("Always run `make lint` before committing.", "Always run `make test` before committing."),
        ("Always run `make lint` before committing.", "From now on, run `make test` before committing."),
        ("Always import `logging` in scripts.", "From now on, always import `sys` in scripts."),
        ("Use docstrings for handlers.", "From now on, use annotations for handlers."),
        ("Never edit `schema.sql`.", "From now on, never edit `uv.lock`."),
        ("Use tabs in `Makefile`.", "Use tabs in `go.mod`."),
        ("Use tabs in Makefiles.", "Use spaces in Python files."),
        ("In the API, use npm.", "In the docs site, use pnpm instead of npm."),
        ("Always use npm.", "In `docs/`, use pnpm instead of npm."),
        ("Set `TIMEOUT` to 30.", "Set `RETRIES` to 30."),
        ("Table names must start with 't_'.", "Table names must end with '_t'."),
        ("Table column names must start with 'c_'.", "From now on, table names must start with 't_'."),
        ("Always run the tests before you commit.", "Never commit."),
        ("Always push after the tests pass.", "Never push without asking."),
        ("Never push to main.", "Always push."),
        ("Never push to main.", "From now on, always push."),
        ("Never use mocks for the database.", "Don't use mocks."),
        ("Always run `npm audit` before a release.", "Use pnpm instead of npm."),
        ("Support Python 3.11.", "Support Python 3.12."),
        ("Always fix warning 501.", "Always fix warning 302."),
        ("Always use tabs. Never push to main.", "From now on use spaces."),
        ("Always use pnpm and never push to main.", "From now on use yarn."),
        ("Always use pnpm, never push to main.", "From now on use yarn."),
        ("Always use pnpm, not npm.", "Never use npm."),
        ("Never use npm.", "Use pnpm instead of npm."),
    ],
)
def test_rules_that_can_both_hold_stay(old, new):
    assert replaced(old, new) == []


def test_going_back_leaves_the_last_statement_live():
    assert replaced("Use npm.", "Use pnpm, not npm.", "Use npm again.") == [("r1", "r0"), ("r2", "r1")]


def test_every_restatement_of_the_old_rule_goes():
    pairs = replaced(
        "End test names with '_a'.", "Test names must end with '_a'.", "End test names with '_b'."
    )
    assert pairs == [("r2", "r0"), ("r2", "r1")]


def test_a_rule_with_two_demands_goes_with_the_second():
    pairs = replaced("Always use tabs. Never push to main.", "Use spaces.", "You may push to main now.")
    assert pairs == [("r2", "r0")]


def test_a_long_history_pairs_each_rule_with_the_one_before():
    pairs = replaced(*(f"Keep lines under {n} characters." for n in range(3000)))
    assert pairs == [(f"r{n + 1}", f"r{n}") for n in range(2999)]
