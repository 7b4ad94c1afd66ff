"""The parts of Claude Code's records that matter. Tool output stays undecoded until it is wanted."""

from collections import Counter
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Cursor

_NULL = Raw(b"null")


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = _NULL
    tool_use_id: str = ""
    content: Raw = _NULL
    is_error: bool | None = None


Content = str | list[Block] | None


class Message(Struct, gc=False):
    content: Content = None
    model: str | None = None


class Origin(Struct):
    kind: str = "human"


class Attachment(Struct, rename="camel"):
    type: str = ""
    prompt: Content = None
    command_mode: str = "prompt"
    is_meta: bool = False
    origin: Origin | None = None


class Mirror(Struct, rename="camel"):
    """The `data` of a `progress` record."""

    type: str = ""
    agent_id: str = ""
    prompt: str = ""
    message: Raw = _NULL


class Record(Struct, rename="camel", gc=False):
    type: str
    uuid: str = ""
    parent_uuid: str | None = None
    session_id: str = ""
    agent_id: str = ""
    timestamp: str | None = None
    cwd: str = ""
    message: Message | str | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    origin: Origin | None = None
    tool_use_result: Raw = _NULL
    attachment: Raw = _NULL
    data: Mirror | None = None
    call: str = field(default="", name="parentToolUseID")
    custom_title: str = ""
    ai_title: str = ""


class Arguments(Struct):
    command: str = ""
    file_path: str = ""
    notebook_path: str = ""
    plan: str = ""
    prompt: str = ""
    subagent_type: str | None = None
    task_id: str | int = ""


class Task(Struct):
    task_id: str = ""
    status: str = ""
    result: str | None = None
    output: str | None = None


class Outcome(Struct, rename="camel"):
    """A `toolUseResult`."""

    status: str = ""
    agent_id: str = ""
    agent_type: str = ""
    prompt: str = ""
    description: str = ""
    content: Content = None
    plan: str | None = None
    answers: dict[str, Any] = {}
    task: Task | None = None
    interrupted: bool = False
    background_task_id: str = ""


class Sidecar(Struct, rename="camel"):
    """A sub-agent's `meta.json`."""

    agent_type: str = ""
    description: str = ""


class _Place(Struct):
    cwd: str = ""


RECORD = Decoder(Record)
ATTACHMENT = Decoder(Attachment)
ARGUMENTS = Decoder(Arguments)
OUTCOME = Decoder(Outcome)
SIDECAR = Decoder(Sidecar)
CONTENT: Decoder[Content] = Decoder(Content)
_PLACE = Decoder(_Place)


def text_of(content: Content) -> str:
    if isinstance(content, list):
        return "\n".join(block.text for block in content if block.type == "text")
    return content or ""


def first_cwd(source: str) -> str:
    return next(
        (place.cwd for _, place in lines.records(source, Cursor(), _PLACE, Counter()) if place.cwd), ""
    )
