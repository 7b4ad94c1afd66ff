"""JSON Lines that another program is still writing, read on from where we stopped."""

from collections import Counter
from collections.abc import Iterator
from typing import IO, TypeVar

import msgspec
from msgspec.json import Decoder

from tesserae_core import limits
from tesserae_core.transcripts.readers.base import Cursor

T = TypeVar("T")

DAMAGED = "damaged record"
OVERSIZED = "oversized record"

_BUFFER = 2**18
_UNREADABLE = (ValueError, msgspec.DecodeError, RecursionError)


def records(
    source: str, cursor: Cursor, decoder: Decoder[T], skipped: Counter[str]
) -> Iterator[tuple[int, T]]:
    """Each record past the cursor, with the offset of its line, which serves as a turn's `seq`."""
    with open(source, "rb", _BUFFER) as file:
        file.seek(cursor.offset)
        yield from records_in(file, cursor, decoder, skipped)


def records_in(
    file: IO[bytes], cursor: Cursor, decoder: Decoder[T], skipped: Counter[str]
) -> Iterator[tuple[int, T]]:
    """The same for a stream that stands at the cursor, such as a file being decompressed.

    The cursor never passes a half-written line. An unended last line that holds a whole object cannot
    grow into another record, so it is taken.
    """
    while line := file.readline(limits.LINE_BYTES + 1):
        start, size, record = cursor.offset, len(line), None
        if size > limits.LINE_BYTES and not line.endswith(b"\n"):
            while not line.endswith(b"\n"):
                if not (line := file.readline(_BUFFER)):
                    return
                size += len(line)
            skipped[OVERSIZED] += 1
        elif not line.endswith(b"\n"):
            if not line.endswith(b"}") or (record := decode(line, decoder)) is None:
                return
        elif (record := decode(line, decoder)) is None and not line.isspace():
            skipped[DAMAGED] += 1
        cursor.offset += size
        if record is not None:
            yield start, record


def decode(data: bytes | msgspec.Raw, decoder: Decoder[T]) -> T | None:
    """The value, or None if it is damaged or of the wrong shape. Use it for `Raw` fields too."""
    try:
        return decoder.decode(data)
    except msgspec.ValidationError:
        return None
    except _UNREADABLE:
        try:
            return decoder.decode(_mended(bytes(data)))
        except _UNREADABLE:
            return None


def _mended(data: bytes) -> bytes:
    """Harnesses cut strings in the middle of a character, which strict JSON parsers refuse."""
    import json

    value = json.loads(data.replace(b"\0", b"").decode("utf-8-sig", errors="replace"), strict=False)
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")
