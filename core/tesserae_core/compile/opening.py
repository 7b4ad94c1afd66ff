"""Opening the index for a read. If it is missing, it is rebuilt unasked."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tesserae_core.compile import schema
from tesserae_core.compile.index import Index
from tesserae_core.org.chart import Chart
from tesserae_core.store import database
from tesserae_core.store.paths import Store


@contextmanager
def open_index(store: Store) -> Iterator[Index]:
    """One unchanging view of L0, however a writer goes on. Until the first import is done it is empty."""
    with closing(_ours(store) or _rebuilt(store)) as db:
        db.execute("BEGIN")
        yield Index(db)


def chart_of(store: Store) -> Chart:
    with open_index(store) as index:
        return index.chart(store)


def _ours(store: Store) -> sqlite3.Connection | None:
    """An index gets its seal from its first compile, so neither an unfinished nor a cloned one has it."""
    db = database.peek(store.index, schema.VERSION)
    if db is None or store.vouches_for(schema.get(db, "archive")):
        return db
    db.close()
    return None


def _rebuilt(store: Store) -> sqlite3.Connection:
    from tesserae_core.compile.compiler import compile_in_memory, compile_project

    if not store.archive.is_dir():
        return database.in_memory(schema.SCHEMA)
    if database.is_writable(store.index if store.folder.exists() else store.folder) and not store.foreign:
        if _first_import_is_under_way(store):
            return database.in_memory(schema.SCHEMA)
        compile_project(store)
        if db := _ours(store):
            return db
    return compile_in_memory(store)


def _first_import_is_under_way(store: Store) -> bool:
    """A store that was compiled before is not empty, so its reader waits for the rebuild instead."""
    from tesserae_core.store.gate import is_busy, is_held

    return store.folder.is_dir() and not store.graph.exists() and not is_held(store) and is_busy(store)
