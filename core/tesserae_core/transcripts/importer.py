"""Import: what is new in the harnesses' files goes, redacted, into the archive.

The archive is written first and the cursors after, so a kill costs only some reading again.
"""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from tesserae_core.errors import InputError
from tesserae_core.events import Notice, Progress, Report
from tesserae_core.ids import digest
from tesserae_core.store import archives, database, user
from tesserae_core.store.paths import Store
from tesserae_core.transcripts import archive, cursors
from tesserae_core.transcripts.archive import Stamp
from tesserae_core.transcripts.discovery import READERS, Home, homes
from tesserae_core.transcripts.readers.base import Cursor
from tesserae_core.transcripts.scope import ProjectScope

_PARALLEL_BYTES = 8_000_000
_SECONDS_BETWEEN_SAVES = 1.0


class _News(NamedTuple):
    home: Home
    source: str
    stamp: str
    size: int


def has_transcripts(store: Store, also_cwd: Sequence[str] = ()) -> bool:
    """Whether any session began in the project. Writes nothing."""
    return _any_session(_scope(store, _spellings(also_cwd)))


def has_news(store: Store) -> bool:
    """Whether an import would have anything to look at. Writes nothing and waits for no one."""
    db = database.peek(cursors.path_of(store), cursors.VERSION)
    if db is None:
        return True
    with closing(db):
        moved = _signature(_scope(store)) != _saved_signature(db)
        return moved or bool(_disturbed(db, store)) or any(_news(db))


def drop_folders(store: Store, also_cwd: Sequence[str]) -> None:
    """Stop reading from remembered folders. What was imported from them stays. Hold the gate."""
    card, dropped = archives.read_card(store.archive), _spellings(also_cwd)
    if unknown := [folder for folder in dropped if folder not in card.also_cwd]:
        raise InputError(f"{unknown[0]} is not a remembered --also-cwd folder. See: tesserae doctor")
    card.also_cwd = [folder for folder in card.also_cwd if folder not in dropped]
    archives.write_card(store.archive, card)


def skipped_records(store: Store) -> int:
    db = database.peek(cursors.path_of(store), cursors.VERSION)
    if db is None:
        return 0
    with closing(db):
        return int(db.execute("SELECT total(skipped) FROM sources").fetchone()[0])


def import_transcripts(store: Store, report: Report, also_cwd: Sequence[str] = ()) -> None:
    """Hold the gate."""
    card, added = archives.read_card(store.archive), _spellings(also_cwd)
    if new := sorted(set(added) - set(card.also_cwd)):
        for folder in new:
            if not _any_session(ProjectScope(Path(folder), [], user.cache_folder() / "llm")):
                advice = f"If that is a slip: tesserae refresh --drop-cwd {folder}"
                report(Notice(f"No session was recorded in {folder}. {advice}", "warning"))
        card.also_cwd = sorted({*card.also_cwd, *added})
        archives.write_card(store.archive, card)
    scope = _scope(store)
    with closing(database.open_derived(cursors.path_of(store), cursors.SCHEMA, cursors.VERSION)) as db:
        with database.transaction(db):
            if _heal(db, store, report):
                db.execute("DELETE FROM sources")
            elif _saved_signature(db) != _signature(scope):
                _reconsider(db, scope)
            db.execute("INSERT OR REPLACE INTO meta VALUES ('scope', ?)", (_signature(scope),))
        if news := sorted(_news(db), key=lambda one: one.source):
            _import(db, store, scope, news, report)


def _any_session(scope: ProjectScope) -> bool:
    for home in homes():
        reader = READERS[home.harness]
        for source in reader.sources(home.path):
            with suppress(OSError):
                folders = reader.working_directories(source)
                if any(map(scope.relative, folders)):
                    return True
                if not folders and reader.read(source, Cursor(), scope).sessions:
                    return True
    return False


def _import(
    db: sqlite3.Connection, store: Store, scope: ProjectScope, news: list[_News], report: Report
) -> None:
    from tesserae_core.parallel import spread
    from tesserae_core.transcripts.intake import Job, take_in
    from tesserae_core.transcripts.purged import Purged

    folder, purged = archive.folder(store), Purged.load(store)
    jobs = [Job(one.home, one.source, cursors.load(db, one.source), scope, purged) for one in news]
    unread = sum(one.size - (job.place.size if job.place else 0) for one, job in zip(news, jobs, strict=True))
    results = zip(news, spread(take_in, jobs, worthwhile=unread > _PARALLEL_BYTES), strict=True)
    done = 0
    while done < len(news):
        with database.transaction(db):
            deadline = time.monotonic() + _SECONDS_BETWEEN_SAVES
            for one, intake in results:
                for key, records in intake.sessions.items():
                    if archive.append(folder, one.home.harness, key, records):
                        _note_file(db, folder, archive.session_name(one.home.harness, key))
                if error := intake.place and intake.place.error:
                    report(Notice(f"{one.source} could not be read: {error}.", "warning"))
                cursors.save(db, one.source, "try again" if error else one.stamp, intake.place)
                done += 1
                report(Progress("import", done, len(news)))
                if time.monotonic() > deadline:
                    break


def _news(db: sqlite3.Connection) -> Iterator[_News]:
    known: dict[int, str | None] = dict(db.execute("SELECT key, stamp FROM sources"))
    for home in homes():
        reader = READERS[home.harness]
        for source in reader.sources(home.path):
            if (before := known.get(cursors.key_of(source), "")) is not None:
                stats = [_stat(path) for path in (source, *reader.companions(source))]
                if (stamp := str(stats)) != before:
                    yield _News(home, source, stamp, stats[0][0])


def _stat(path: str) -> tuple[int, int, int]:
    try:
        stat = os.stat(path)
    except OSError:
        return 0, 0, 0
    return (stat.st_size, stat.st_mtime_ns, stat.st_mode) if stat.st_size else (0, 0, 0)


def _disturbed(db: sqlite3.Connection, store: Store) -> dict[str, bool]:
    """The archive files that are not as they were left, and whether each has lost bytes."""
    now, gone = archive.stamps(archive.folder(store)), Stamp(-1, 0)
    return {
        name: now.get(name, gone).size < size
        for name, size, mtime in db.execute("SELECT * FROM files")
        if now.get(name) != (size, mtime)
    } | dict.fromkeys(now.keys() - {name for (name,) in db.execute("SELECT name FROM files")}, False)


def _heal(db: sqlite3.Connection, store: Store, report: Report) -> bool:
    """Name each archive file that was harmed, and say whether the transcripts should be read again."""
    folder, harmed = archive.folder(store), False
    for name, shrunk in _disturbed(db, store).items():
        path = archive.path_of(folder, name)
        if aside := archive.repair(folder, name):
            report(
                Notice(
                    f"{path} was damaged. It is set aside as {aside.name}; its readable lines are kept.",
                    "warning",
                )
            )
        elif shrunk:
            report(
                Notice(
                    f"{path} is gone or was cut short. What the transcripts still hold is restored.",
                    "warning",
                )
            )
        harmed |= shrunk or aside is not None
        _note_file(db, folder, name)
    return harmed


def _note_file(db: sqlite3.Connection, folder: Path, name: str) -> None:
    try:
        stat = archive.path_of(folder, name).stat()
        db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (name, stat.st_size, stat.st_mtime_ns))
    except FileNotFoundError:
        db.execute("DELETE FROM files WHERE name = ?", (name,))


def _reconsider(db: sqlite3.Connection, scope: ProjectScope) -> None:
    """A new folder may hold sessions that were turned away. Worktrees come often, and hold none yet."""
    before = (_saved_signature(db) or "").split()
    added = [folder for folder in scope.folders() if digest(folder)[:16] not in before]
    if any(not os.path.isfile(f"{folder}/.git") for folder in added):
        db.execute("DELETE FROM sources")
    elif added:
        db.execute("DELETE FROM sources WHERE stamp IS NULL")


def _scope(store: Store, also_cwd: Sequence[str] = ()) -> ProjectScope:
    remembered = archives.read_card(store.archive).also_cwd
    return ProjectScope(store.root, [*remembered, *also_cwd], user.cache_folder() / "llm")


def _signature(scope: ProjectScope) -> str:
    return " ".join(digest(folder)[:16] for folder in scope.folders())


def _saved_signature(db: sqlite3.Connection) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = 'scope'").fetchone()
    return row[0] if row else None


def _spellings(also_cwd: Sequence[str]) -> list[str]:
    """A harness records an absolute path, so one typed as relative is taken from here."""
    folders = [os.path.abspath(os.path.expanduser(path)) for path in also_cwd]
    for folder in folders:
        if Path.home().is_relative_to(folder):
            raise InputError(
                f"--also-cwd {folder} would take in every project. Name the project's old folder."
            )
    return folders
