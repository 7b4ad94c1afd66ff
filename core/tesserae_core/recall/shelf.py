"""The distilled files, indexed for search. Git brings them too, so each read levels the index itself."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from tesserae_core.recall import tuning
from tesserae_core.store import database
from tesserae_core.store.paths import DISTILLED, MEMBERS, Store, folder_name
from tesserae_core.words import terms

VERSION = 1
SCHEMA = """
-- `through` is NULL for a file that is damaged. `mixed` marks one that carries other agents' notes.
CREATE TABLE files(key TEXT PRIMARY KEY, stamp TEXT, through INTEGER, mixed INTEGER) WITHOUT ROWID;
CREATE TABLE nodes(
    no INTEGER PRIMARY KEY, file TEXT, id TEXT, type TEXT, kind TEXT, agent TEXT, title TEXT, text TEXT,
    at INTEGER, quality TEXT, members INTEGER
);
CREATE INDEX nodes_file ON nodes(file);
CREATE INDEX nodes_id ON nodes(id);

-- A note's members, best first. `state` is 'quoted', 'absorbed' or 'demoted'.
CREATE TABLE refs(
    note INTEGER, place INTEGER, member TEXT, content_hash TEXT, state TEXT, PRIMARY KEY (note, place)
) WITHOUT ROWID;
CREATE INDEX refs_member ON refs(member);

CREATE VIRTUAL TABLE search USING fts5(terms, columnsize=0, tokenize='ascii');
CREATE VIRTUAL TABLE occurrences USING fts5vocab(search, instance);
"""
_INSERT = "INSERT INTO nodes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


@contextmanager
def open_shelf(store: Store, keys: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """One unchanging view of these agents' files. It may hold others' too."""
    stamps = {key: _stamp(store, key) for key in keys}
    db = _on_disk(store, stamps) if any(stamps.values()) else None
    if db is None:
        db = database.in_memory(SCHEMA)
        _level(db, store, stamps)
    with closing(db):
        yield db


def _on_disk(store: Store, stamps: dict[str, str]) -> sqlite3.Connection | None:
    """None where the index is behind, and either read-only or being written by another reader."""
    path = store.folder / "notes.db"
    writable = database.is_writable(path) and not store.foreign
    db = database.peek(path, VERSION)
    if db is None:
        if not writable:
            return None
        store.create()
        db = database.open_derived(path, SCHEMA, VERSION)
    db.execute(f"PRAGMA busy_timeout={tuning.PATIENCE_MS}")
    try:
        for attempt in range(2):
            db.execute("BEGIN")
            if not _behind(db, stamps):
                return db
            db.execute("COMMIT")
            if writable and not attempt:
                db.execute("PRAGMA secure_delete=ON")
                _level(db, store, stamps)
    except BaseException as error:
        db.close()
        if not isinstance(error, sqlite3.OperationalError) or database.is_damage(error):
            raise
    db.close()
    return None


def _stamp(store: Store, key: str) -> str:
    found = ""
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in (DISTILLED, MEMBERS):
            status = os.stat(os.path.join(store.agents, folder_name(key), name))
            found += f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns};"
    return found


def _behind(db: sqlite3.Connection, stamps: dict[str, str]) -> list[str]:
    known = dict(db.execute("SELECT key, stamp FROM files"))
    return [key for key, stamp in stamps.items() if known.get(key, "") != stamp]


def _level(db: sqlite3.Connection, store: Store, stamps: dict[str, str]) -> None:
    with database.transaction(db):
        behind = _behind(db, stamps)
        gone = [key for (key,) in db.execute("SELECT key FROM files") if not _stamp(store, key)]
        for key in {*behind, *gone}:
            db.execute("DELETE FROM refs WHERE note IN (SELECT no FROM nodes WHERE file = ?)", (key,))
            db.execute("DELETE FROM search WHERE rowid IN (SELECT no FROM nodes WHERE file = ?)", (key,))
            db.execute("DELETE FROM nodes WHERE file = ?", (key,))
            db.execute("DELETE FROM files WHERE key = ?", (key,))
        for key in behind:
            if stamps[key]:
                db.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (key, stamps[key], *_add(db, store, key)))


def _add(db: sqlite3.Connection, store: Store, key: str) -> tuple[int | None, bool]:
    """Index one file. Returns its `distilled_through`, and whether it carries other agents' notes."""
    from tesserae_core.compile.model import NODE_TYPES
    from tesserae_core.distill.files import read_distilled, read_members
    from tesserae_core.distill.model import NOTE, PROFILE, Members

    def insert(
        id_: str, type_: str, kind: str, agent: str, title: str, text: str, *rest: object
    ) -> int | None:
        no = db.execute(_INSERT, (key, id_, type_, kind, agent, title, text, *rest)).lastrowid
        db.execute("INSERT INTO search(rowid, terms) VALUES (?, ?)", (no, " ".join(terms(f"{title} {text}"))))
        return no

    file = read_distilled(store, key)
    if file is None:
        return None, False
    members, profile = read_members(store, key), file.profile
    kinds = {type_: kind for kind, type_ in NODE_TYPES.items()}
    insert(profile.id, PROFILE, "profile", key, profile.title, profile.text, file.distilled_through, None, 0)
    for kept in file.findings:
        kind = kinds.get(kept.type, "")
        insert(kept.id, kept.type, kind, kept.agent, kept.title, kept.text, kept.first_seen_at, None, 0)
    for note in file.notes:
        rest = note.first_seen_at, note.quality, note.member_count
        no = insert(note.id, NOTE, note.kind, note.agent, note.title, note.body, *rest)
        lists = members.get(note.id) or Members.named_by(note)
        states = dict.fromkeys(lists.demoted, "demoted") | dict.fromkeys(lists.absorbed, "absorbed")
        db.executemany(
            "INSERT INTO refs VALUES (?, ?, ?, ?, ?)",
            (
                (no, place, ref.node_id, ref.content_hash, states.get(ref, "quoted"))
                for place, ref in enumerate(lists.members)
            ),
        )
    authors = {note.agent for note in file.notes} | {kept.agent for kept in file.findings}
    return file.distilled_through, bool(authors - {key})
