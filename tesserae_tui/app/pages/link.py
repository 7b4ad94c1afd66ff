"""Both ends of one connection."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from tesserae_core.api.memory import Memory
from tesserae_core.recall.results import Connection, View
from tesserae_tui.app.lines import Line
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.evidence import EvidencePage
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.rows import Listing


class End(NamedTuple):
    id: str
    agent: str
    title: str


def ends(link: Connection) -> tuple[End, End]:
    return End(link.source, link.source_agent, link.source_title), End(
        link.target, link.target_agent, link.target_title
    )


class LinkPage(Page[End]):
    def __init__(self, org: Org, link: Connection, end: int = 0) -> None:
        super().__init__(f"connection {link.score:.2f}", org)
        self.ends, self.end = ends(link), end

    def load(self, memory: Memory) -> Listing[End]:
        return Listing(self.ends, lambda end: end.id)

    def start(self) -> Hashable:
        return self.ends[self.end].id

    def draw(self, row: End, width: int) -> Line:
        return [(self.org.name(row.agent), "agent"), (f"  {row.title}", "")]

    def detail(self, memory: Memory, row: End) -> Detail:
        return labels.in_full(memory.read.node(row.id, View(row.agent), record=False).node, self.org)

    def open(self, row: End) -> Page[Any]:
        return EvidencePage(self.org, row.id, row.title)

    def subject(self, row: End) -> str:
        return row.id
