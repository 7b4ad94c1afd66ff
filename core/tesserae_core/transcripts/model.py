"""The harness-neutral record of a session, which every reader yields and the archive keeps."""

from typing import Literal

from msgspec import Struct

SERVED_TAGS = "<tesserae-memory>", "</tesserae-memory>"
"""What Tesserae wraps round the text that it gives an agent. The importer drops whatever lies between."""

TurnKind = Literal[
    "user",  # words that the person typed
    "assistant",  # the agent's prose, never its thinking
    "task",  # what a parent asked of this sub-agent
    "report",  # what this sub-agent handed back
    "summary",  # the harness's own summary at a compaction
    "plan",  # a plan put to the user; a `result` that has not failed approves it
    "answer",  # a question put to the user, a line break, and the answer
    "refusal",  # the user refused the call `ref`; the text is their reason, if they gave one
    "interrupt",  # the user stopped the agent
    "command",  # a shell command
    "edit",  # a file was changed; the text is its path, relative to the checkout
    "result",  # how the call `ref` ended; only a failure keeps text, the telling lines of its output
    "rewind",  # withdraws the turn `ref` and all between it and this one
]

FactName = Literal[
    "account",
    "native",  # the harness's own session id; a Claude Code sub-agent has its parent's
    "cwd",  # as recorded
    "folder",  # the same, relative to the checkout
    "parent",  # the session that spawned this one
    "subagent",  # the sub-agent's type; a main session has none
    "command",  # the slash command that opened the session
    "title",
]


class Turn(Struct, array_like=True, omit_defaults=True, tag="t", gc=False):
    """One thing said or done. A later turn with the same id replaces it."""

    id: str
    """Unique in the project, and shared by every copy that a fork or resume makes."""
    at: int
    seq: int
    """Orders turns of one instant. It comes from the place in the source, however that was read."""
    kind: TurnKind
    text: str = ""
    ref: str = ""
    failed: bool = False


class Fact(Struct, array_like=True, tag="f", gc=False):
    """Something known of a session. The highest rank wins, whichever arrived first."""

    name: FactName
    value: str
    rank: int = 0


Record = Turn | Fact


class Session(Struct):
    harness: str
    key: str
    """Unique within the harness."""
    facts: dict[FactName, str]
    turns: list[Turn]
    """In order, with copies and rewound turns still present."""
