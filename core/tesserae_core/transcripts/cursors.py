"""How far each source has been read. The file is derived: without it, all is read again, to no effect."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, msgpack

from tesserae_core.ids import number
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.readers.base import Cursor

VERSION = 1
SCHEMA = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- Of another project's source only the hash of its path is kept, and `stamp` is NULL.
CREATE TABLE sources(key INTEGER PRIMARY KEY, stamp TEXT, skipped INTEGER, place BLOB);
-- The archive's files as the importer left them.
CREATE TABLE files(name TEXT PRIMARY KEY, size INTEGER, mtime_ns INTEGER) WITHOUT ROWID;
"""
_SAMPLE = 512


class Place(Struct):
    """One of this project's sources, as it was when last read."""

    harness: str
    path: bytes
    cursor: Cursor
    inode: int = 0
    size: int = 0
    sample: int = 0
    turns: int = 0
    quiet: bool = True
    skipped: dict[str, int] = {}
    error: str = ""

    def still_holds(self, stat: os.stat_result) -> bool:
        """Whether the source has only grown, so that reading can go on from the cursor."""
        return stat.st_ino == self.inode and stat.st_size >= self.size and self.take_sample() == self.sample

    def take_sample(self) -> int:
        """A checksum of both ends of what was read. Only JSON Lines files are supposed to keep theirs."""
        if not self.path.endswith(b".jsonl"):
            return 0
        size = min(_SAMPLE, self.cursor.offset)
        with open(self.path, "rb") as file:
            head = file.read(size)
            file.seek(self.cursor.offset - size)
            return zlib.crc32(head + file.read(size))


def path_of(store: Store) -> Path:
    return store.archive / "cursors.db"


def key_of(source: str) -> int:
    return number(source)


def load(db: sqlite3.Connection, source: str) -> Place | None:
    row = db.execute(
        "SELECT place FROM sources WHERE key = ? AND place NOT NULL", (key_of(source),)
    ).fetchone()
    return _decode(row[0]) if row else None


def places(db: sqlite3.Connection) -> Iterator[Place]:
    return filter(
        None, (_decode(data) for (data,) in db.execute("SELECT place FROM sources WHERE place NOT NULL"))
    )


def save(db: sqlite3.Connection, source: str, stamp: str, place: Place | None) -> None:
    """With no place, the source is another project's."""
    row = (stamp, sum(place.skipped.values()), msgpack.encode(place)) if place else (None, 0, None)
    db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)", (key_of(source), *row))


def _decode(data: bytes) -> Place | None:
    from msgspec import DecodeError

    try:
        return msgpack.decode(data, type=Place)
    except (DecodeError, UnicodeDecodeError, TypeError):
        return None
