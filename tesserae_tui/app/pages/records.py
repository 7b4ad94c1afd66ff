"""The records that are kept: what was forgotten, what was drilled into, and what the user changed."""

from typing import Any

from tesserae_core.api.memory import Memory
from tesserae_core.errors import TesseraeError
from tesserae_core.org.keys import ROOT
from tesserae_core.recall.results import Audited, View
from tesserae_core.store.edits import Edit
from tesserae_core.store.sidecar import LedgerEntry
from tesserae_core.words import one_line
from tesserae_tui.app import figures, tuning
from tesserae_tui.app.lines import Line, joined, spread
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.evidence import EvidencePage
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.rows import Listing


class LedgerPage(Page[LedgerEntry]):
    def __init__(self, org: Org, key: str) -> None:
        super().__init__("forget ledger", org)
        self.key = None if key == ROOT else key

    def load(self, memory: Memory) -> Listing[LedgerEntry]:
        return Listing(
            memory.notes.ledger(self.key, tuning.RECORDS),
            lambda one: (one.node_id, one.action, one.at),
            lambda one: f"{one.action} {one.agent} {one.reason} {one.node_id}",
        )

    def draw(self, row: LedgerEntry, width: int) -> Line:
        right: Line = [*labels.owner(self.org, row.agent), (f" {figures.day(row.at):>6}", "dim")]
        return spread([labels.toned(row.action, 9), (row.reason, "")], right, width)

    def detail(self, memory: Memory, row: LedgerEntry) -> Detail:
        return _about(memory, self.org, row.node_id, [labels.toned(row.action), (f": {row.reason}", "dim")])

    def empty(self) -> list[Line]:
        return [
            [("Nothing has been absorbed or demoted.", "")],
            [("What fades when memory is distilled is listed here, and never deleted.", "dim")],
        ]

    def open(self, row: LedgerEntry) -> Page[Any]:
        return EvidencePage(self.org, row.node_id, row.node_id)

    def subject(self, row: LedgerEntry) -> str:
        return row.node_id


class AuditPage(Page[Audited]):
    def __init__(self, org: Org) -> None:
        super().__init__("audit log", org)

    def load(self, memory: Memory) -> Listing[Audited]:
        entries = memory.read.audit(tuning.RECORDS)
        return Listing(entries, words=lambda one: f"{one.via} {one.agent} {one.node_id} {one.outcome}")

    def draw(self, row: Audited, width: int) -> Line:
        left: Line = [(f"{row.via:<5}", "accent"), (row.node_id, ""), (f"  {row.outcome}", "dim")]
        return spread(left, labels.timed(row.timestamp), width)

    def detail(self, memory: Memory, row: Audited) -> Detail:
        who = self.org.name(row.agent) if row.agent else "you"
        said: list[Line] = [[(f"{who}, by {row.via}", "agent")], [(row.outcome, "dim")]]
        return _about(memory, self.org, row.node_id, joined(said))

    def empty(self) -> list[Line]:
        return [
            [("Nobody has drilled into evidence yet.", "")],
            [("Each look beneath a note is listed here: yours, and any agent's.", "dim")],
        ]

    def open(self, row: Audited) -> Page[Any]:
        return EvidencePage(self.org, row.node_id, row.node_id)


class EditsPage(Page[Edit]):
    hints = ("undo", "back", "remember", "filter_here", "copy")

    def __init__(self, org: Org) -> None:
        super().__init__("your edits", org)

    def load(self, memory: Memory) -> Listing[Edit]:
        edits = sorted(memory.edits.list(), key=lambda one: -one.at)
        return Listing(edits, lambda one: one.id, lambda one: f"{one.action} {one.text}")

    def draw(self, row: Edit, width: int) -> Line:
        words = one_line(row.text, width) or " ".join(row.targets)
        return spread([(f"{row.action:<9}", "accent"), (words, "")], [(figures.day(row.at), "dim")], width)

    def detail(self, memory: Memory, row: Edit) -> Detail:
        said: Line = [(row.action, "accent"), (f" · {figures.moment(row.at)} · ", "dim"), ("z", "key")]
        return _about(
            memory, self.org, row.id if row.text else row.targets[0], [*said, (" undoes it", "dim")]
        )

    def empty(self) -> list[Line]:
        keys: Line = [("m", "key"), (" remembers something. On a note or finding, ", "dim"), ("P", "key")]
        keys += [
            (" pins, ", "dim"),
            ("H", "key"),
            (" hides and ", "dim"),
            ("C", "key"),
            (" corrects.", "dim"),
        ]
        return [[("You have changed nothing yet.", "")], keys]


def _about(memory: Memory, org: Org, node_id: str, lead: Line) -> Detail:
    """A record outlives what it names, so it is shown with its node only while that can be read."""
    for view in (View(include_superseded=True), View(org.name(ROOT))):
        try:
            detail = labels.in_full(memory.read.node(node_id, view, record=False).node, org)
        except TesseraeError:
            continue
        return Detail([lead, *detail.blocks], detail.text)
    return Detail([lead, [(node_id, "dim")]], node_id)
