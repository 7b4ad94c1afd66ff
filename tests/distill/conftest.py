import pytest

from tesserae_core.api.distilling import Distilling
from tests.support.lessons import Lessons, summarise
from tests.support.llm import Server


@pytest.fixture
def lessons(store):
    return Lessons(store)


@pytest.fixture
def notes(store):
    return Distilling(store)


@pytest.fixture
def server(monkeypatch):
    """The user's chosen provider, which is faithful until its `script` is replaced."""
    with Server(lambda request: summarise(request.prompt)) as running:
        running.choose(monkeypatch)
        yield running
