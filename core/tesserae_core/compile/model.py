"""What L0 holds."""

from typing import Literal

from msgspec import Struct

Kind = Literal["rule", "decision", "cause", "fix", "command", "conclusion", "open", "memo"]
"""`memo` is text from `remember` or `correct`."""

NODE_TYPES: dict[Kind, str] = {
    "rule": "SessionRule",
    "decision": "SessionDecision",
    "cause": "SessionInsight",
    "fix": "SessionFix",
    "command": "SessionCommand",
    "conclusion": "SessionTakeaway",
    "open": "SessionTodo",
    "memo": "Memo",
}
PASSAGE = "Passage"

Status = Literal["live", "superseded", "hidden"]


class Excerpt(Struct, gc=False):
    """What the rules found in a run of turns."""

    kind: Kind
    title: str
    text: str
    turn_ids: list[str]
    """The first is the source record, which gives the finding its id together with `start`."""
    start: int
    end: int
    """The span of the source turn's text that the excerpt quotes."""
    weight: float
    """How much it is worth keeping, from 0 to 1."""


class Finding(Struct, gc=False):
    id: str
    kind: Kind
    title: str
    text: str
    agent: str
    session: str | None
    """The session's node id. A memo has none."""
    turn_ids: list[str]
    at: int
    speaker: str
    """The source turn's kind; for a memo, `user` or `agent`."""
    confidence: float
    """The excerpt's weight, raised by each further session in which it recurs."""
    fingerprint: int
    """Equal for findings that say the same."""
    content_hash: str
    files: list[str]
    status: Status
    pinned: bool

    @property
    def type(self) -> str:
        return NODE_TYPES[self.kind]


class SessionInfo(Struct, gc=False):
    id: str
    agent: str
    native: str
    """The harness's own id."""
    parent: str | None
    title: str
    started: int
    ended: int


class AgentTotals(Struct, gc=False):
    """One agent's share of L0."""

    key: str
    sessions: int
    findings: int
    """Live ones."""
    chars: int
    clock: int
    """The corpus clock: the newest instant in its sessions, or 0 with none."""
    digest: str
    """Changes whenever its sessions, its findings or the user's edits to them do."""


def id_of(name: str) -> str:
    """A session's node id, from the name of its archive file."""
    return f"Session:{name}"


def name_of(session_id: str) -> str:
    return session_id.removeprefix("Session:")
