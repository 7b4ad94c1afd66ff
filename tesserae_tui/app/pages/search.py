"""What an agent would find for some words, and the exact context it would get for a task."""

from typing import Any

from tesserae_core.api.memory import Memory
from tesserae_core.compile.model import PASSAGE
from tesserae_core.distill.model import PROFILE
from tesserae_core.recall.results import Context, Hit, View
from tesserae_core.words import count
from tesserae_tui.app import tuning
from tesserae_tui.app.lines import Line, joined, spread
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.evidence import EvidencePage
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.pages.transcript import TranscriptPage
from tesserae_tui.app.widgets.rows import Listing


class SearchPage(Page[Hit]):
    asks = "Search this view"
    hints = ("open", "back", "search", "pin", "hide", "correct", "copy")

    def __init__(self, org: Org, view: View) -> None:
        super().__init__("search", org)
        self.view = view

    def load(self, memory: Memory) -> Listing[Hit]:
        if not self.question.strip():
            return Listing()
        found = memory.read.query(self.question, self.view, tuning.SEARCH_HITS, record=False)
        self.warnings = found.warnings
        return Listing(found.hits, lambda hit: hit.id)

    def draw(self, row: Hit, width: int) -> Line:
        words = labels.gist(row.text, width) if row.type == PASSAGE else row.title
        right = [labels.tags(row.labels)]
        if width >= labels.ROOM_FOR_MORE:
            right += [labels.owner(self.org, row.agent), labels.dated(row.timestamp)]
        return spread([labels.toned(row.kind, labels.KIND_CELLS), (words, "")], joined(right, " "), width)

    def detail(self, memory: Memory, row: Hit) -> Detail:
        node = row if row.type == PASSAGE else memory.read.node(row.id, self.view, record=False).node
        return labels.in_full(node, self.org)

    def empty(self) -> list[Line]:
        if not self.question.strip():
            return [[("Type words, a path or an identifier. The best matches come as you type.", "dim")]]
        return [[("Nothing here matches. ", ""), ("Try other words, or search from org.", "dim")]]

    def open(self, row: Hit) -> Page[Any] | None:
        if row.type == PASSAGE:
            return TranscriptPage(self.org, row.id)
        return None if row.type == PROFILE else EvidencePage(self.org, row.id, row.title)

    def subject(self, row: Hit) -> str | None:
        return None if row.type in (PASSAGE, PROFILE) else row.id


class ContextPage(Page[Context]):
    """Compiling a context counts as reading what it cites, so it waits for Enter."""

    asks = "Describe a task, then press enter"
    as_typed = False
    reloads = False
    single = True
    hints = ("copy", "read(1)", "search", "back", "zoom")

    def __init__(self, org: Org, view: View) -> None:
        super().__init__("context", org)
        self.view = view

    def load(self, memory: Memory) -> Listing[Context]:
        if not self.question.strip():
            return Listing()
        context = memory.read.context(self.question, self.view)
        self.warnings = context.warnings
        return Listing([context] if context.text else [])

    def draw(self, row: Context, width: int) -> Line:
        size = f"{count(len(row.text), 'character')} from {count(len(row.citations), 'source')}"
        return spread([(size, "")], [("y", "key"), (" copies it", "dim")], width)

    def detail(self, memory: Memory, row: Context) -> Detail:
        return Detail([row.text], row.text)

    def empty(self) -> list[Line]:
        if not self.question.strip():
            return [[("See, and copy, the very text that this agent would be given for a task.", "dim")]]
        return [[("Nothing is known of that. ", ""), ("/", "key"), (" tries another task.", "dim")]]
