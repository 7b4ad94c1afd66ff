"""Where a project's engine is claimed, and where it posts its state and log for those who follow it.

It lies in the user's cache folder, so `git clean` cannot undo a claim, and an engine that waits for a
first transcript puts nothing into the project.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, get_args

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct, structs

from tesserae_core.engine import tuning
from tesserae_core.engine.state import State
from tesserae_core.errors import InputError
from tesserae_core.events import CycleStep, Event, Notice
from tesserae_core.ids import digest
from tesserae_core.store import atomic, user
from tesserae_core.store.paths import Store

Request = Literal["refresh", "consolidate", "cancel"]
_REQUESTS: tuple[Request, ...] = get_args(Request)

_events = msgspec.json.Decoder[Event](Event)


class _Posted(Struct):
    at: float
    """The wall clock, by which a reader ages the seconds left."""
    state: State


class Board:
    """Posting is a courtesy: a full or read-only disk costs followers their view, and nothing else."""

    def __init__(self, store: Store) -> None:
        self._folder = user.cache_folder() / "engines" / digest(ascii(str(store.folder)))[:16]
        self._state, self._log = self._folder / "state.json", self._folder / "log.jsonl"
        self._lock = FileLock(self._folder / "engine.lock", mode=0o600, thread_local=False)
        self._read_to: int | None = None

    def claim(self) -> bool:
        """Become the project's engine, unless it has one. The system ends a claim if the process dies."""
        with suppress(OSError):
            atomic.make_folder(self._folder)
            if not self._try_lock():
                return False
            self._log.unlink(missing_ok=True)
            self.take_requests()
        return True

    def release(self) -> None:
        with suppress(OSError):
            self._state.unlink(missing_ok=True)
        self._lock.release()

    def is_claimed(self) -> bool:
        """By another. The lock is tried only where a state is posted, so as not to get in a starter's way."""
        if not self._state.exists():
            return False
        if free := self._try_lock():
            self.release()
        return not free

    def post(self, state: State) -> None:
        with suppress(OSError):
            atomic.write(self._state, msgspec.json.encode(_Posted(time.time(), state)), durable=False)

    def read(self) -> State:
        try:
            posted = msgspec.json.decode(self._state.read_bytes(), type=_Posted)
        except (OSError, msgspec.DecodeError, InputError):
            return State(mode="following")
        timers = posted.state.countdown
        aged = timers and timers.after(max(0.0, time.time() - posted.at))
        return structs.replace(posted.state, mode="following", countdown=aged)

    def append(self, events: Sequence[Event]) -> None:
        with suppress(OSError), self._log.open("ab") as log:
            if log.tell() > tuning.LOG_BYTES:
                log.truncate(0)
            log.write(msgspec.json.Encoder().encode_lines(events))

    def tail(self) -> list[Event]:
        """What was logged since the last call, or at first the latest few lines."""
        try:
            with self._log.open("rb") as log:
                start = self._read_to or 0
                log.seek(start := start if start <= log.seek(0, 2) else 0)
                whole, newline, _ = log.read().rpartition(b"\n")
        except OSError:
            start, whole, newline = 0, b"", b""
        first, self._read_to = self._read_to is None, start + len(whole + newline)
        events = []
        for line in whole.split(b"\n"):
            with suppress(msgspec.DecodeError):
                events.append(_events.decode(line))
        if first:
            events = [one for one in events if isinstance(one, Notice | CycleStep)]
        return events[-tuning.LOG_REPLAYED :] if first else events

    def request(self, what: Request) -> None:
        with suppress(OSError):
            (self._folder / what).touch(0o600)

    def take_requests(self) -> list[Request]:
        taken: list[Request] = []
        with suppress(OSError):
            for what in filter(os.listdir(self._folder).__contains__, _REQUESTS):
                (self._folder / what).unlink()
                taken.append(what)
        return taken

    def _try_lock(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True
