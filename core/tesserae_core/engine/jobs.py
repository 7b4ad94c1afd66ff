"""Heavy work runs in a child, so that the engine stays small, the app fluid, and a job can be cancelled."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal

import msgspec
from msgspec import Struct

from tesserae_core.engine import tuning
from tesserae_core.engine.state import Outcome, Trigger
from tesserae_core.events import Event
from tesserae_core.providers.children import process_group

_WORKER = "tesserae_core.api.worker"


class Order(Struct, frozen=True):
    kind: Literal["refresh", "cycle", "vectors"]
    also_cwd: tuple[str, ...] = ()
    trigger: Trigger = "asked"
    pressure: float = 1.0


class Done(Struct, tag="done", tag_field="event"):
    """A job's last line."""

    changed: str | None = None
    """The totals, after a refresh that found something new."""
    outcome: Outcome | None = None
    error: str | None = None
    waiting: bool = False
    """The error is only that there are no transcripts yet."""
    cancelled: bool = False


_lines = msgspec.json.Decoder[Event | Done](Event | Done)


class Job:
    """No method waits but `join`. The child and all that it starts die with this process."""

    def __init__(self, root: Path, order: Order, wake: Callable[[], None]) -> None:
        self.order = order
        self.events: deque[Event] = deque()
        self.done: Done | None = None
        """Set once the child is gone and its last event is in `events`."""
        self._command = [sys.executable, "-P", "-m", _WORKER, str(root), msgspec.json.encode(order).decode()]
        self._wake = wake
        self._cancelled = False
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run, name=order.kind, daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled = True
        self._over.set()

    def join(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        try:
            done = self._supervise()
        except OSError as error:
            done = Done(error=f"The {self.order.kind} job did not start: {error}")
        self.done = done
        self._wake()

    def _supervise(self) -> Done:
        endings: list[Done] = []
        with tempfile.TemporaryFile() as complaints:
            with process_group() as group:
                child = subprocess.Popen(
                    self._command,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=complaints,
                    process_group=group,
                )
                reader = threading.Thread(target=self._read, args=(child.stdout, endings), daemon=True)
                reader.start()
                self._over.wait()
                if self._cancelled and group:
                    os.killpg(group, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    child.wait(tuning.GRACE_SECONDS)
                child.kill()
                child.wait()
            reader.join(tuning.GRACE_SECONDS)
            if endings or self._cancelled:
                return endings[0] if endings else Done(cancelled=True)
            complaints.seek(0)
            last = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Done(error=f"The {self.order.kind} job ended with status {child.returncode}. {last}".strip())

    def _read(self, pipe: IO[bytes], endings: list[Done]) -> None:
        with pipe:
            for line in pipe:
                with suppress(msgspec.DecodeError):  # a library's stray print
                    message = _lines.decode(line)
                    if isinstance(message, Done):
                        endings.append(message)
                        break
                    self.events.append(message)
                    self._wake()
        self._over.set()


class Turnstile:
    """One job at a time among the projects that share it, in the order in which they asked."""

    def __init__(self) -> None:
        self._line: dict[object, None] = {}

    def admits(self, who: object) -> bool:
        self._line.setdefault(who)
        return next(iter(self._line)) is who

    def leave(self, who: object) -> bool:
        """Whether another now has its turn."""
        return self._line.pop(who, False) is None and bool(self._line)
