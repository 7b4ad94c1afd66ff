"""An agent's memory, by kind or by topic: its own, its team's, or what its manager sees of it."""

from collections.abc import Iterator
from typing import Any, Literal

from tesserae_core.api.memory import Memory
from tesserae_core.distill.model import NOTE, PROFILE
from tesserae_core.org.keys import ORG, ROOT
from tesserae_core.recall.results import Entry, View
from tesserae_core.words import count
from tesserae_tui.app import figures
from tesserae_tui.app.lines import Line, fit, joined, spread
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.evidence import EvidencePage
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.rows import Heading, Listing

Side = Literal["own", "team", "manager", "findings"]

_NOTE_HEADINGS = {
    "gotcha": "Gotchas",
    "runbook": "Runbooks",
    "arbitration": "Disagreements",
    "note": "Notes",
}
_FINDING_HEADINGS = {
    "memo": "Remembered",
    "rule": "Rules",
    "decision": "Decisions",
    "cause": "Root causes",
    "fix": "Fixes",
    "command": "Commands",
    "conclusion": "Conclusions",
    "open": "Left open",
}
_ABOUT = "About this memory"
_HEADINGS = {"memo": "", **_NOTE_HEADINGS, **_FINDING_HEADINGS}


def sides(org: Org, key: str) -> list[Side]:
    """The ways to see an agent, the most useful first."""
    agent = org[key]
    if key == ROOT:
        return ["team", "findings"] if agent.freshness.notes else ["findings", "team"]
    own: list[Side] = ["own"] if agent.findings or agent.mode == "worker" else []
    team: list[Side] = ["team"] if agent.mode == "manager" else []
    return [*own, *team, "manager"]


class MemoryPage(Page[Entry]):
    hints = ("open", "back", "search", "view", "group", "context", "pin", "hide", "correct", "copy")

    def __init__(self, org: Org, key: str, side: Side | None = None, by_topic: bool = False) -> None:
        self.key, self.chosen, self.by_topic = key, side, by_topic
        self.side = side if side in sides(org, key) else sides(org, key)[0]
        self.view = View() if self.side == "findings" else View(_whose(key), own=self.side == "own")
        self.reach = View(_whose(org[key].parent)) if self.side == "manager" else self.view
        """What a search from here reads."""
        said = {
            "own": " · own work" * (org[key].mode == "manager"),
            "team": " · with its reports" * (key != ROOT),
            "manager": f" · as {org.name(org[key].parent)} sees it",
            "findings": " · every finding",
        }
        super().__init__(org.name(key) + said[self.side], org)

    def load(self, memory: Memory) -> Listing[Entry]:
        found = memory.read.browse(self.view, as_manager=self.side == "manager")
        self.warnings = found.warnings
        rows = self._by_topic if self.by_topic else self._by_kind
        return Listing(
            list(rows([*found.notes, *found.findings])),
            lambda entry: entry.id,
            lambda entry: f"{entry.kind} {entry.title} {entry.agent} {' '.join(entry.labels)}",
        )

    def draw(self, row: Entry, width: int) -> Line:
        kind = [labels.toned(row.kind, labels.KIND_CELLS)] if self.by_topic else []
        right = [labels.tags(row.labels)]
        members: Line = [(f"×{row.members}".rjust(4) if row.members > 1 else "", "dim")]
        if width < labels.ROOM_FOR_MORE:
            right.append(members if row.members > 1 else [])
        else:
            right += [labels.owner(self.org, row.agent)] if self.side in ("team", "findings") else []
            right += [fit(members, 4), [(f"{figures.day(row.at) if row.at else '':>6}", "dim")]]
        return spread([(" ", ""), *kind, (row.title, "")], joined(right, " "), width)

    def detail(self, memory: Memory, row: Entry) -> Detail:
        node = memory.read.node(row.id, self.view, record=False).node
        made = [f"from {count(row.members, 'finding')}"] if row.members and row.kind != "activity" else []
        facts: list[Line] = [[(fact, "dim")] for fact in [*made, row.quality] if fact]
        return labels.in_full(node, self.org, *facts)

    def empty(self) -> list[Line]:
        if not self.org.agents:
            return [[("What your agents have learned will be here.", "dim")]]
        if self.side in ("own", "findings"):
            return [
                [("Nothing worth keeping has been said yet.", "")],
                [("m", "key"), (" remembers something of your own.", "dim")],
            ]
        return [
            [("Only distilled memory is seen from here, and there is none yet.", "")],
            [("d", "key"), (" distils every agent. ", "dim"), ("v", "key"), (" switches the view.", "dim")],
        ]

    def open(self, row: Entry) -> Page[Any] | None:
        return None if row.type == PROFILE else EvidencePage(self.org, row.id, row.title)

    def subject(self, row: Entry) -> str | None:
        return None if row.type == PROFILE else row.id

    def variant(self, change: Literal["view", "group"]) -> "MemoryPage":
        if change == "group":
            return MemoryPage(self.org, self.key, self.chosen, not self.by_topic)
        ways = sides(self.org, self.key)
        return MemoryPage(self.org, self.key, ways[(ways.index(self.side) + 1) % len(ways)], self.by_topic)

    def _by_kind(self, entries: list[Entry]) -> Iterator[Entry | Heading]:
        groups: dict[str, list[Entry]] = {kind: [] for kind in _HEADINGS}
        about: list[Entry] = []
        for entry in entries:
            (about if _is_about(entry) else groups.setdefault(entry.kind, [])).append(entry)
        for kind, group in groups.items():
            yield from _headed(_HEADINGS.get(kind, kind.title() or "Findings"), group)
        yield from _headed(_ABOUT, about)

    def _by_topic(self, entries: list[Entry]) -> Iterator[Entry | Heading]:
        topics = [entry for entry in entries if entry.type == NOTE and not _is_about(entry)]
        yield from _headed("Topics, largest first", sorted(topics, key=lambda entry: -entry.members))
        yield from _headed("Findings in no note", [one for one in entries if one.type not in (NOTE, PROFILE)])
        yield from _headed(_ABOUT, [entry for entry in entries if _is_about(entry)])


def _whose(key: str) -> str:
    return ORG if key == ROOT else key


def _is_about(entry: Entry) -> bool:
    return entry.type == PROFILE or entry.kind in ("index", "activity")


def _headed(title: str, entries: list[Entry]) -> list[Entry | Heading]:
    return [Heading(title, f"{len(entries):,}"), *entries] if entries else []
