"""One shape for whatever a read can return, whether it lies in L0 or in a distilled file."""

from msgspec import Struct

from tesserae_core.compile.model import PASSAGE

DOCS = """
    SELECT d.no, d.id, substr(d.id, 1, instr(d.id, ':') - 1), coalesce(kind, speaker), agent, title, text, at,
        NULL, 0, session, position, start, end, speaker, status, pinned
    FROM docs AS d WHERE
"""
NODES = "SELECT -no, id, type, kind, agent, title, text, at, quality, members FROM nodes WHERE "


class Item(Struct, gc=False):
    no: int
    """A doc's number in L0, a distilled node's negated, or 0 for a session, a file or an agent."""
    id: str
    type: str
    kind: str
    agent: str
    title: str
    text: str
    at: int = 0
    quality: str | None = None
    members: int = 0
    session: int = 0
    position: int = 0
    start: int = 0
    end: int = 0
    speaker: str = ""
    status: str = "live"
    pinned: bool = False

    @property
    def is_passage(self) -> bool:
        return self.no > 0 and self.type == PASSAGE

    @property
    def is_finding(self) -> bool:
        """In L0. One that a distilled file carries is `is_distilled`."""
        return self.no > 0 and self.type != PASSAGE

    @property
    def is_distilled(self) -> bool:
        return self.no < 0

    @property
    def is_note(self) -> bool:
        return self.quality is not None

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end
