"""A throwaway home and project, so that a benchmark never touches the user's own memory or keys."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from tesserae_core.api.memory import Memory
from tests.conftest import CLEARED
from tests.support import corpora
from tests.support.claude import Transcript


@contextmanager
def scratch() -> Iterator[Memory]:
    """An empty project. Until it ends, `Path.home()` is an empty folder, for child processes too."""
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder).resolve() / "home", Path(folder).resolve() / "project"
        home.mkdir()
        (project / ".git").mkdir(parents=True)
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(CLEARED) and not name.endswith("_API_KEY")
        }
        with mock.patch.dict(os.environ, kept | {"HOME": str(home), "USERPROFILE": str(home)}, clear=True):
            yield Memory(project)


@contextmanager
def corpus(name: str) -> Iterator[Memory]:
    """A project that has imported one of the corpora of real transcripts."""
    with scratch() as memory:
        memory.refresh([corpora.install(name, Path.home())])
        yield memory


@contextmanager
def dialogue(sessions: Iterable[Iterable[tuple[str, str]]]) -> Iterator[Memory]:
    """A project that has imported these (role, text) turns, as sessions `s0`, `s1`… a day apart."""
    with scratch() as memory:
        for number, turns in enumerate(sessions):
            transcript = Transcript(Path.home(), memory.root, f"s{number}", day=number)
            for role, text in turns:
                (transcript.user if role == "user" else transcript.assistant)(text)
        memory.refresh()
        yield memory
