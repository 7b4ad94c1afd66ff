"""The SQLite generations. The same file holds the user's tokens, so only session tables may be read."""

import sqlite3
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Raw

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.opencode import records
from tesserae_core.transcripts.readers.opencode.records import Listed, Message, Session

_ALLOWED = ("sqlite_master", "session", "session_v2", "message", "part", "session_message")
_PATIENCE_SECONDS = 0.5

_CREATED_IN_DATA = """CASE WHEN json_valid(CAST(data AS TEXT))
    THEN json_extract(CAST(data AS TEXT), '$.time.created') END"""
_CHECKSUM = "checksum(IFNULL(CAST(data AS BLOB), x'00'))"


def connect(source: str) -> sqlite3.Connection:
    """Read-only, but not `immutable`, which would miss all that is still in the WAL."""
    address = f"{Path(source).absolute().as_uri()}?mode=ro"
    connection = sqlite3.connect(address, uri=True, timeout=_PATIENCE_SECONDS, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.create_function("checksum", 1, lambda data: zlib.crc32(data or b""))
    connection.set_authorizer(_authorize)
    return connection


def _authorize(action: int, table: str | None, *_: str | None) -> int:
    return (
        sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table not in _ALLOWED else sqlite3.SQLITE_OK
    )


class Database:
    def __init__(self, connection: sqlite3.Connection, skipped: Counter[str]) -> None:
        self.connection, self.skipped = connection, skipped
        # One snapshot for the whole reading, while OpenCode goes on writing.
        connection.execute("BEGIN")
        self.tables = {name for (name,) in self._rows("SELECT name FROM sqlite_master WHERE type = 'table'")}
        self.columns = {
            table: {name for name, *_ in connection.execute(f"SELECT * FROM {table} LIMIT 0").description}
            for table in self.tables.intersection(_ALLOWED)
        }
        self.began: dict[str, int] = {}
        self.second: set[str] = set()
        """The sessions that are read from the second generation's table."""

    def sessions(self) -> list[Session]:
        found = {}
        tables = [table for table in ("session", "session_v2") if table in self.tables]
        if self.tables and not tables:
            self.skipped["unknown database layout"] += 1
        for table in tables:
            optional = (self._column(table, name) for name in ("title", "parent_id", "time_created"))
            query = "SELECT id, directory, {}, {}, CAST({} AS INTEGER) FROM {} ORDER BY id"
            for *row, began in self._rows(query.format(*optional, table)):
                if all(isinstance(value, str) for value in (*row[:2], row[2] or "", row[3] or "")):
                    found[row[0]] = Session(*row)
                    self.began[row[0]] = began or 0
                else:
                    self.skipped[lines.DAMAGED] += 1
        return list(found.values())

    def listing(self, session: str) -> list[Listed]:
        """An upgraded database has both generations, and the first may leave stray rows in the second's."""
        first = self._rows(self._first_listing(), session) if {"message", "part"} <= self.tables else []
        second = self._rows(self._second_listing(), session) if "session_message" in self.tables else []
        if not first or any(kind == "assistant" for *_, kind in second):
            self.second.add(session)
        rows = second if session in self.second else first
        listing = [Listed(str(id_), created or 0, updated or 0) for id_, created, updated, *_ in rows]
        if listing and not listing[0].created:
            listing[0] = listing[0]._replace(created=self.began.get(session, 0))
        return listing

    def message(self, session: str, id_: str) -> Message | None:
        second = session in self.second
        columns, table = ("type", "session_message") if second else ("NULL", "message")
        for kind, data in self._rows(f"SELECT {columns}, CAST(data AS BLOB) FROM {table} WHERE id = ?", id_):
            message = lines.decode(data or b"", records.message)
            if message and second:
                message.role = str(kind)
            elif message:
                parts = self._rows(
                    "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", id_
                )
                message.content = [Raw(part or b"") for (part,) in parts]
            return message
        return None

    def _first_listing(self) -> str:
        """Where no column tells when a row changed, a checksum of its data does."""
        parts = "FROM part WHERE message_id = message.id"
        updated = f"{_CHECKSUM} + (SELECT total({_CHECKSUM}) {parts})"
        if "time_updated" in self.columns["message"] & self.columns["part"]:
            updated = f"MAX(time_updated, IFNULL((SELECT MAX(time_updated) {parts}), 0))"
        return f"""SELECT id, {self._created("message")} AS created, CAST({updated} AS INTEGER)
            FROM message WHERE session_id = ? ORDER BY created, id"""

    def _second_listing(self) -> str:
        table = "session_message"
        updated, order = self._column(table, "time_updated", _CHECKSUM), self._column(table, "seq", "created")
        return f"""SELECT id, {self._created(table)} AS created, CAST({updated} AS INTEGER), type
            FROM {table} WHERE session_id = ? ORDER BY {order}, id"""

    def _created(self, table: str) -> str:
        return f"CAST(IFNULL({self._column(table, 'time_created')}, {_CREATED_IN_DATA}) AS INTEGER)"

    def _column(self, table: str, name: str, otherwise: str = "NULL") -> str:
        return name if name in self.columns[table] else otherwise

    def _rows(self, query: str, *values: str) -> list[Any]:
        return self.connection.execute(query, values).fetchall()
