"""Keeps the screen true to the memory: ticks the engine, and reloads the panes when something changed."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from tesserae_core import instants
from tesserae_core.engine.schedule import Options
from tesserae_core.engine.state import Outcome, State
from tesserae_core.events import CycleStep, Notice
from tesserae_core.org.keys import ORG, ROOT
from tesserae_core.recall.results import Connection, View
from tesserae_tui.app import tuning
from tesserae_tui.app.background import Lane
from tesserae_tui.app.lines import Line
from tesserae_tui.app.news import MOVES, News
from tesserae_tui.app.org import Org
from tesserae_tui.app.panes.connections import listed
from tesserae_tui.app.tasks import Task
from tesserae_tui.app.widgets.rows import Listing

if TYPE_CHECKING:
    from tesserae_core.engine.runner import Runner
    from tesserae_tui.app.workspace import Workspace

_TRIGGERS = {"idle": "Idle cycle", "ceiling": "Ceiling cycle", "asked": "Cycle"}


class Launch(NamedTuple):
    """The flags that the app was started with, and the clocks it reads."""

    options: Options = Options()
    also_cwd: Sequence[str] = ()
    clock: Callable[[], float] = time.monotonic
    now: Callable[[], int] = instants.now


class Live:
    def __init__(self, space: "Workspace", launch: Launch) -> None:
        self.space, self.memory, self.launch = space, space.memory, launch
        self.state: State | None = None
        """None until the engine has started."""
        self.runner: Runner | None = None
        self.news = News()
        self._known: set[str] = set()
        self._follow: str | None = None
        self._edited = False
        self._unreadable: str | None = None
        self._has_news, self._has_registry = True, False
        self._slow = Lane(space)
        self._activity = cache(
            lambda key: self.memory.agents.activity(key)
        )  # not loaded before the first frame

    def start(self) -> None:
        self.reload()
        if self.memory.read_only:
            self.state = State()
        else:
            self.space.lane.run("engine", self._start_engine, lambda _: self.tick())
            self.space.set_interval(tuning.TICK_SECONDS, self._tick_in_worker)

    def stop(self) -> None:
        self.space.lane.finish()
        if self.runner:
            self.runner.stop()

    def tick(self) -> None:
        if self.runner:
            events = self.runner.tick()
            self._take(self.runner.state())
            self.show_work()
            for event in events:
                if not self.space.tasks.current or isinstance(event, Notice | CycleStep):
                    self.space.log_pane.hear(event)

    def show_work(self) -> None:
        space = self.space
        step = self.state and self.state.step
        engine = "" if not step else "Importing" if step == "refresh" else "Consolidating"
        space.log_pane.working(space.tasks.current.title if space.tasks.current else engine)
        space.redraw_bars()

    def refresh(self) -> None:
        if self.runner:
            self.runner.refresh_now()

    def reload(self, *, follow: str | None = None, edited: bool = False) -> None:
        self._follow, self._edited = follow or self._follow, edited or self._edited
        self.space.lane.run("org", self._read_org, self._show, otherwise=self._broken)

    def ran(self, title: str, counts: dict[str, int], failures: Sequence[str] = ()) -> None:
        """A cycle or a distillation ended: find what it brought."""
        self.news.ran(title, counts, list(failures))
        self._has_news = True
        self.reload()

    def select(self) -> None:
        space, key = self.space, self.space.agents.agent.key
        space.explorer.select(space.org, key)
        space.connections.narrow_to(space.org, key)
        if space.org.agents:
            activity = partial(self._activity, key)
            space.lane.run("activity", activity, space.agents.show_activity, delay=tuning.SETTLE_SECONDS)

    def _start_engine(self) -> None:
        """Kept from the thread, so that `stop` finds a runner whose start was still under way."""
        self.runner = self.memory.engine.start(self.launch.options, self.launch.also_cwd, self.launch.clock)

    def _tick_in_worker(self) -> None:
        self.space.lane.on_loop("tick", self.tick)

    def _take(self, state: State) -> None:
        before, self.state = self.state or State(cycles=state.cycles, revision=state.revision), state
        if state.cycles != before.cycles and state.outcome:
            self._cycled(state.outcome)
        elif (state.revision, state.problem) != (before.revision, before.problem):
            self.reload()
        if not self.space.org.agents:
            self._explain_emptiness()
        self.space.connections.offer_embeddings(not state.embeddings)

    def _cycled(self, outcome: Outcome) -> None:
        title = f"{_TRIGGERS[outcome.trigger]}: {outcome.summary}"
        moves = {move: getattr(outcome, move) for move in MOVES}
        self.ran(
            title, {**moves, "links found": outcome.links, "LLM calls": outcome.llm_calls}, outcome.failures
        )
        if outcome.trigger == "asked" or outcome.added or outcome.links:
            self.space.toast(title + ("" if outcome.skipped else ". w shows what changed."))

    def _read_org(self) -> Org:
        self._activity.cache_clear()
        self._has_registry = self.memory.agents.has_registry()
        return Org(self.memory.agents.list())

    def _show(self, org: Org) -> None:
        space = self.space
        is_first = not space.org.agents
        space.org = space.log_pane.org = org
        space.agents.show(org, self._follow)
        space.explorer.reload(org, space.agents.agent.key, edited=self._edited)
        self._follow, self._edited, self._unreadable = None, False, None
        self.select()
        if is_first and org.top.freshness.state == "never" and not self.memory.read_only:
            space.log_pane.write([("d", "key"), (" distils the findings into notes.", "")])
        if org.agents:
            self._place_newcomers(org)
            self._slow.run("links", self._read_links, self._show_links, delay=tuning.SETTLE_SECONDS)
        else:
            self._explain_emptiness()

    def _read_links(self) -> Listing[Connection]:
        links = self.memory.read.links()
        if self._has_news:
            self._has_news = False
            self.news.compare(self.memory.read.browse(View(ORG)).notes, links)
        return listed(links)

    def _show_links(self, links: Listing[Connection]) -> None:
        self.space.connections.show(links, self.news.link_keys)
        self.space.explorer.reload_news()

    def _place_newcomers(self, org: Org) -> None:
        """An agent that nobody has placed reports to the top. Put it under the one that spawned it."""
        at_top = {agent.key for agent in org.reports(ROOT) if agent.sessions}
        newcomers, self._known = at_top - self._known, self._known | {agent.key for agent in org.agents}
        if not newcomers or self.memory.read_only:
            return
        if len(org.reports(ROOT)) > 1 or not self._has_registry:
            self.space.tasks.start(Task("Drawing the org", ["agents", "init"], lambda _: self.reload()))

    def _explain_emptiness(self) -> None:
        problem = self._unreadable or (self.state.problem if self.state else None)
        lines: list[Line] = [[("Reading this project's transcripts…", "dim")]]
        if self.state and self.state.waiting:
            lines = [
                [("No sessions yet.", "strong")],
                [
                    (
                        "Work here with Claude Code, Codex, Gemini CLI or OpenCode, and they appear at once.",
                        "dim",
                    )
                ],
                [],
                [("o", "key"), (" opens another project.", "dim")],
                [("tesserae demo", "accent"), (" shows an invented one.", "dim")],
            ]
        elif problem:
            lines = [[(problem, "bad")]]
        elif self.state and not self.state.step and (self.state.revision or self.memory.read_only):
            lines = [[("No agent has worked here yet.", "dim")]]
        self.space.agents.rows.explain(lines)

    def _broken(self, problem: str) -> None:
        if problem != self._unreadable:
            self._unreadable = problem
            self.space.complain(problem)
        self._explain_emptiness()
