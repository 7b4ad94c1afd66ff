"""The one real deletion: a session or a leaked string leaves every file of the store.

The salted hash is stored first, and all that follows works from the hash, so a purge that was killed
can be finished without the string having been written anywhere.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from tesserae_core.compile.compiler import compile_project
from tesserae_core.compile.model import id_of, name_of
from tesserae_core.compile.opening import open_index
from tesserae_core.distill.rewrite import rewrite
from tesserae_core.errors import InputError
from tesserae_core.events import Notice, Progress, Report, ignore
from tesserae_core.limits import EDIT_CHARS
from tesserae_core.ops.harness import reseed_purpose
from tesserae_core.ops.share import visible_to_git
from tesserae_core.recall.brief import update_file
from tesserae_core.store import atomic, database, documents, journals, spared
from tesserae_core.store.edits import edits_path, read_edits, write_edits
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import DISTILLED, Store
from tesserae_core.store.sidecar import open_sidecar
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.model import Session
from tesserae_core.transcripts.purged import MARK, Purged
from tesserae_core.words import one_line

_SHORTEST = 4


class Purge(Struct):
    sessions: list[str]
    """The node ids of the sessions that go, or that hold the string."""
    titles: list[str]
    warnings: list[str] = []


class _Journal(journals.Journal):
    sessions: list[str]
    holders: list[str]
    """The sessions that hold the string."""
    agents: list[str] = msgspec.field(default_factory=list)
    """Those whose sessions go."""


def plan(store: Store, session: str | None, text: str | None) -> Purge:
    _check(store, session, text)
    if text:
        return Purge(_holding(store, text), [])
    ids = _family(store, session or "")
    with open_index(store) as index:
        return Purge(ids, [info.title for id_ in ids if (info := index.session(id_))])


def purge(store: Store, session: str | None, text: str | None, report: Report = ignore) -> Purge:
    _check(store, session, text)
    if session is not None:
        _family(store, session)  # an unknown id is refused without waiting for the gate
    with gate(store, report):
        with open_sidecar(store):
            pass  # one that is too new or damaged must stop the purge before it begins
        compile_project(store, report)
        done, purged = plan(store, session, text), Purged.load(store)
        if text:
            purged.add_text(text)
        else:
            for gone in filter(
                None, (archive.load(archive.folder(store), name_of(id_)) for id_ in done.sessions)
            ):
                purged.add_session(gone.harness, gone.key, gone.turns)
        purged.save(store)
        lists = ([], done.sessions) if text else (done.sessions, [])
        with open_index(store) as index:
            agents = sorted({info.agent for id_ in lists[0] if (info := index.session(id_))})
        documents.write(store.purging, _Journal(documents.VERSION, store.seal, *lists, agents))
        done.warnings = finish(store, report)
    if visible_to_git(store):
        done.warnings.append(
            "Distilled files are shared through git. Its history and your teammates' clones may hold a copy."
        )
    done.warnings.append(
        "The harness's own transcript is untouched." + (" Revoke a leaked secret." if text else "")
    )
    return done


def finish(store: Store, report: Report = ignore) -> list[str]:
    """Returns a warning for each file that is not ours to change and holds a purged string."""
    with gate(store, report):
        journal = journals.read(store, store.purging, _Journal, "purge")
        if journal is None:
            return []
        purged = Purged.load(store)
        _clear_archive(store, purged, journal, report)
        if spared.exists(edits_path(store)):
            edits = read_edits(store)
            write_edits(
                store, [msgspec.structs.replace(edit, text=purged.scrub(edit.text)) for edit in edits]
            )
        database.discard_derived(store)
        compile_project(store, report)
        rewrite(store, report, purged=journal.sessions)
        for leaked in sorted({found for path in _summaries(store) for found in _leaks(path, purged)}):
            rewrite(store, report, leaked=leaked)
        update_file(store)
        for agent in journal.agents:
            reseed_purpose(store, agent)
        _clear_other_files(store, purged)
        _clear_copies(store, report)
        database.discard_derived(store, but=store.index)  # a reader may have indexed the old notes meanwhile
        store.purging.unlink()
        return [
            f"{path} still holds it: only its owner can purge it."
            for path in _summaries(store)
            if _leaks(path, purged)
        ]


def _check(store: Store, session: str | None, text: str | None) -> None:
    store.refuse_unsafe()
    if (session is None) == (text is None):
        raise InputError("Give either a session or a string to purge.")
    if text is not None and (not _SHORTEST <= len(text) <= EDIT_CHARS or text in MARK or text.isspace()):
        raise InputError(f"A string to purge must have {_SHORTEST} to {EDIT_CHARS:,} characters of its own.")


def _family(store: Store, typed: str) -> list[str]:
    """The session that the id names, and the sub-agents beneath it."""
    with open_index(store) as index:
        rows = index.db.execute("SELECT id, key, parent FROM sessions ORDER BY id").fetchall()
    found = [id_ for id_, key, _ in rows if typed in (key, id_)] or [
        id_
        for id_, key, _ in rows
        if typed and (name_of(id_).startswith(name_of(typed)) or (key.startswith(typed) and "/" not in key))
    ]
    if len(found) != 1:
        how = (
            "fits several sessions. Give more of it"
            if found
            else "is no session here. `tesserae query --json` shows ids"
        )
        raise InputError(f'"{one_line(typed, 100)}" {how}.')
    for id_ in found:
        found += [child for child, _, parent in rows if parent == id_ and child not in found]
    return found


def _holding(store: Store, text: str) -> list[str]:
    folder, encoded = archive.folder(store), msgspec.json.encode(text.encode(errors="replace").decode())[1:-1]
    return [
        id_of(name)
        for name in sorted(archive.stamps(folder))
        if encoded in archive.path_of(folder, name).read_bytes()
    ]


def _clear_archive(store: Store, purged: Purged, journal: _Journal, report: Report) -> None:
    """A holder is written again even if its turns are clean, since an earlier version of one lies in it."""
    folder, holders = archive.folder(store), set(map(name_of, journal.holders))
    names = sorted(name for name in archive.stamps(folder) if journal.sessions or name in holders)
    for done, name in enumerate(names, 1):
        archive.repair(folder, name)  # a file that has lost its header still holds its turns
        session = archive.load(folder, name)
        if session is None or purged.has_session(session.harness, session.key):
            archive.path_of(folder, name).unlink()
        elif name in holders or any(purged.has_turn(turn) for turn in session.turns):
            archive.rewrite(folder, name, _scrubbed(session, purged))
        report(Progress("purge", done, len(names)))


def _clear_copies(store: Store, report: Report) -> None:
    """What was set aside as damaged, or left half written, cannot be searched with any certainty."""
    for path in sorted([*store.folder.rglob("*.damaged-*"), *store.archive.rglob("*.damaged-*")]):
        path.unlink()
        report(Notice(f"{path}, a damaged file that was set aside, is deleted too.", "warning"))
    for path in archive.folder(store).glob(".*.tmp"):
        path.unlink()


def _scrubbed(session: Session, purged: Purged) -> Session:
    turns = [turn for turn in session.turns if not purged.has_turn(turn)]
    for turn in turns:
        turn.text = purged.scrub(turn.text)
    facts = {name: purged.scrub(value) for name, value in session.facts.items()}
    return Session(session.harness, session.key, facts, turns)


def _summaries(store: Store) -> list[Path]:
    """Where a model's words, which are not made again from L0, may lie."""
    return sorted([*store.agents.glob(f"*/{DISTILLED}"), *store.cache.glob("*.json")])


def _leaks(path: Path, purged: Purged) -> set[str]:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        if purged.texts:
            return purged.found_in("\0".join(_strings(msgspec.json.decode(path.read_bytes()))))
    return set()


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _clear_other_files(store: Store, purged: Purged) -> None:
    """Guidance, purposes, topics, logs and the sidecar."""
    for path in store.folder.rglob("*"):
        if path.suffix in (".md", ".log", ".jsonl") and path.is_file():
            text = path.read_bytes().decode(errors="surrogateescape")
            atomic.write(path, purged.scrub(text).encode(errors="surrogateescape"))
    if store.sidecar.exists():
        with open_sidecar(store, write=True) as sidecar:
            sidecar.scrub(purged.scrub)
