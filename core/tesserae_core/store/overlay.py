"""The overlay: `shares_concept_with` links between notes, cumulative, and merged in at read time."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct, structs

from tesserae_core.store import database
from tesserae_core.store.paths import Store

EDGE_TYPE = "shares_concept_with"
ORIGIN = "federation_semantic"

VERSION = 1
SCHEMA = """
CREATE TABLE links(
    source TEXT, target TEXT, score REAL, source_agent TEXT, target_agent TEXT, PRIMARY KEY (source, target)
) WITHOUT ROWID;
CREATE INDEX links_target ON links(target);
"""


class Link(Struct, frozen=True):
    """Two note ids, the lower one first, with the agents that own them."""

    source: str
    target: str
    score: float
    source_agent: str
    target_agent: str


class Overlay:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def links(self) -> list[Link]:
        """Closest first."""
        return [Link(*row) for row in self.db.execute("SELECT * FROM links ORDER BY score DESC, 1, 2")]

    def around(self, node_id: str) -> list[Link]:
        query = "SELECT * FROM links WHERE source = ?1 OR target = ?1 ORDER BY score DESC, 1, 2"
        return [Link(*row) for row in self.db.execute(query, (node_id,))]

    def change(self, add: Iterable[Link], remove: Iterable[Link] = ()) -> None:
        with database.transaction(self.db):
            pairs = ((link.source, link.target) for link in remove)
            self.db.executemany("DELETE FROM links WHERE source = ? AND target = ?", pairs)
            self.db.executemany(
                "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?)", map(structs.astuple, add)
            )

    def rename(self, old: str, new: str) -> None:
        with database.transaction(self.db):
            for column in ("source_agent", "target_agent"):
                self.db.execute(f"UPDATE links SET {column} = ? WHERE {column} = ?", (new, old))


@contextmanager
def open_overlay(store: Store, *, write: bool = False) -> Iterator[Overlay]:
    with database.kept(store, store.overlay, SCHEMA, VERSION, write=write) as db:
        yield Overlay(db)
