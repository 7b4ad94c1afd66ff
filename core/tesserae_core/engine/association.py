"""Association: links between notes that are about the same thing. Edges, never merges."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing

from msgspec import Struct

from tesserae_core.compile.opening import chart_of
from tesserae_core.distill.files import read_distilled, read_members
from tesserae_core.distill.model import Note
from tesserae_core.engine import tuning
from tesserae_core.engine.space import Point, Space, link_between
from tesserae_core.events import Report, ignore
from tesserae_core.ids import number
from tesserae_core.providers.embeddings import Embedder
from tesserae_core.store import database
from tesserae_core.store.gate import gate
from tesserae_core.store.overlay import Link, open_overlay
from tesserae_core.store.paths import Store

NO_EMBEDDER = "no embedding model is set up, so nothing was linked. Run: tesserae embeddings setup"

_VERSION = 1
_SCHEMA = """
CREATE TABLE compared(note TEXT PRIMARY KEY, key INTEGER, anchors TEXT) WITHOUT ROWID;
CREATE TABLE vectors(key INTEGER PRIMARY KEY, vector BLOB);
"""


class Association(Struct):
    added: int = 0
    edges: list[Link] = []
    """Every link between notes that stand in a file, closest first."""
    notes: int = 0
    embedded: int = 0
    skipped: str | None = None


def associate(store: Store, embedder: Embedder | None, report: Report = ignore) -> Association:
    """Compare each note that is new since the last run with all the others."""
    if embedder is None:
        return Association(skipped=NO_EMBEDDER)
    if not store.agents.is_dir():
        return Association(skipped="there are no notes yet. Run: tesserae distill")
    with gate(store, report), closing(_open(store)) as db:
        if not store.overlay.exists():
            db.execute("DELETE FROM compared")
        notes = {note.id: note for note in _notes(store, embedder.name)}
        compared = dict(db.execute("SELECT note, key FROM compared"))
        new = [note for note in notes.values() if compared.get(note.id) != note.key]
        result = Association(notes=len(notes))
        with open_overlay(store, write=True) as overlay:
            if new or len(compared) != len(notes):
                links, heirs = overlay.links(), _heirs(db, notes)
                space = Space(db, notes, embedder, report)
                moved, followed = _carried(links, heirs)
                known = {*map(_pair, links), *followed}
                found = {_pair(link): link for link in space.neighbours(new) if _pair(link) not in known}
                overlay.change([*followed.values(), *found.values()], moved)
                _remember(db, new, compared.keys() - notes.keys(), space.keys)
                result.added, result.embedded = len(found), space.embedded
            result.edges = [one for one in overlay.links() if one.source in notes and one.target in notes]
        return result


def follow(store: Store) -> None:
    """After notes were rewritten, move each link to the note that took its end's members.

    It embeds nothing.
    """
    with gate(store), closing(_open(store)) as db, open_overlay(store, write=True) as overlay:
        notes = {note.id: note for note in _notes(store, "")}
        if heirs := _heirs(db, notes):
            moved, followed = _carried(overlay.links(), heirs)
            overlay.change(followed.values(), moved)
            # Their keys name no model, so the next association compares them afresh.
            keys = {key for (key,) in db.execute("SELECT key FROM vectors")}
            _remember(db, [notes[heir] for heir in sorted(set(heirs.values()))], set(heirs), keys)


def own_notes(store: Store) -> dict[str, list[Note]]:
    """What each agent itself learned: no manager's copies, and no notes about a file or about other notes."""
    keys = chart_of(store).keys
    return {
        key: [
            one for one in file.notes if one.agent == key and one.is_knowledge and one.kind != "arbitration"
        ]
        for key in keys
        if (file := read_distilled(store, key))
    }


def _notes(store: Store, model: str) -> Iterator[Point]:
    for key, notes in own_notes(store).items():
        members = read_members(store, key)
        for note in notes:
            refs = members[note.id].members if note.id in members else note.member_refs
            text = f"{note.title}\n{note.body}"[: tuning.NOTE_CHARS]
            yield Point(note.id, key, text, number(model, text), [ref.node_id for ref in refs])


def _heirs(db: sqlite3.Connection, notes: Mapping[str, Point]) -> dict[str, str]:
    """For each note that has gone, the one that now holds most of its members."""
    holders = {member: note.id for note in notes.values() for member in note.members}
    heirs = {}
    for old, anchors in db.execute("SELECT note, anchors FROM compared"):
        if old not in notes and (votes := Counter(holders[one] for one in anchors.split() if one in holders)):
            heirs[old] = votes.most_common(1)[0][0]
    return heirs


def _carried(links: list[Link], heirs: Mapping[str, str]) -> tuple[list[Link], dict[tuple[str, str], Link]]:
    """The links whose notes have heirs, and what they become.

    One whose ends have become one note is dropped.
    """
    moved = [link for link in links if link.source in heirs or link.target in heirs]
    followed = {}
    for old in moved:
        source, target = (heirs.get(end, end) for end in _pair(old))
        if source != target:
            link = link_between((source, old.source_agent), (target, old.target_agent), old.score)
            followed[_pair(link)] = link
    return moved, followed


def _open(store: Store) -> sqlite3.Connection:
    db = database.open_derived(store.folder / "association.db", _SCHEMA, _VERSION)
    db.execute("PRAGMA secure_delete=ON")
    return db


def _remember(db: sqlite3.Connection, new: list[Point], gone: set[str], keys: set[int]) -> None:
    with database.transaction(db):
        db.executemany("DELETE FROM compared WHERE note = ?", [(note,) for note in gone])
        rows = [(note.id, note.key, " ".join(note.members[: tuning.ANCHORS])) for note in new]
        db.executemany("INSERT OR REPLACE INTO compared VALUES (?, ?, ?)", rows)
        stale = [row for row in db.execute("SELECT key FROM vectors") if row[0] not in keys]
        db.executemany("DELETE FROM vectors WHERE key = ?", stale)


def _pair(link: Link) -> tuple[str, str]:
    return link.source, link.target
