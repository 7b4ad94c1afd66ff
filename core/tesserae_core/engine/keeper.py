"""The engine that owns a project: it turns what the watches see, and the clock, into jobs."""

import os
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from tesserae_core.distill import automatic
from tesserae_core.engine import cycle, schedule, tuning
from tesserae_core.engine.board import Request
from tesserae_core.engine.jobs import Done, Job, Order, Turnstile
from tesserae_core.engine.schedule import Moments, Options
from tesserae_core.engine.state import Outcome, State, Trigger
from tesserae_core.engine.watcher import ProjectWatch, TranscriptWatch
from tesserae_core.errors import TesseraeError
from tesserae_core.events import CycleStep, Event, Notice
from tesserae_core.store.config import read_user_config, user_config_path
from tesserae_core.store.paths import Store

_WHY = {"idle": "idle", "ceiling": "the ceiling was reached", "asked": "asked to"}


class Shared:
    """What the projects of one process have in common. `gate` is the fleet-wide gate."""

    def __init__(self) -> None:
        self.gate, self.embedding = Turnstile(), Turnstile()
        self.stirred = threading.Event()
        """Set when a tick would find something to do."""


class Keeper:
    """Only `step` reads the time and starts anything, and it never waits."""

    def __init__(
        self, store: Store, options: Options, also_cwd: Sequence[str], shared: Shared, now: float
    ) -> None:
        self.moments = Moments(now, now, now)
        self._store, self._options, self._also_cwd, self._shared = store, options, tuple(also_cwd), shared
        self._state = State(mode="running", pid=os.getpid(), options=options)
        self._log: deque[Event] = deque()
        self._inbox: deque[Request | None] = deque(["refresh"])
        """None is an edit in the project."""
        self._behind = False
        self._caught_up = False
        """Whether a refresh has ended since the waiting cycle became due."""
        self._trigger: Trigger | None = None
        self._embed_at: float | None = None
        self._job: Job | None = None
        self._embedding: Job | None = None
        self._settings_files = (store.config, store.registry, user_config_path())
        self._settings: object = None
        self._totals: str | None = None
        self._graph = _stamp(store.graph)
        self.look(now)
        self._watches = (
            TranscriptWatch(store, lambda: self.ask("refresh"), self._log.append),
            ProjectWatch(store, lambda: self.ask(None), self._log.append),
        )

    def ask(self, request: Request | None) -> None:
        """From any thread."""
        self._inbox.append(request)
        self._shared.stirred.set()

    def state(self, now: float) -> State:
        return structs.replace(self._state, countdown=schedule.countdown(self._options, self.moments, now))

    def step(self, now: float) -> list[Event]:
        while self._inbox:
            self._take(self._inbox.popleft(), now)
        if self._job and (done := self._drain(self._job)):
            order, self._job, self._state.step = self._job.order, None, None
            self._leave(self._shared.gate)
            if order.kind == "refresh":
                self._refreshed(done, now)
            else:
                self._cycled(order.trigger, done, now)
        if now >= self.moments.checked + self._options.check:
            self._check(now)
        if not self._job:
            self._start(now)
        self._embed(now)
        return [self._log.popleft() for _ in range(len(self._log))]

    def look(self, now: float) -> None:
        """Notice changed settings, and a recompile by another process."""
        if self._graph != (graph := _stamp(self._store.graph)) and not self._job:
            self._graph, self._behind = graph, self._behind or graph is None
            self._recompiled(now)
        settings = [_stamp(path) for path in self._settings_files]
        if settings != self._settings:
            self._settings, self._behind = settings, True
            self._embed_at = now
            try:
                self._state.distillation = not self._store.foreign and automatic.is_enabled(self._store)
                self._state.embeddings = read_user_config().embeddings.provider is not None
            except (TesseraeError, OSError):  # the refresh that follows names the cause
                self._state.distillation = self._state.embeddings = False

    def cancel(self) -> None:
        for worker in self._workers():
            worker.cancel()

    def join(self) -> None:
        for worker in self._workers():
            worker.join()
        self._leave(self._shared.gate)
        self._leave(self._shared.embedding)

    def _workers(self) -> list[Job | TranscriptWatch | ProjectWatch]:
        return [one for one in (self._job, self._embedding, *self._watches) if one]

    def _take(self, request: Request | None, now: float) -> None:
        if request is None:
            self.moments.activity = now
        elif request == "refresh":
            self._behind = True
        elif request == "consolidate":
            self._trigger = "asked"
        else:
            self._trigger = None
            for job in filter(None, (self._job, self._embedding)):
                job.cancel()

    def _check(self, now: float) -> None:
        self.moments.checked = now
        # The watch knows nothing of --also-cwd until a first import has recorded it.
        self._behind |= self._state.problem is not None and (not self._state.waiting or bool(self._also_cwd))
        if not self._trigger and not (self._job and self._job.order.kind == "cycle"):
            self._trigger = schedule.due(self._options, self.moments, now)

    def _start(self, now: float) -> None:
        """News is compiled before a cycle reads it, but once only, so that no session can starve a cycle."""
        if self._trigger == "idle" and not schedule.due(self._options, self.moments, now):
            self._trigger = None
        trigger = None if self._behind and not self._caught_up else self._trigger
        if trigger and (excuse := self._excuse(trigger)):
            self._trigger = None
            self._cycled(trigger, Done(outcome=Outcome(trigger, excuse)), now)
            trigger = None
        self._caught_up &= self._trigger is not None
        if not trigger and not self._behind:
            self._leave(self._shared.gate)
        elif self._shared.gate.admits(self):
            if trigger:
                order, self._trigger = Order("cycle", trigger=trigger, pressure=self._options.pressure), None
                self._log.append(Notice(f"Consolidating ({_WHY[trigger]})."))
            else:
                order, self._behind = Order("refresh", self._also_cwd), False
            self._state.step = "compress" if trigger else "refresh"
            self._job = Job(self._store.root, order, self._shared.stirred.set)

    def _excuse(self, trigger: Trigger) -> str | None:
        try:
            return cycle.excuse(self._store, trigger)
        except (TesseraeError, OSError) as error:
            return str(error)

    def _drain(self, job: Job) -> Done | None:
        done = job.done
        while job.events:
            self._log.append(event := job.events.popleft())
            if isinstance(event, CycleStep):
                self._state.step = event.step
        return done

    def _refreshed(self, done: Done, now: float) -> None:
        self._caught_up = self._trigger is not None
        if done.cancelled:
            self._log.append(Notice("The recompile was cancelled."))
            return
        if done.error and done.error != self._state.problem:
            waiting = Notice(f"Waiting for a first session in {self._store.root}.")
            self._log.append(waiting if done.waiting else Notice(done.error, "error"))
        self._state.problem, self._state.waiting = done.error, done.waiting
        if not done.error:
            self._also_cwd = ()
        if done.changed:
            self._graph = _stamp(self._store.graph)
            self._recompiled(now)
            if self._totals != done.changed:  # most turns add no finding, and are not worth a line
                self._totals = done.changed
                self._log.append(Notice(f"Recompiled: {done.changed}."))

    def _recompiled(self, now: float) -> None:
        self.moments.activity = now
        self._changed(now)

    def _changed(self, now: float) -> None:
        self._state.revision += 1
        self._embed_at = self._embed_at or now + tuning.VECTORS_QUIET_SECONDS

    def _cycled(self, trigger: Trigger, done: Done, now: float) -> None:
        outcome = done.outcome or Outcome(trigger, failures=[done.error or "cancelled"])
        if done.error:
            self._log.append(Notice(done.error, "error"))
        if done.cancelled:
            outcome = Outcome(trigger, "cancelled")
        last = self._state.outcome
        if not outcome.skipped:
            self._log.append(Notice(f"Consolidated: {outcome.summary}."))
        elif trigger == "asked" or done.cancelled or not last or last.skipped != outcome.skipped:
            self._log.append(Notice(f"No consolidation: {outcome.skipped.rstrip('.')}."))
        if outcome.agents or outcome.links or not done.outcome:
            self._changed(now)
        self.moments.last_run, self._state.outcome = now, outcome
        self._state.cycles += 1

    def _embed(self, now: float) -> None:
        """Beside the other jobs, since a first run may take minutes and needs no gate."""
        if self._embedding and (done := self._drain(self._embedding)):
            self._embedding = None
            self._leave(self._shared.embedding)
            if done.error:
                self._log.append(Notice(done.error, "warning"))
        if self._embedding or self._embed_at is None or now < self._embed_at:
            return
        if not self._state.embeddings or self._state.problem or self._graph is None:
            self._embed_at = None
            self._leave(self._shared.embedding)
        elif self._shared.embedding.admits(self):
            self._embed_at = None
            self._embedding = Job(self._store.root, Order("vectors"), self._shared.stirred.set)

    def _leave(self, turnstile: Turnstile) -> None:
        if turnstile.leave(self):
            self._shared.stirred.set()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size
