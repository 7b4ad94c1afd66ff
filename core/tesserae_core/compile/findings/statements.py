"""A message cut into statements that can stand alone."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.blocks import Block, blocks
from tesserae_core.compile.findings.headings import LABELS, heading_text, says_nothing, trail
from tesserae_core.compile.findings.narration import past_assent, substance
from tesserae_core.compile.findings.titles import title_of
from tesserae_core.compile.findings.tokens import sentences, wordlist

_FILE_LINK = r"\[([^][]+)\]\( ?(?:file://)?/[^()\s]* ?\)"
"""Shown as its reader saw it: the target only repeats the label, from the root of one machine."""
_PRONOUNS = wordlist("this that these those it its it's that's they they're")
_LEANING = _PRONOUNS | wordlist("""
    so but however otherwise instead also and or then which both either same thus therefore worse
    notably actually plus additionally cela ça donc mais esto pero 그래서 하지만 따라서""")
_GRADES = wordlist("critical high medium low minor")
_BOLD_NUMBER = r"\*\*(?:Finding )?(?:\d{1,2}[a-z]?[.)]|\d —|[A-Z]\.) "


class Statement(Struct, gc=False):
    start: int
    end: int
    parts: list[str]
    size: int
    topic: str
    """The heading or lead-in that it needs to stand alone, if any."""
    section: str
    """The nearest heading, however empty."""
    rank: int
    """How many statements come before it under its heading."""
    listed: bool
    leans: bool
    """It opens by pointing at something that it does not include."""

    @property
    def above(self) -> int:
        """The cues of its headings."""
        return cues.heading_cues(self.section) | cues.heading_cues(self.topic)


class _Cutter:
    def __init__(self, text: str, title: str, working: bool, wrapped: bool) -> None:
        self.text, self.working, self.wrapped = text, working, wrapped
        self.found: list[Statement] = []
        self.open: Statement | None = None
        self.topics = [(0, title)]
        self.section, self.lead, self.rank = "", "", 0
        self.point: Statement | None = None
        """The latest statement that opened a subject of its own."""

    def heading(self, block: Block) -> None:
        self.section = heading_text(self.text[block.start : block.end])
        self.lead = ""
        if self.open and self.section.lower() in LABELS and self.topics[-1][0] < block.depth:
            return
        self.open, self.point, self.rank = None, None, 0
        while self.topics[-1][0] >= block.depth:
            self.topics.pop()
        if not says_nothing(self.section):
            self.topics.append((block.depth, self.section))

    def listing(self, block: Block) -> None:
        """A line or two of code completes the sentence that announces it. With more, both go."""
        code = self.text[block.start : block.end].strip()
        last = self.open
        if not last or not last.parts[-1].endswith(":"):
            return
        fits = 0 < len(code) <= min(tuning.SNIPPET_CHARS, tuning.STATEMENT_CHARS - last.size - 2)
        if fits and block.form == "code" and code.count("\n") < 3:
            self.join(last, block.end, code if "\n" in code or "`" in code else f"`{code}`")
        elif (stop := last.parts[-1].rfind(". ")) > 0 and len(last.parts[-1]) - stop < tuning.SELF_SUFFICIENT:
            last.parts[-1] = last.parts[-1][: stop + 1]
        elif len(last.parts) > 1 and len(last.parts[-1]) < tuning.SELF_SUFFICIENT:
            last.parts.pop()
        else:
            self.open = None

    def prose(self, block: Block) -> None:
        item = block.form == "item"
        if not item:
            self.lead = ""
        for number, (start, end) in enumerate(self.runs(block)):
            said = self.text[start:end]
            numbered = said[0] == "*" and re.match(_BOLD_NUMBER, said)
            said = f"**{said[numbered.end() :]}" if numbered else said
            said = re.sub(_FILE_LINK, r"\1", said) if "](" in said else said
            said = " ".join(said.split()) if self.wrapped else said
            opening = _opening(said)
            leans = opening in _LEANING or (opening in ("if", "unless", "once") and " it " in said[:50])
            leans = leans or (item and said[0].islower() and not self.lead and not self.wrapped)
            # "Fix: …" belongs to the problem before it, which opens a subject.
            follows = self.point or opening not in ("problem", "issue")
            leans = leans or bool(opening in LABELS and ":" in said[:24] and follows)
            last = self.open
            # What follows a list speaks of all of it, and not of its last item.
            after_list = last and last.listed and not item and block.depth == 0
            if after_list or numbered or (start > block.start and not (number and leans)):
                last = None
            room = tuning.JOINED_CHARS if leans else tuning.STATEMENT_CHARS
            if last and (leans or _continues(last, said, block)) and last.size + len(said) <= room:
                self.join(last, end, f"- {said}" if item and not number else said)
            else:
                if self.open and self.open.size < tuning.TOPIC_CHARS and self.open.parts[-1].endswith(":"):
                    self.found.pop()
                    self.rank -= 1
                goes_on = bool(number or block.depth) or (not item and self.explains_grade(said))
                self.begin(start, end, said, item=item, leans=leans, goes_on=goes_on)
            if not item and said.endswith(":") and len(said) < tuning.TOPIC_CHARS:
                lead = heading_text(said.rpartition(". ")[2])
                self.lead = "" if says_nothing(lead) or lead.startswith(("I ", "I've ", "I’ve ")) else lead

    def explains_grade(self, said: str) -> bool:
        """A review gives each point as "High: …", and the paragraph after it is about it."""
        graded = (
            self.point is not None and self.point is self.open and _opening(self.point.parts[0]) in _GRADES
        )
        return graded and _opening(said) not in _GRADES and not said.endswith(":")

    def runs(self, block: Block) -> Iterator[tuple[int, int]]:
        """Stretches of a block between its narration, none longer than a statement."""
        first = last = -1
        for start, end in sentences(self.text, block.start, block.end, wrapped=True):
            start = past_assent(self.text, start) if first < 0 else start
            kept = (
                substance(self.text[start:end], working=self.working) if end - start <= tuning.LONGEST else 0
            )
            if first >= 0 and (not kept or start + kept - first > tuning.STATEMENT_CHARS):
                yield first, last
                first = -1
            if kept:
                first, last = start if first < 0 else first, start + kept
                if last < end:
                    yield first, last
                    first = -1
        if first >= 0:
            yield first, last

    def join(self, last: Statement, end: int, said: str) -> None:
        last.parts.append(said)
        last.end, last.size = end, last.size + len(said) + 3

    def begin(self, start: int, end: int, said: str, *, item: bool, leans: bool, goes_on: bool) -> None:
        """One that `leans` on the point before it, or `goes_on` with it, is led in by that point's title."""
        names = [name for _, name in self.topics if name][-2:]
        if item and self.lead:
            names.append(self.lead)
        elif self.point and (
            _opening(said) in _PRONOUNS or ((leans or goes_on) and self.topics[-1][0] < tuning.NARROW_HEADING)
        ):
            title = title_of(self.point.parts[0])
            names += [] if says_nothing(title) else [title]
        self.open = Statement(
            start, end, [said], len(said), trail(*names), self.section, self.rank, item, leans
        )
        self.found.append(self.open)
        self.rank += 1
        if not leans and not goes_on and not (said[0] == "`" == said[-1]):
            self.point = self.open


def _opening(said: str) -> str:
    return said[:24].lstrip("*").partition(" ")[0].rstrip("*:,").lower().replace("’", "'")


def _continues(last: Statement, said: str, block: Block) -> bool:
    item, short = block.form == "item", len(said) < tuning.SELF_SUFFICIENT
    if item and block.depth:
        return True
    if item and short and not last.listed and len(last.parts) > 1:
        return True
    return (last.parts[-1].endswith(":") or last.size < tuning.SELF_SUFFICIENT) and (short or not item)


def statements(
    text: str, *, title: str = "", working: bool = False, wrapped: bool = False
) -> list[Statement]:
    """In order, without narration, tables and listings. Line breaks in `wrapped` text mean nothing."""
    cutter = _Cutter(text, title, working, wrapped)
    for block in blocks(text):
        if block.form == "heading":
            cutter.heading(block)
        elif block.form in ("code", "row"):
            cutter.listing(block)
        else:
            cutter.prose(block)
    for statement in cutter.found:
        _finish(statement.parts)
    return cutter.found


def _finish(parts: list[str]) -> None:
    """Drop a last few words that announce what the statement does not include."""
    if parts[-1].endswith(":"):
        kept, stop, announcement = parts[-1].rpartition(". ")
        if len(announcement) < 2 * tuning.SHORTEST and (stop or len(parts) > 1):
            parts[-1:] = [f"{kept}."] if stop else []
