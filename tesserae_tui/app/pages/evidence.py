"""Why does it believe this? A note's findings, or a finding's turns, each with its status."""

from typing import Any

from tesserae_core.api.memory import Memory
from tesserae_core.compile.model import PASSAGE
from tesserae_core.distill.model import NOTE
from tesserae_core.instants import from_iso
from tesserae_core.recall.results import Evidence
from tesserae_core.words import count
from tesserae_tui.app import figures
from tesserae_tui.app.lines import Line, joined, spread
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.pages.transcript import VIA, TranscriptPage
from tesserae_tui.app.widgets.rows import Listing

_MEANINGS = {
    "alive": "as it was when noted",
    "changed": "differs from what was noted",
    "absorbed": "the note stands in for it",
    "gone": "not in this memory",
}


class EvidencePage(Page[Evidence]):
    reloads = False
    hints = ("open", "back", "pin", "hide", "correct", "filter_here", "copy")

    def __init__(self, org: Org, node_id: str, title: str) -> None:
        super().__init__(title, org)
        self.node_id = node_id
        self.of_note = True

    def crumbs(self) -> list[str]:
        return [self.crumb, "evidence"]

    def load(self, memory: Memory) -> Listing[Evidence]:
        drill = memory.read.drill(self.node_id, via=VIA)
        self.warnings, self.of_note, self.crumb = drill.warnings, drill.node.type == NOTE, drill.node.title
        return Listing(drill.refs, lambda ref: ref.node_id, lambda ref: f"{ref.status} {ref.kind} {ref.text}")

    def draw(self, row: Evidence, width: int) -> Line:
        fading = [] if row.decay is None else figures.gauge(row.decay, 4, "agent")
        words = labels.gist(row.text, width) or row.title or row.node_id
        right = joined([fading, labels.dated(row.timestamp)], " ")
        return spread([labels.toned(row.status, 9), (words, "")], right, width)

    def detail(self, memory: Memory, row: Evidence) -> Detail:
        state: list[Line] = [[labels.toned(row.status), (f": {_MEANINGS[row.status]}", "dim")]]
        if row.decay is not None:
            used = f"last used {figures.day(from_iso(row.last_used))}" if row.last_used else "never read"
            reads = count(row.reads, "read") if row.reads else ""
            state += [[(fact, "dim")] for fact in (f"decay {row.decay:.2f}", used, reads) if fact]
        agent: Line = [(self.org.name(row.agent), "agent")] if row.agent else []
        about = [labels.tags(filter(None, [row.kind, *row.labels])), agent, labels.timed(row.timestamp)]
        return Detail([joined(state), row.text, [], joined([*about, [(row.node_id, "dim")]])], row.text)

    def empty(self) -> list[Line]:
        return [[("No evidence lies beneath this. ", ""), ("esc", "key"), (" goes back.", "dim")]]

    def open(self, row: Evidence) -> Page[Any] | None:
        if row.status == "gone":
            return None
        if row.type == NOTE:
            return EvidencePage(self.org, row.node_id, row.title)
        return TranscriptPage(self.org, row.node_id if self.of_note else self.node_id)

    def subject(self, row: Evidence) -> str | None:
        node_id = row.node_id if self.of_note else self.node_id
        return None if row.status == "gone" or node_id.startswith(PASSAGE) else node_id
