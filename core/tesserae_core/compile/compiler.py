"""Compile: from the archive and the registry to the index and `graph.json`, at the cost of what changed."""

import sqlite3
from contextlib import closing

import msgspec

from tesserae_core import ids
from tesserae_core.compile import schema
from tesserae_core.compile.model import name_of
from tesserae_core.events import Report, ignore
from tesserae_core.org import shared
from tesserae_core.org.registry import Registry, read_registry
from tesserae_core.org.roles import Assigner
from tesserae_core.store import atomic, database
from tesserae_core.store.edits import Edit, read_edits
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.archive import Stamp
from tesserae_core.version import __version__

_TABLES = ("meta", "sessions", "claims", "episodes", "docs", "supersedes", "files", "lines", "agents")


def is_compiled(store: Store) -> bool:
    """Whether a compile would change nothing. Writes nothing and waits for no one."""
    inputs = _Inputs(store)
    db = database.peek(store.index, schema.VERSION)
    if db is None:
        return False
    with closing(db):
        return schema.get(db, "inputs") == inputs.digest and schema.get(db, "graph") == _graph_stamp(store)


def compile_project(store: Store, report: Report = ignore) -> bool:
    """Says whether L0 took anything in. Readers see all of a compile or none of it."""
    with gate(store, report), closing(_open(store)) as db:
        shared.restore(store)
        inputs = _Inputs(store)
        if behind := schema.get(db, "inputs") != inputs.digest:
            _update(db, store, inputs, report)
        if schema.get(db, "graph") != _graph_stamp(store):
            from tesserae_core.compile import l0

            atomic.write(store.graph, l0.pieces(db, inputs.registry))
            schema.put(db, "graph", _graph_stamp(store))
    return behind


def compile_in_memory(store: Store) -> sqlite3.Connection:
    """An index for a store that has none and cannot be written."""
    db = database.in_memory(schema.SCHEMA)
    _update(db, store, _Inputs(store), ignore)
    return db


def _open(store: Store) -> sqlite3.Connection:
    """Nothing is kept of an index that is another archive's or came with a clone, not even its tables."""
    if db := database.peek(store.index, schema.VERSION):
        with closing(db):
            if schema.get(db, "archive") != store.seal:
                database.discard(store.index)
    return database.open_derived(store.index, schema.SCHEMA, schema.VERSION)


class _Inputs:
    def __init__(self, store: Store) -> None:
        self.registry: Registry = read_registry(store)
        self.edits: list[Edit] = read_edits(store)
        self.stamps: dict[str, Stamp] = archive.stamps(archive.folder(store))
        whole = (__version__, store.seal, self.registry, self.edits, sorted(self.stamps.items()))
        self.digest = ids.digest(msgspec.json.encode(whole).decode())


def _update(db: sqlite3.Connection, store: Store, inputs: _Inputs, report: Report) -> None:
    from tesserae_core.compile import l0, sessions, verdicts
    from tesserae_core.compile.rows import Rows

    folder, assigner = archive.folder(store), Assigner(inputs.registry)
    db.execute("PRAGMA cache_size=-32000")
    with database.transaction(db):
        known = _known_sessions(db, inputs)
        changed = {name: stamp for name, stamp in inputs.stamps.items() if known.get(name) != stamp}
        rows = Rows(db)
        sharing = sessions.register(db, folder, changed)
        sessions.assign(rows, assigner)
        sessions.compile_sessions(rows, folder, set(changed), sharing, report)
        verdicts.add_memos(rows, inputs.edits, assigner)
        verdicts.weigh_recurrence(rows)
        edits = verdicts.anchored(db, inputs.edits)
        verdicts.link_changes(rows, edits)
        verdicts.mark(rows, edits)
        l0.render_sessions(db, rows.sessions)
        l0.total_agents(db)
        marks = {"archive": store.seal, "release": __version__, "inputs": inputs.digest, "graph": "stale"}
        for key, value in marks.items():
            schema.put(db, key, value)


def _known_sessions(db: sqlite3.Connection, inputs: _Inputs) -> dict[str, Stamp]:
    """Archive files only grow. If one has not, or another release's rules made the index, it starts over."""
    known = {
        name_of(id_): Stamp(*stamp) for id_, *stamp in db.execute("SELECT id, size, mtime_ns FROM sessions")
    }
    grown = (
        name in inputs.stamps and inputs.stamps[name].size >= stamp.size for name, stamp in known.items()
    )
    if all(grown) and schema.get(db, "release") == __version__:
        return known
    for table in _TABLES:
        db.execute(f"DELETE FROM {table}")
    db.execute("INSERT INTO search(search) VALUES ('delete-all')")
    return {}


def _graph_stamp(store: Store) -> str:
    try:
        stat = store.graph.stat()
    except FileNotFoundError:
        return "missing"
    return f"{stat.st_size} {stat.st_mtime_ns}"
