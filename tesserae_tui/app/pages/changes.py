"""What the last cycle or distillation changed."""

from typing import Any

from tesserae_core.api.memory import Memory
from tesserae_core.recall.results import Connection, Entry, View
from tesserae_tui.app.lines import Line, spread
from tesserae_tui.app.news import News
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.evidence import EvidencePage
from tesserae_tui.app.pages.link import LinkPage, ends
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.reader import Block
from tesserae_tui.app.widgets.rows import Heading, Listing

Change = str | Entry | Connection
"""The summary, a new note or a new link."""


class ChangesPage(Page[Change]):
    hints = ("open", "back", "ledger", "consolidate", "filter_here")

    def __init__(self, org: Org, news: News) -> None:
        super().__init__("what changed", org)
        self.news = news

    def load(self, memory: Memory) -> Listing[Change]:
        rows: list[Change | Heading] = [self.news.title] if self.news.title else []
        for title, found in (("New notes", self.news.notes), ("New links", self.news.links)):
            rows += [Heading(title, f"{len(found):,}"), *found] if found else []
        return Listing(rows)

    def draw(self, row: Change, width: int) -> Line:
        if isinstance(row, str):
            return [(row, "strong")]
        if isinstance(row, Connection):
            return [
                (f"{row.score:.2f} ", "accent"),
                (row.source_title, ""),
                (" ↔ ", "dim"),
                (row.target_title, ""),
            ]
        left: Line = [labels.toned(row.kind, labels.KIND_CELLS), (row.title, "")]
        return spread(left, labels.owner(self.org, row.agent), width)

    def detail(self, memory: Memory, row: Change) -> Detail:
        if isinstance(row, str):
            counts = [f"{many:>5,} {what}" for what, many in self.news.counts.items()]
            blocks: list[Block] = [[(line, "")] for line in counts]
            blocks += [[("error ", "bad"), (failure, "")] for failure in self.news.failures]
            return Detail(blocks, "\n".join([row, *counts, *self.news.failures]))
        notes = ends(row) if isinstance(row, Connection) else [row]
        nodes = [memory.read.node(note.id, View(note.agent), record=False).node for note in notes]
        blocks = []
        for node in nodes:
            blocks += [*labels.in_full(node, self.org).blocks, []]
        return Detail(blocks, "\n\n".join(node.text for node in nodes))

    def empty(self) -> list[Line]:
        return [
            [("Nothing has run since the app opened.", "")],
            [("c", "key"), (" consolidates now, and ", "dim"), ("d", "key"), (" distils.", "dim")],
        ]

    def open(self, row: Change) -> Page[Any] | None:
        if isinstance(row, Connection):
            return LinkPage(self.org, row)
        return None if isinstance(row, str) else EvidencePage(self.org, row.id, row.title)
