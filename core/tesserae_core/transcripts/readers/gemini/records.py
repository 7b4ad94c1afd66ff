"""The records of a chat. The older form, one JSON document, is a header that holds the messages."""

from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from tesserae_core.transcripts.readers.lines import decode

_NULL = Raw(b"null")


class _Question(Struct):
    question: str = ""


class Arguments(Struct):
    command: str = ""
    dir_path: str | None = None
    directory: str | None = None
    file_path: str = ""
    agent_name: str | None = None
    prompt: str = ""
    result: Any = None
    questions: list[_Question] = []


class ToolCall(Struct, rename="camel", gc=False):
    id: str = ""
    name: str = ""
    status: str = ""
    agent_id: str | None = None
    timestamp: str | None = None
    args: Raw = _NULL
    result: Raw = _NULL


class Entry(Struct, rename="camel", gc=False):
    """A header, a message, an update or a rewind: only the fields present tell which."""

    session_id: str | None = None
    project_hash: str | None = None
    start_time: str | None = None
    kind: str | None = None
    summary: str | None = None
    messages: list[Raw] | None = None
    id: str | None = None
    timestamp: str | None = None
    type: str = ""
    content: Raw = _NULL
    display_content: Raw = _NULL
    tool_calls: list[ToolCall] | None = None
    update: "Entry | None" = field(default=None, name="$set")
    rewind_to: str | None = field(default=None, name="$rewindTo")


class _Response(Struct):
    output: Any = None
    error: Any = None


class _FunctionResponse(Struct):
    response: _Response = field(default_factory=_Response)


class _Part(Struct, rename="camel", gc=False):
    text: str = ""
    thought: bool | str = False
    function_response: _FunctionResponse | None = None


_Content = str | _Part | list[str | _Part] | None

entry = Decoder(Entry)
_content = Decoder[_Content](_Content)
_arguments = Decoder(Arguments)


def texts(content: Raw) -> list[str]:
    """What was written, without thoughts and tool results."""
    return [part.text for part in _parts(content) if part.text and not part.thought]


def arguments(call: ToolCall) -> Arguments:
    return decode(call.args, _arguments) or Arguments()


def output(call: ToolCall) -> str:
    found = []
    for part in _parts(call.result):
        response = part.function_response.response if part.function_response else _Response()
        found += [value for value in (part.text, response.output, response.error) if isinstance(value, str)]
    return "\n".join(filter(None, found))


def _parts(content: Raw) -> list[_Part]:
    value = decode(content, _content) or []
    parts = value if isinstance(value, list) else [value]
    return [_Part(part) if isinstance(part, str) else part for part in parts]
