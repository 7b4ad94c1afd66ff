"""A project's engine as the app and the headless loop drive it: its own, or the one that it follows."""

import threading
from collections.abc import Callable, Sequence

from msgspec import structs

from tesserae_core.engine import tuning
from tesserae_core.engine.board import Board, Request
from tesserae_core.engine.keeper import Keeper, Shared
from tesserae_core.engine.schedule import Options
from tesserae_core.engine.state import State
from tesserae_core.events import Event, Notice
from tesserae_core.store.paths import Store

Clock = Callable[[], float]


class Runner:
    """No method raises, and none waits but `stop`. They may be called from any thread."""

    def __init__(
        self,
        store: Store,
        options: Options,
        clock: Clock,
        also_cwd: Sequence[str] = (),
        shared: Shared | None = None,
    ) -> None:
        self._store, self._options, self._clock, self._also_cwd = store, options, clock, also_cwd
        self.shared = shared or Shared()
        self._board = Board(store)
        self._lock = threading.RLock()
        self._keeper: Keeper | None = None
        self._stopped = False
        self._followed = State()
        self._revision = 0
        """How much changed under the engines that were followed, so that a takeover never turns it back."""
        self._posted: object = None
        self._posted_at = self._looked_at = clock()
        self._unread = self._look(self._looked_at)

    def tick(self) -> list[Event]:
        """Start what is due, and return the log since the last tick. Call it a few times a second."""
        with self._lock:
            if self._stopped:
                return []
            now = self._clock()
            events, self._unread = self._unread, []
            if now - self._looked_at >= tuning.LOOK_SECONDS:
                self._looked_at = now
                events += self._look(now)
            if self._keeper:
                events += (own := self._keeper.step(now))
                self._post(self._keeper, own, now)
            return events

    def state(self) -> State:
        with self._lock:
            now = self._clock()
            if self._keeper:
                state = self._keeper.state(now)
            else:
                timers = self._followed.countdown
                state = structs.replace(
                    self._followed, countdown=timers and timers.after(now - self._looked_at)
                )
                state.revision = 0
            state.revision += self._revision
            return (
                structs.replace(state, mode="stopped", countdown=None, step=None) if self._stopped else state
            )

    def refresh_now(self) -> None:
        self._ask("refresh")

    def consolidate_now(self) -> None:
        """Distil every changed agent and link the notes, even with automatic distillation off."""
        self._ask("consolidate")

    def cancel(self) -> None:
        """End the jobs that are running. The engine goes on."""
        self._ask("cancel")

    def begin_stop(self) -> None:
        """Lets a fleet wind its projects down side by side."""
        with self._lock:
            if self._keeper:
                self._keeper.cancel()

    def stop(self) -> None:
        """Returns within two seconds, with no child left. An engine that is only followed runs on."""
        with self._lock:
            if self._keeper and not self._stopped:
                self._keeper.cancel()
                self._keeper.join()
                self._board.release()
            self._stopped = True

    def _ask(self, request: Request) -> None:
        if self._keeper:
            self._keeper.ask(request)
        elif not self._stopped:
            self._board.request(request)

    def _look(self, now: float) -> list[Event]:
        if self._keeper:
            self._keeper.look(now)
            for request in self._board.take_requests():
                self._keeper.ask(request)
            return []
        following = self._followed.mode == "following"
        if self._board.claim():
            self._keeper = Keeper(self._store, self._options, self._also_cwd, self.shared, now)
            self._post(self._keeper, [], now)
            self._revision += following
            return [Notice("The other engine has ended, so this one takes over.")] if following else []
        before, self._followed = self._followed, self._board.read()
        self._revision += following and before.revision != self._followed.revision
        hello = Notice(f"Following the engine that already runs here (process {self._followed.pid}).")
        if self._also_cwd:
            hello.message += " It does not know of --also-cwd: give that to `tesserae refresh` once."
        return self._board.tail() if following else [hello, *self._board.tail()]

    def _post(self, keeper: Keeper, events: list[Event], now: float) -> None:
        """When something other than the time has changed, and now and then in case the machine slept."""
        if events:
            self._board.append(events)
        state = keeper.state(now)
        gist = (structs.replace(state, countdown=None), keeper.moments.activity, keeper.moments.last_run)
        if gist != self._posted or now - self._posted_at >= tuning.PUBLISH_SECONDS:
            self._posted, self._posted_at = gist, now
            self._board.post(state)
