"""A message cut into statements that can stand alone."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.blocks import Block, blocks, heading_text
from tesserae_core.compile.findings.narration import past_assent, substance
from tesserae_core.compile.findings.tokens import sentences, wordlist

_FILE_LINK = r"\[([^][]+)\]\( ?/[^()\s]* ?\)"
"""Shown as its reader saw it: the target only repeats the label, from the root of one machine."""
_LEANING = wordlist("""
    this that these those it its it's that's they they're so but however otherwise instead also
    and or then which both either same thus therefore plus additionally cela ça donc mais esto
    pero 그래서 하지만 따라서""")
_LABELS = wordlist("""
    fix impact why reason recommendation suggestion problem issue risk solution result cause
    evidence cost mitigation takeaway assessment verdict location file files severity status
    before after current suggested rationale effect note""")
_EMPTY_HEADINGS = _LABELS | wordlist("""
    summary overview changes made findings finding issues found details analysis notes key main
    the of and what i did changed how it works context background executive final overall
    assessment review results conclusion recommendations suggestions important critical minor
    major high medium low priority should must nice to have other additional observations
    implementation plan goal verdict answer short bottom line pattern example change features
    added quality design architecture code three two happening what's why does actually root
    fixed fixes applied done was here's a an is in my code concerns potential report""")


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


class _Cutter:
    def __init__(self, text: str, title: str, working: bool) -> None:
        self.text, self.working = text, working
        self.found: list[Statement] = []
        self.open: Statement | None = None
        self.topics = [(0, title)]
        self.section, self.lead, self.rank = "", "", 0

    def heading(self, block: Block) -> None:
        self.section = heading_text(self.text[block.start : block.end][: tuning.TOPIC_CHARS * 2])
        self.lead = ""
        if self.open and self.section.lower() in _LABELS and self.topics[-1][0] < block.depth:
            return
        self.open, self.rank = None, 0
        while self.topics[-1][0] >= block.depth:
            self.topics.pop()
        if not _EMPTY_HEADINGS.issuperset(self.section.lower().replace("(", " ").replace(")", " ").split()):
            self.topics.append((block.depth, self.section))

    def listing(self, block: Block) -> None:
        """A line or two of code completes the sentence that announces it. With more, both go."""
        code = self.text[block.start : block.end].strip()
        last = self.open
        if not last or not last.parts[-1].endswith(":"):
            return
        fits = 0 < len(code) <= min(tuning.SNIPPET_CHARS, tuning.STATEMENT_CHARS - last.size - 2)
        if fits and block.form == "code" and code.count("\n") < 3:
            self.add(block.start, block.end, code if "\n" in code or "`" in code else f"`{code}`", joins=True)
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
        for start, end in self.runs(block):
            said = self.text[start:end]
            if "](" in said:
                said = re.sub(_FILE_LINK, r"\1", said)
            if start > block.start:
                self.open = None
            opening = said[:24].lstrip("*").partition(" ")[0].rstrip("*:,").lower()
            leans = opening in _LEANING or (opening in ("if", "unless", "once") and " it " in said[:50])
            leans = leans or (item and said[0].islower() and not self.lead)
            label = opening in _LABELS and ":" in said[:24]
            last = self.open
            # What follows a list speaks of all of it, and not of its last item.
            if last and last.listed and not item and block.depth == 0:
                last = self.open = None
            joins = last is not None and (leans or label or _continues(last, said, block))
            if last and not joins and last.size < tuning.TOPIC_CHARS and last.parts[-1].endswith(":"):
                self.found.pop()
                self.rank -= 1
            self.add(start, end, said, joins=joins, item=item, leans=leans or label)
            if not item and said.endswith(":") and len(said) < tuning.TOPIC_CHARS:
                lead = heading_text(said)
                self.lead = "" if _EMPTY_HEADINGS.issuperset(lead.lower().split()) else lead

    def topic(self, lead: str) -> str:
        """The nearest heading or lead-in that says something, under the one above it if there is room."""
        names = [name for _, name in self.topics[-2:] if name] + ([lead] if lead else [])
        both = " › ".join(names[-2:])
        return both if len(both) <= tuning.TOPIC_CHARS and self.topics[-1][0] > 1 else "".join(names[-1:])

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

    def add(
        self, start: int, end: int, said: str, *, joins: bool, item: bool = False, leans: bool = False
    ) -> None:
        last = self.open
        if last and joins and last.size + len(said) <= tuning.STATEMENT_CHARS:
            last.parts.append(f"- {said}" if item else said)
            last.end, last.size = end, last.size + len(said) + 3
            return
        topic = self.topic(self.lead if item else "")
        self.open = Statement(start, end, [said], len(said), topic, self.section, self.rank, item, leans)
        self.found.append(self.open)
        self.rank += 1


def _continues(last: Statement, said: str, block: Block) -> bool:
    item, short = block.form == "item", len(said) < tuning.SELF_SUFFICIENT
    if item and block.depth:
        return True
    if item and short and not last.listed and len(last.parts) > 1:
        return True
    return (last.parts[-1].endswith(":") or last.size < tuning.SELF_SUFFICIENT) and (short or not item)


def statements(text: str, *, title: str = "", working: bool = False) -> list[Statement]:
    """In order, without narration, tables and listings."""
    cutter = _Cutter(text, title, working)
    for block in blocks(text):
        if block.form == "heading":
            cutter.heading(block)
        elif block.form in ("code", "row"):
            cutter.listing(block)
        else:
            cutter.prose(block)
    return cutter.found
