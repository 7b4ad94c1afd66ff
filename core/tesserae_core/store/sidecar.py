"""The sidecar database: what was read, forgotten, drilled into and spent. None of it enters L0."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct, structs

from tesserae_core.store import database
from tesserae_core.store.paths import Store

VERSION = 1
SCHEMA = """
CREATE TABLE node_memory(
    node_id TEXT PRIMARY KEY, last_accessed_at INTEGER, access_count INTEGER
) WITHOUT ROWID;
CREATE TABLE ledger(agent TEXT, node_id TEXT, action TEXT, reason TEXT, at INTEGER);
CREATE INDEX ledger_agent ON ledger(agent);
CREATE TABLE audit(at INTEGER, via TEXT, agent TEXT, node_id TEXT, outcome TEXT);
CREATE TABLE llm_calls(
    at INTEGER, purpose TEXT, provider TEXT, model TEXT, outcome TEXT,
    input_tokens INTEGER, output_tokens INTEGER
);
"""


class Access(Struct):
    last_accessed_at: int
    """The corpus clock at the latest read."""
    access_count: int


class LedgerEntry(Struct):
    agent: str
    node_id: str
    action: Literal["promoted", "demoted", "absorbed"]
    reason: str
    at: int
    """The agent's corpus clock."""


class AuditEntry(Struct):
    at: int
    via: str
    agent: str | None
    node_id: str
    outcome: str


class Call(Struct):
    at: int
    purpose: str
    provider: str
    model: str
    outcome: str
    input_tokens: int
    output_tokens: int


class Sidecar:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def record_reads(self, clocks: Mapping[str, int]) -> None:
        """Count a read of each node, at the corpus clock of the agent that owns it."""
        self._write(
            "INSERT INTO node_memory VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET"
            " access_count = access_count + 1, last_accessed_at = max(last_accessed_at, ?2)",
            clocks.items(),
        )

    def accesses(self) -> dict[str, Access]:
        return {node: Access(at, count) for node, at, count in self.db.execute("SELECT * FROM node_memory")}

    def access(self, node_id: str) -> Access | None:
        row = self.db.execute("SELECT * FROM node_memory WHERE node_id = ?", (node_id,)).fetchone()
        return Access(*row[1:]) if row else None

    def append_ledger(self, entries: Iterable[LedgerEntry]) -> None:
        self._write("INSERT INTO ledger VALUES (?, ?, ?, ?, ?)", map(structs.astuple, entries))

    def ledger(self, agent: str | None = None, limit: int = -1) -> list[LedgerEntry]:
        """Newest first."""
        query = "SELECT * FROM ledger WHERE ?1 IS NULL OR agent = ?1 ORDER BY rowid DESC LIMIT ?2"
        return [LedgerEntry(*row) for row in self.db.execute(query, (agent, limit))]

    def append_audit(self, entry: AuditEntry) -> None:
        self._write("INSERT INTO audit VALUES (?, ?, ?, ?, ?)", [structs.astuple(entry)])

    def audit(self, limit: int = -1) -> list[AuditEntry]:
        """Newest first."""
        rows = self.db.execute("SELECT * FROM audit ORDER BY rowid DESC LIMIT ?", (limit,))
        return [AuditEntry(*row) for row in rows]

    def append_call(self, call: Call) -> None:
        self._write("INSERT INTO llm_calls VALUES (?, ?, ?, ?, ?, ?, ?)", [structs.astuple(call)])

    def calls(self) -> list[Call]:
        return [Call(*row) for row in self.db.execute("SELECT * FROM llm_calls ORDER BY rowid")]

    def rename(self, old: str, new: str) -> None:
        with database.transaction(self.db):
            for table in ("ledger", "audit"):
                self.db.execute(f"UPDATE {table} SET agent = ? WHERE agent = ?", (new, old))

    def scrub(self, clean: Callable[[str], str]) -> None:
        """Pass the free text through `clean`, and leave no old copy in a free page or the log."""
        self.db.create_function("clean", 1, clean)
        with database.transaction(self.db):
            self.db.execute("UPDATE audit SET node_id = clean(node_id), outcome = clean(outcome)")
            self.db.execute("UPDATE ledger SET reason = clean(reason)")
        self.db.execute("VACUUM")
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with database.transaction(self.db):
            self.db.executemany(statement, rows)


@contextmanager
def open_sidecar(store: Store, *, write: bool = False) -> Iterator[Sidecar]:
    """Needs no gate. On a read-only store, what is written is dropped, so that reading still works."""
    with database.kept(store, store.sidecar, SCHEMA, VERSION, write=write) as db:
        yield Sidecar(db)
