"""Sessions, messages and parts, in one shape for all three generations."""

from typing import Any, NamedTuple, Protocol

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

_NULL = Raw(b"null")


class Session(Struct):
    id: str
    directory: str
    title: str | None = None
    parent: str | None = field(default=None, name="parentID")


class Listed(NamedTuple):
    """A message, as far as it is known without reading it."""

    id: str
    created: int
    """0 where it is not recorded."""
    updated: int
    """Differs after each change to the message or any of its parts."""


class _Question(Struct):
    question: str = ""


class Input(Struct):
    command: str = ""
    workdir: str | None = None
    file_path: str = field(default="", name="filePath")
    path: str = ""
    patch: str = field(default="", name="patchText")
    subagent_type: str | None = None
    agent: str | None = None
    description: str | None = None
    prompt: str = ""
    questions: list[_Question] = []


class Metadata(Struct):
    exit: int | None = None
    session_id: str | None = field(default=None, name="sessionId")
    session_id_2: str | None = field(default=None, name="sessionID")
    status: str | None = None
    background: bool = False
    answers: list[list[str]] = []


class Problem(Struct):
    name: str = ""
    type: str = ""
    message: str = ""


class ToolState(Struct, gc=False):
    status: str = ""
    input: Raw = _NULL
    metadata: Raw = _NULL
    output: Raw = _NULL
    content: Raw = _NULL
    error: str | Problem | None = None


class Part(Struct, gc=False):
    type: str
    text: str = ""
    synthetic: bool = False
    ignored: bool = False
    tool: str = ""
    name: str = ""
    state: ToolState | None = None


class _Time(Struct):
    created: float = 0


class _Place(Struct):
    cwd: str | None = None
    directory: str | None = None


class Message(Struct):
    role: str = ""
    """In the second generation, the row's type."""
    time: _Time = field(default_factory=_Time)
    agent: str | None = None
    mode: str | None = None
    finish: str | None = None
    error: str | Problem | None = None
    path: _Place | None = None
    location: _Place | None = None
    summary: Any = None
    """True on the reply that sums up for a compaction; in the second generation, the summary itself."""
    text: str = ""
    content: list[Raw] = []
    """The parts, each decoded alone so that a damaged one costs no other."""


class Storage(Protocol):
    def sessions(self) -> list[Session]: ...

    def listing(self, session: str) -> list[Listed]:
        """The session's messages, in order."""

    def message(self, session: str, id_: str) -> Message | None:
        """None if it is damaged."""


message = Decoder(Message)
part = Decoder(Part)
