import gc
import os

import pytest

from tesserae_core import Memory
from tests.support.stores import furnish


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """No test here cuts the power."""
    monkeypatch.setattr(os, "fsync", lambda file: None)


@pytest.fixture
def chat(project):
    """The transcript behind a store that has every kind of file, none of them open."""
    transcript = furnish(project)
    gc.collect()
    return transcript


@pytest.fixture
def furnished(chat):
    return Memory().store
