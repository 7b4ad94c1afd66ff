import pytest

from tesserae_core.api.memory import Memory
from tesserae_core.engine.schedule import Options
from tests.support.claude import Transcript
from tests.support.engines import Driver


@pytest.fixture
def session(home, project):
    return Transcript(home, project).user("Never push straight to main. Open a pull request for each change.")


@pytest.fixture
def memory(project):
    return Memory(project)


@pytest.fixture
def start(memory):
    """`start(idle=10)` gives a `Driver`, which is stopped after the test."""
    drivers = []

    def started(**options):
        drivers.append(Driver(memory, Options(**options)))
        return drivers[-1]

    yield started
    for driver in drivers:
        driver.runner.begin_stop()
    for driver in drivers:
        driver.runner.stop()
