"""Who reports to whom, and who is stale."""

from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message

from tesserae_core.api.agents import Agent
from tesserae_core.distill.status import Freshness
from tesserae_core.limits import READ_CHARS
from tesserae_core.org.keys import ROOT
from tesserae_core.words import count
from tesserae_tui.app import figures
from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import Line, Span, fit, joined, role, spread, tail, width_of
from tesserae_tui.app.org import Org
from tesserae_tui.app.widgets.banner import Banner
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.app.widgets.rows import Listing, Rows

_GAUGE = 4
_STATE = 8
_ROOM_FOR_FILE = 43
_DEEPEST = 6


class Branch(NamedTuple):
    agent: Agent
    trunk: str
    folded: bool = False


class AgentsPane(Pane[Branch]):
    TITLE = "1 Agents"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "fold(True)", "fold", "Fold the agent's reports, or go to its manager"),
        bind("right,l", "fold(False)", "unfold", "Unfold the agent's reports"),
    ]

    class Selected(Message):
        """Another agent is under the cursor."""

    def __init__(self) -> None:
        super().__init__(Rows(self._draw))
        self.org = Org()
        self._announced = ROOT
        self._folded: set[str] = set()
        self._activity: list[int] = []
        self._columns = Banner(self._draw_columns, id="columns")
        self._card = Banner(self._draw_card, id="card")

    @property
    def agent(self) -> Agent:
        row = self.rows.current
        return row.agent if row else self.org.top

    def compose(self) -> ComposeResult:
        yield from (self.field, self._columns, self.rows, self._card)

    def hints(self) -> list[str]:
        if not self.org.agents:
            return ["app.pick_project", "refresh"]
        return ["set_parent", "rename", "distill", "consolidate", "search", "open", "undo", "add_manager"]

    def show(self, org: Org, follow: str | None = None) -> None:
        self.org = org
        self._folded.difference_update(org.above(follow or self.agent.key))
        self._columns.display = self._card.display = bool(org.agents)
        self._list(follow)

    def show_activity(self, instants: list[int]) -> None:
        self._activity = instants
        self._card.redraw()

    def copy(self, then: Callable[[str], object]) -> None:
        then(self.agent.key)

    def action_fold(self, fold: bool) -> None:
        key = self.agent.key
        if not fold:
            self._folded.discard(key)
        elif key in self._folded or key == ROOT or not self.org.reports(key):
            key = self.agent.parent
        else:
            self._folded.add(key)
        self._list(key)

    def on_rows_moved(self) -> None:
        if self.agent.key != self._announced:
            self._announced, self._activity = self.agent.key, []
            self.post_message(self.Selected())
        self._card.redraw()

    def tally(self) -> str:
        if self.rows.typed.strip() or not self.org.agents:
            return self.rows.tally
        return count(len(self.org.agents), "agent")

    def _list(self, follow: str | None) -> None:
        rows = list(self._branches()) if self.org.agents else []
        listing = Listing(rows, lambda row: row.agent.key, lambda row: f"{row.agent.label} {row.agent.key}")
        self.rows.show(listing, self.rows.place._replace(key=follow) if follow else None)

    def _branches(self) -> Iterator[Branch]:
        yield Branch(self.org.top, "")
        last = {agent.parent: agent.key for agent in self.org.agents}
        trunk: list[str] = []
        hidden_below: int | None = None
        for agent in self.org.agents:
            if hidden_below is not None and agent.depth > hidden_below:
                continue
            folded, is_last = agent.key in self._folded, last[agent.parent] == agent.key
            hidden_below = agent.depth if folded else None
            yield Branch(agent, "".join(trunk[: agent.depth][-_DEEPEST:]) + "├└"[is_last] + " ", folded)
            trunk[agent.depth :] = ["  " if is_last else "│ "]

    def _draw(self, row: Branch, width: int) -> Line:
        agent, freshness = row.agent, row.agent.freshness
        gauges = [_pressure(freshness, _GAUGE), _fill(freshness, _GAUGE)][: 1 + (width >= _ROOM_FOR_FILE)]
        if agent.key == ROOT:
            gauges = [[(" " * _GAUGE, "")] for _ in gauges]
        sessions: Line = [(figures.short(agent.sessions) if agent.sessions else "–", "dim")]
        right = joined([sessions, *gauges, fit([_state(freshness)], _STATE)], " ")
        trunk: Line = [(row.trunk, "faint"), ("▸ " * row.folded, "accent")]
        name = role(self.org.name(agent.key), width - width_of(trunk) - width_of(right) - 1)
        return spread([*trunk, (name, "strong" if agent.mode == "manager" else "")], right, width)

    def _draw_columns(self, width: int) -> list[Line]:
        width -= 2
        titles = f"sessions load {'file ' * (width >= _ROOM_FOR_FILE)}{'state':<{_STATE}}"
        return [[(" ", ""), *spread([], [(titles, "dim")], width)]]

    def _draw_card(self, width: int) -> list[Line]:
        agent, freshness = self.agent, self.agent.freshness
        mode = "teammate's" if agent.teammate else agent.mode
        title = "every agent" if agent.key == ROOT else tail(agent.key, width - len(mode) - 1)
        waiting = f"{count(freshness.backlog_findings, 'finding')} to distil"
        if not freshness.backlog_findings:
            waiting = "nothing waits" if freshness.state != "stale" else "its inputs changed"
        notes = count(freshness.notes, "note")
        if agent.key == ROOT:  # a manager's file repeats its reports' notes, so their sum would mislead
            notes = count(sum(bool(one.freshness.chars) for one in self.org.agents), "agent") + " distilled"
        if freshness.distilled_through:
            notes += f" to {figures.day(freshness.distilled_through)}"
        load: Line = [(waiting, "")]
        file: Line = [(notes, "")]
        if agent.key != ROOT:
            load = [*_pressure(freshness, 6), (f" {freshness.pressure:.0%}", ""), (f" {waiting}", "dim")]
            size = f" {figures.short(freshness.chars)}/{figures.short(READ_CHARS)}"
            file = [*_fill(freshness, 6), (size, ""), (f" {notes}", "dim")]
        if freshness.fallbacks:
            load = [
                (count(freshness.fallbacks, "fallback"), "bad"),
                ("  R", "key"),
                (" retries  ", "dim"),
                *load,
            ]
        return [
            spread([(title, "agent")], [(mode, "dim")], width),
            [("load ", "dim"), *load],
            [("file ", "dim"), *file],
            [("work ", "dim"), *self._draw_activity(width - 5)],
        ]

    def _draw_activity(self, width: int) -> Line:
        if not self._activity:
            return [("" if self.agent.sessions else "no sessions of its own", "dim")]
        first, last = f"{figures.day(self._activity[0])} ", f" {figures.day(self._activity[-1])}"
        cells = max(1, width - len(first) - len(last))
        return [(first, "dim"), *figures.sparkline(self._activity, cells), (last, "dim")]


def _pressure(freshness: Freshness, cells: int) -> Line:
    return figures.gauge(freshness.pressure, cells, "bad" if freshness.pressure >= 1 else "warn")


def _fill(freshness: Freshness, cells: int) -> Line:
    return figures.gauge(freshness.chars / READ_CHARS, cells)


def _state(freshness: Freshness) -> Span:
    if freshness.fallbacks:
        return "fallback", "bad"
    if freshness.state == "fresh":
        return "fresh", "good"
    if freshness.state == "empty":
        return "empty", "dim"
    if freshness.backlog_findings:
        return f"{figures.short(freshness.backlog_findings)} new", "warn"
    return "stale", "warn"
