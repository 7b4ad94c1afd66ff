"""Vectors kept by content and model, so that a text is embedded once. The file is derived."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from tesserae_core.events import Progress, Report, ignore
from tesserae_core.ids import number
from tesserae_core.providers import tuning
from tesserae_core.providers.embeddings import Embedder, EmbeddingError, Vectors
from tesserae_core.store import database
from tesserae_core.store.paths import Store

T = TypeVar("T")

VERSION = 1
SCHEMA = "CREATE TABLE vectors(key INTEGER PRIMARY KEY, vector BLOB NOT NULL);"


def vectors_path(store: Store) -> Path:
    return store.folder / "vectors.db"


def has_vectors(store: Store) -> bool:
    """Whether the file is there and opens."""
    if db := database.peek(vectors_path(store), VERSION):
        db.close()
    return db is not None


class VectorCache:
    """Needs no gate, holds nothing open. On a read-only store it serves what is there, saving nothing."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self._store = store
        self._path = vectors_path(store)

    def key(self, text: str) -> int:
        return number(self.embedder.name, text)

    def embed(self, texts: Sequence[str], report: Report = ignore) -> Vectors:
        """One row for each text, embedding only those that are not yet kept."""
        keys = [self.key(text) for text in texts]
        found = self._read(keys)
        size = len(next(iter(found.values()), b""))
        missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in found}.items())
        for start in range(0, len(missing), tuning.SAVE_EVERY):
            step = dict(missing[start : start + tuning.SAVE_EVERY])
            rows = self.embedder.embed(list(step.values()))
            fresh = {key: row.tobytes() for key, row in zip(step, rows, strict=True)}
            if size not in (0, rows[0].nbytes) and self._is_writable():  # the name now means another model
                self._write("DELETE FROM vectors", [()])
                return self.embed(texts, report)
            self._write("INSERT OR REPLACE INTO vectors VALUES (?, ?)", list(fresh.items()))
            found |= fresh
            report(Progress("embed", start + len(step), len(missing)))
        return self._matrix([found[key] for key in keys])

    def cached(self, texts: Sequence[str]) -> tuple[list[int], Vectors]:
        """The positions of the texts that have a vector, and those vectors. Embeds nothing."""
        keys = [self.key(text) for text in texts]
        found = self._read(keys)
        places = [place for place, key in enumerate(keys) if key in found]
        return places, self._matrix([found[keys[place]] for place in places])

    def count(self) -> int:
        return self._use(lambda db: int(db.execute("SELECT count(*) FROM vectors").fetchone()[0]), 0)

    def prune(self, keep: Iterable[str]) -> int:
        """Drop every vector but this model's for these texts, and say how many went."""
        kept = {self.key(text) for text in keep}
        stale: list[tuple[int]] = self._use(
            lambda db: [r for r in db.execute("SELECT key FROM vectors") if r[0] not in kept], []
        )
        if stale:
            self._write("DELETE FROM vectors WHERE key = ?", stale)
        return len(stale)

    def _matrix(self, rows: list[bytes]) -> Vectors:
        import numpy as np

        if len(set(map(len, rows))) > 1:
            self._write("DELETE FROM vectors", [()])
            raise EmbeddingError(f"The vectors of {self.embedder.name} changed size. They are made anew.")
        return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1 if rows else 0)

    def _read(self, keys: list[int]) -> dict[int, bytes]:
        query = f"SELECT key, vector FROM vectors WHERE key {database.IN_LIST}"
        return self._use(lambda db: dict(db.execute(query, (database.listed(keys),))), {})

    def _use(self, action: Callable[[sqlite3.Connection], T], otherwise: T) -> T:
        """A missing or damaged file holds nothing."""
        db = database.peek(self._path, VERSION)
        if db is None:
            return otherwise
        try:
            with closing(db):
                return action(db)
        except sqlite3.DatabaseError as error:
            if not database.is_damage(error):
                raise
            if self._is_writable():
                database.discard(self._path)
            return otherwise

    def _write(self, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
        def run(db: sqlite3.Connection) -> None:
            db.execute("PRAGMA secure_delete=ON")
            with database.transaction(db):
                db.executemany(statement, rows)

        if self._is_writable():
            database.open_derived(self._path, SCHEMA, VERSION).close()
            self._use(run, None)

    def _is_writable(self) -> bool:
        return database.is_writable(self._path) and not self._store.foreign
