"""What reads take and give. A `timestamp` is ISO 8601 in UTC; other instants are milliseconds."""

from typing import Literal

from msgspec import Struct

Mode = Literal["project", "worker", "manager", "org"]
Label = Literal["pinned", "stale", "fallback", "superseded", "absorbed", "demoted", "agent-written"]
RefStatus = Literal["alive", "changed", "absorbed", "gone"]


class View(Struct, frozen=True):
    """Whose memory to read. With no agent it is all of L0 and the passages; `org` is every distilled file."""

    agent: str | None = None
    own: bool = False
    """Read a manager as a worker."""
    include_superseded: bool = False
    """Also reach findings that were replaced or absorbed."""


class Hit(Struct, gc=False):
    """A node as a view shows it."""

    id: str
    type: str
    agent: str
    title: str
    text: str
    score: float = 0.0
    session: str | None = None
    """The harness's own id. A note has none."""
    timestamp: str | None = None
    kind: str = ""
    """A finding's or note's kind; for a passage, who or what spoke."""
    labels: list[Label] = []


class Found(Struct):
    hits: list[Hit]
    warnings: list[str] = []


class Context(Struct):
    text: str
    """Markdown within the budget, or empty where nothing is known."""
    citations: list[str]
    """The ids of the nodes that it quotes."""
    warnings: list[str] = []


class Answer(Struct):
    text: str
    source: Literal["llm", "evidence", "nothing"]
    citations: list[Hit]
    warnings: list[str] = []


class Neighbour(Struct):
    relation: str
    """An edge's type, read from the node to this one."""
    node: Hit


class NodeContext(Struct):
    node: Hit
    """With its whole text."""
    neighbours: list[Neighbour]
    warnings: list[str] = []


class Member(Struct):
    key: str
    label: str
    distilled_through: str | None
    """None where it has no distilled file."""
    state: str
    """`fresh`, `stale`, `never`, or `empty` where there is nothing to distil."""
    notes: int


class Explanation(Struct):
    agent: str | None
    mode: Mode
    members: list[Member]
    missing: list[str]
    """The members whose distilled file the view lacks."""
    warnings: list[str] = []


class Entry(Struct, gc=False):
    """One row of the explorer. `Reading.node` has its text."""

    id: str
    type: str
    kind: str
    agent: str
    title: str
    at: int
    members: int = 0
    quality: str | None = None
    labels: tuple[Label, ...] = ()


class Listing(Struct):
    agent: str | None
    mode: Mode
    notes: list[Entry]
    """The profile first, then by kind."""
    findings: list[Entry]
    """Those in no note, newest first. In a manager's view, those that its files carry in full."""
    warnings: list[str] = []


class Evidence(Struct, gc=False):
    """One ref of a note, or one source turn of a finding or passage."""

    node_id: str
    status: RefStatus
    text: str
    type: str = ""
    kind: str = ""
    agent: str = ""
    title: str = ""
    timestamp: str | None = None
    decay: float | None = None
    last_used: str | None = None
    """The corpus clock at its latest read."""
    reads: int = 0
    labels: list[Label] = []


class Drill(Struct):
    node: Hit
    refs: list[Evidence]
    warnings: list[str] = []


class TurnShown(Struct, gc=False):
    id: str
    kind: str
    timestamp: str
    text: str
    failed: bool = False
    source: bool = False
    """Whether the node came from this turn."""
    span: tuple[int, int] | None = None
    """The part of `text` that the node quotes."""


class Turns(Struct):
    node: Hit
    session_title: str
    turns: list[TurnShown]
    warnings: list[str] = []


class Audited(Struct):
    timestamp: str
    via: str
    agent: str | None
    node_id: str
    outcome: str


class Connection(Struct, gc=False):
    score: float
    source: str
    source_agent: str
    source_title: str
    target: str
    target_agent: str
    target_title: str


class Embedded(Struct):
    model: str | None
    """None where no embeddings are set up."""
    added: int = 0
    pruned: int = 0
    total: int = 0
