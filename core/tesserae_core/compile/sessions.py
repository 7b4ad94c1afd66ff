"""Bringing the index's sessions level with the archive. A shared turn goes to the earliest session."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from tesserae_core import ids
from tesserae_core.compile.model import id_of, name_of
from tesserae_core.compile.rows import Rows
from tesserae_core.compile.session import Job, Shared, compile_session
from tesserae_core.compile.turns import standing
from tesserae_core.events import Progress, Report
from tesserae_core.org.roles import Assigner, Origin
from tesserae_core.parallel import spread
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.archive import Stamp
from tesserae_core.transcripts.model import Session, Turn

_PARALLEL_BYTES = 300_000
_ORIGIN = ", ".join(Origin._fields)


def register(db: sqlite3.Connection, folder: Path, changed: Mapping[str, Stamp]) -> set[str]:
    """Note the changed sessions and the turns they hold. Returns all that share a turn with one."""
    sharing: set[str] = set()
    for name, stamp in sorted(changed.items()):
        session = archive.load(folder, name) or Session("", "", {}, [])
        no = _upsert(db, name, stamp, session)
        numbers = {turn.id: ids.number(turn.id) for turn in session.turns}
        holders = db.execute(
            "SELECT id FROM sessions "
            f"WHERE no IN (SELECT session FROM claims WHERE turn {IN_LIST}) AND no != ?",
            (listed(numbers.values()), no),
        ).fetchall()
        if holders:
            sharing.update([name], (name_of(holder) for (holder,) in holders))
        said = _said(session.turns)
        db.executemany(
            "INSERT OR REPLACE INTO claims VALUES (?, ?, ?)",
            [(numbers.pop(turn.id), no, said[turn.id]) for turn in standing(session.turns)],
        )
        db.executemany(
            "DELETE FROM claims WHERE turn = ? AND session = ?", [(n, no) for n in numbers.values()]
        )
    return sharing


def assign(rows: Rows, assigner: Assigner) -> None:
    """Give every session to its agent, as the registry now has it."""
    keys: dict[Origin, str] = {}
    for no, agent, *fields in rows.db.execute(f"SELECT no, agent, {_ORIGIN} FROM sessions").fetchall():
        origin = Origin(*fields)
        if origin not in keys:
            keys[origin] = assigner.key_for(origin)
        if keys[origin] != agent:
            rows.db.execute("UPDATE sessions SET agent = ? WHERE no = ?", (keys[origin], no))
            rows.db.execute("UPDATE docs SET agent = ? WHERE session = ?", (keys[origin], no))
            rows.sessions.add(no)


def compile_sessions(rows: Rows, folder: Path, names: set[str], sharing: set[str], report: Report) -> None:
    db = rows.db
    query = "SELECT no, agent, size FROM sessions WHERE id = ?"
    found = {name: db.execute(query, (id_of(name),)).fetchone() for name in sorted(names | sharing)}
    jobs = [
        Job(folder, name, _shared(db, folder, name) if name in sharing else Shared(), rows.digests(no))
        for name, (no, _, _) in found.items()
    ]
    new_bytes = sum(found[job.name][2] for job in jobs if not job.digests)
    results = spread(compile_session, jobs, worthwhile=new_bytes > _PARALLEL_BYTES)
    for done, (job, compiled) in enumerate(zip(jobs, results, strict=True), 1):
        no, agent, _ = found[job.name]
        replaced = {episode.no for episode in compiled.changed}
        for episode_no in job.digests:
            if episode_no in replaced or episode_no >= compiled.episodes:
                rows.delete(no, episode_no)
        for episode in compiled.changed:
            rows.insert(no, agent, episode)
        db.execute(
            "UPDATE sessions SET named = ?, started = ?, ended = ?, turns = ? WHERE no = ?",
            (compiled.title, compiled.started, compiled.ended, compiled.turns, no),
        )
        rows.sessions.add(no)
        report(Progress("compile", done, len(jobs)))


def _upsert(db: sqlite3.Connection, name: str, stamp: Stamp, session: Session) -> int:
    facts = session.facts
    parent = facts.get("parent")
    values = {
        **stamp._asdict(),
        "first_at": session.turns[0].at if session.turns else 0,
        "harness": session.harness,
        "key": session.key,
        "native": facts.get("native", session.key),
        "parent": id_of(archive.session_name(session.harness, parent)) if parent else None,
        **{name: facts.get(name, "") for name in ("account", "subagent", "cwd", "folder", "command")},
    }
    columns, marks = ", ".join(values), ", ".join("?" * len(values))
    statement = (
        f"INSERT INTO sessions(id, {columns}) VALUES (?, {marks}) "
        f"ON CONFLICT DO UPDATE SET ({columns}) = ({marks}) RETURNING no"
    )
    return int(db.execute(statement, (id_of(name), *values.values(), *values.values())).fetchall()[0][0])


def _shared(db: sqlite3.Connection, folder: Path, name: str) -> Shared:
    session = archive.load(folder, name)
    said = _said(session.turns if session else [])
    numbers = {ids.number(id_): id_ for id_ in said}
    query = f"""
        SELECT DISTINCT turn, said FROM claims JOIN sessions ON no = session WHERE turn {IN_LIST}
        AND (first_at, key, harness) < (SELECT first_at, key, harness FROM sessions WHERE id = ?)
    """
    earlier = [(numbers[turn], what) for turn, what in db.execute(query, (listed(numbers), id_of(name)))]
    copies = frozenset(id_ for id_, what in earlier if said[id_] == what)
    return Shared(copies, {id_: f"{id_} {said[id_]}" for id_, _ in earlier if id_ not in copies})


def _said(turns: list[Turn]) -> dict[str, int]:
    """What tells a copy from another turn with its id. A result is a copy only if its call is."""
    texts = {turn.id: turn.text for turn in turns}
    return {turn.id: crc32(f"{turn.text}\0{texts.get(turn.ref, '')}".encode()) for turn in turns}
