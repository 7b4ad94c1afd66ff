"""The demo: the invented project `shop-api`, in a home folder of its own."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tesserae_core.api.memory import Memory
from tesserae_core.api.settings import Settings
from tesserae_core.engine.schedule import Options
from tesserae_core.errors import StoreError
from tesserae_core.events import Report, ignore
from tesserae_core.ops.demo import surroundings
from tesserae_core.ops.demo.story import read_story
from tesserae_core.ops.demo.transcripts import write_turns

_IDLE_SECONDS = 12.0
_SECONDS_BEFORE_SESSIONS = (6.0, 2 * _IDLE_SECONDS)
"""The first arrives while the idle timer runs down, and the second after the cycle that follows it."""
_SECONDS_BETWEEN_TURNS = 0.5


class Demo:
    """Making one writes nothing. Run whatever opens `project` under `environment`."""

    options = Options(idle=_IDLE_SECONDS, every=180.0, check=0.5, pressure=0.0)
    """A cycle short enough to watch, which takes up any new finding."""

    def __init__(self, folder: Path) -> None:
        self._home = folder.resolve() / "home"
        self.project = self._home / "shop-api"
        self.environment = surroundings.environment_for(self._home)
        self._model = surroundings.own_model()
        self._scenes = read_story()
        self._later = [scene for scene in self._scenes if scene.later]
        self._stop = threading.Event()
        self._player = threading.Thread(target=self._play, name="demo", daemon=True)

    def build(self, report: Report = ignore) -> None:
        """Write the past sessions, then import, organise, distil and, with a model, link them."""
        (self.project / ".git").mkdir(parents=True, exist_ok=True)
        for scene in self._scenes:
            if not scene.later:
                list(write_turns(scene, self._home, self.project))
        with surroundings.living_in(self.environment):
            memory = Memory(self.project)
            memory.refresh(report=report)
            memory.agents.init()
            memory.agents.add("claude-code:me:lead")
            for key in ("claude-code:me:default", "codex:me:default"):
                memory.agents.set_parent(key, "lead")
            memory.agents.set_parent("security", "reviewer")
            memory.notes.distill(report=report)
            settings = Settings(memory.store)
            settings.enable_auto_distill(True)
            if self._model:
                settings.set("embeddings.provider", "onnx")
                settings.set("embeddings.model", str(self._model))
                memory.engine.associate(report)

    def arrive(self, number: int) -> bool:
        """Write a later session whole, counting from 0. False past the last."""
        if not 0 <= number < len(self._later):
            return False
        list(write_turns(self._later[number], self._home, self.project))
        return True

    def play(self) -> None:
        """Let the later sessions arrive in the background, turn by turn."""
        self._player.start()

    def stop(self) -> None:
        self._stop.set()
        if self._player.is_alive():
            self._player.join()

    def _play(self) -> None:
        for scene, pause in zip(self._later, _SECONDS_BEFORE_SESSIONS, strict=True):
            if self._stop.wait(pause):
                return
            for _ in write_turns(scene, self._home, self.project):
                if self._stop.wait(_SECONDS_BETWEEN_TURNS):
                    return


@contextmanager
def opened_demo(report: Report = ignore) -> Iterator[Demo]:
    """A built demo in a temporary folder, with this process living in its environment meanwhile.

    Nothing is left behind but the embedding model, if the user asked for it there.
    """
    try:
        with tempfile.TemporaryDirectory(prefix="tesserae-demo-") as folder:
            demo = Demo(Path(folder))
            try:
                with surroundings.living_in(demo.environment):
                    demo.build(report)
                    yield demo
            finally:
                demo.stop()
                surroundings.keep_model(demo.environment)
    except OSError as error:
        raise StoreError(f"The demo could not write its files: {error}. Mend that, then retry.") from error
