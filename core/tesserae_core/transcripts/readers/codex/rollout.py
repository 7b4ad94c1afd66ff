"""The lines of a rollout file, plain or compressed, and the index of titles beside them."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Cursor
from tesserae_core.transcripts.readers.writer import instant

_NULL = Raw(b"null")
_OPENING_LINES = 20
_UNDATED_TITLE = 2**50
_NAME = re.compile(r"rollout-(?:\d{4}-\d\d-\d\dT[\d-]{8}-)?([^_.]*)(?:_([^.]+))?")


class HistoryBase(Struct):
    thread_id: str = ""
    end_byte_offset: int = 0


class Payload(Struct, gc=False):
    """The fields we use of every kind of payload and item. Large or varying ones are decoded on demand."""

    type: str = ""
    id: str | None = None
    cwd: str | None = None
    turn_id: str | None = None
    role: str | None = None
    phase: str | None = None
    name: str | None = None
    call_id: str | None = None
    reason: str | None = None
    thread_name: str | None = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    agent_role: str | None = None
    history_mode: str | None = None
    history_base: HistoryBase | None = None
    subagent_history_start_ordinal: int | None = None
    num_turns: int = 0
    exit_code: int | None = None
    success: bool | None = None
    item: "Payload | None" = None
    changes: dict[str, Raw] | list[Raw] | None = None
    source: Raw = _NULL
    status: Raw = _NULL
    message: Raw = _NULL
    last_agent_message: Raw = _NULL
    text: Raw = _NULL
    content: Raw = _NULL
    arguments: Raw = _NULL
    input: Raw = _NULL
    action: Raw = _NULL
    command: Raw = _NULL
    output: Raw = _NULL
    aggregated_output: Raw = _NULL


class Line(Struct, gc=False):
    type: str
    timestamp: str | None = None
    ordinal: int | None = None
    payload: Payload = field(default_factory=Payload)


class _Block(Struct, gc=False):
    text: str | None = None


class _Title(Struct, gc=False):
    id: str
    thread_name: str
    updated_at: str | None = None


_line = Decoder(Line)
_content = Decoder[str | list[_Block] | None](str | list[_Block] | None)
_title = Decoder(_Title)


def blocks(content: Raw) -> list[str]:
    value = lines.decode(content, _content) or ""
    return [value] if isinstance(value, str) else [block.text for block in value if block.text]


def text_of(content: Raw) -> str:
    return "\n".join(blocks(content))


def ids_in_name(source: str) -> tuple[str, str]:
    """The thread, and the rollout, which differs from it only in the file that a revert starts."""
    match = _NAME.match(os.path.basename(source))
    return (match[1], match[2] or match[1]) if match else ("", "")


def read_lines(source: str, cursor: Cursor, skipped: Counter[str]) -> Iterator[tuple[int, Line]]:
    """Offsets count uncompressed bytes, so compressing a file changes none of its turns."""
    if not source.endswith(".zst"):
        yield from lines.records(source, cursor, _line, skipped)
        return
    import zstandard

    with open(source, "rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        try:
            stream.seek(cursor.offset)
            yield from lines.records_in(io.BufferedReader(stream), cursor, _line, skipped)
        except zstandard.ZstdError:
            skipped[lines.DAMAGED] += 1


def line_at(source: str, offset: int) -> Line:
    """A cursor holds no text, so a call whose result comes in a later reading is fetched again."""
    return next((line for _, line in read_lines(source, Cursor(offset), Counter())), Line(""))


def first_cwd(source: str) -> str | None:
    opening = islice(read_lines(source, Cursor(), Counter()), _OPENING_LINES)
    return next((line.payload.cwd for _, line in opening if line.payload.cwd), None)


def title(index: str, thread: str) -> tuple[str, int]:
    """The thread's name, and a rank that is higher for a later one."""
    try:
        stat = os.stat(index)
        return _titles(index, stat.st_size, stat.st_mtime_ns).get(thread, ("", 0))
    except OSError:
        return "", 0


@lru_cache(maxsize=4)
def _titles(index: str, *_stamp: int) -> dict[str, tuple[str, int]]:
    return {
        entry.id: (entry.thread_name, instant(entry.updated_at, _UNDATED_TITLE) + offset)
        for offset, entry in lines.records(index, Cursor(), _title, Counter())
    }
