"""The turns round a piece of evidence, with the cursor on the one it came from."""

from collections.abc import Hashable

from tesserae_core.api.memory import Memory
from tesserae_core.instants import from_iso
from tesserae_core.recall.results import TurnShown
from tesserae_core.words import one_line
from tesserae_tui.app import figures, tuning
from tesserae_tui.app.lines import Line, joined, spread
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.reader import Block
from tesserae_tui.app.widgets.rows import Listing

VIA = "app"
_NOT_PROSE = ("edit", "result")
_LEAD_IN = 200
"""A quotation further into its turn than this is shown first, so that it is seen without scrolling."""


class TranscriptPage(Page[TurnShown]):
    reloads = False
    share = 0.35
    hints = ("back", "read(1)", "filter_here", "copy", "zoom")

    def __init__(self, org: Org, node_id: str) -> None:
        super().__init__("transcript", org)
        self.node_id = node_id
        self._source: str | None = None
        self._session = ""

    def load(self, memory: Memory) -> Listing[TurnShown]:
        found = memory.read.turns(self.node_id, tuning.TURNS_AROUND, via=VIA)
        self.warnings, self._session = found.warnings, found.session_title
        turns = [turn for turn in found.turns if turn.text or turn.source or turn.kind != "result"]
        sources = sorted((turn for turn in turns if turn.source), key=lambda turn: turn.span is None)
        self._source = sources[0].id if sources else None
        return Listing(turns, lambda turn: turn.id, lambda turn: f"{turn.kind} {turn.text}")

    def start(self) -> Hashable:
        return self._source

    def draw(self, row: TurnShown, width: int) -> Line:
        who = labels.toned("failed" if row.failed else row.kind, 10)
        mark: Line = [("◆ source ", "good")] if row.source else []
        words = labels.gist(row.text, width)
        when = figures.time_of_day(from_iso(row.timestamp))
        return spread([who, (words, "strong" if row.source else "")], [*mark, (when, "dim")], width)

    def detail(self, memory: Memory, row: TurnShown) -> Detail:
        session: Line = [(one_line(self._session, 60), "dim")] if self._session else []
        blocks: list[Block] = [joined([[labels.toned(row.kind)], labels.timed(row.timestamp), session])]
        if row.span and row.span[0] > _LEAD_IN:
            blocks += [[("◆ The words quoted", "good")], row.text[slice(*row.span)]]
            blocks += [[], [("The whole turn", "heading")]]
        if row.kind == "command" and "```" not in row.text:
            blocks.append(f"```sh\n{row.text}\n```")
        else:
            blocks.append([(row.text, "")] if row.kind in _NOT_PROSE else row.text)
        return Detail(blocks, row.text)

    def empty(self) -> list[Line]:
        return [[("No transcript lies behind this. ", ""), ("esc", "key"), (" goes back.", "dim")]]
