import time

import pytest

from tesserae_core.api.memory import Memory
from tests.support.claude import Transcript

RULE = "Never run `alembic upgrade` while the worker holds the advisory lock."
CAUSE = "The root cause is that the worker holds the advisory lock, so `alembic upgrade` waits for ever."


@pytest.fixture
def utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def recorded(home, project):
    """A project that has transcripts, and that Tesserae has never seen."""
    first = Transcript(home, project).user(RULE).assistant("Understood.")
    first.subagent("reviewer", CAUSE)
    first.subagent("planner", "We decided to tag before migrating, because a rollback needs the tag.")
    second = Transcript(home, project, "s2", day=1).user(
        "Always store prices as integer cents, never as floats."
    )
    second.subagent(
        "reviewer", "The root cause is that `alembic upgrade` needs the advisory lock that the worker holds."
    )
    return Memory(project)


@pytest.fixture
def compiled(recorded):
    recorded.refresh()
    recorded.agents.init()
    return recorded


@pytest.fixture
def distilled(compiled):
    compiled.notes.distill()
    return compiled
