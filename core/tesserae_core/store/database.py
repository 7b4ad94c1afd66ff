"""SQLite files in WAL mode, so that readers never wait and never see half a write."""

import os
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from tesserae_core.errors import StoreError
from tesserae_core.store import atomic, documents
from tesserae_core.store.atomic import is_writable as is_writable
from tesserae_core.store.paths import Store, linked

_COMPANIONS = ("-wal", "-shm", "-journal")
_PATIENCE = 60.0
_BROKEN = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_GARBLED = (
    *("Could not decode", "no such table", "no such column", "has no column", "columns but"),
    *(
        "unsupported file format",
        "invalid fts5 file format",
        "vtable constructor failed",
        "no such module",
        "no such fts5 table",
        "unrecognized option",
    ),
)
"""What SQLite says, with no code of its own, where text or a table's definition is damaged."""

FAILURES = (sqlite3.DatabaseError, UnicodeDecodeError)
"""What a call to SQLite can raise on a damaged file."""

IN_LIST = "IN (SELECT value FROM json_each(?))"

T = TypeVar("T")


def listed(values: Iterable[object]) -> str:
    """The parameter of `IN_LIST`."""
    return msgspec.json.encode(list(values)).decode()


def is_damage(error: BaseException) -> bool:
    """Whether SQLite found the file corrupt, as opposed to busy, read-only or on a full disk."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled = isinstance(error, sqlite3.OperationalError) and any(sign in str(error) for sign in _GARBLED)
    unquotable = isinstance(error, UnicodeDecodeError)  # SQLite's own message held the garbled bytes
    return code in _BROKEN or garbled or unquotable


def damage() -> sqlite3.DatabaseError:
    """What to raise for corruption that SQLite itself did not notice."""
    error = sqlite3.DatabaseError("a stored row fails its checksum")
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def open_derived(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Open a file that can be rebuilt. If it is missing, damaged or of another version, it starts empty."""
    atomic.make_folder(path.parent)
    with atomic.steady(path.parent):
        if db := _current(path, version, write=True):
            return db
        _unlink(path)
        _create(path, schema, version)
        return _connect(path, write=True)


def peek(path: Path, version: int) -> sqlite3.Connection | None:
    """Open a derived file only if it is sound and of this version."""
    if not path.exists():
        return None
    with atomic.steady(path.parent, shared=True):
        return _current(path, version, write=False)


def _current(path: Path, version: int, *, write: bool) -> sqlite3.Connection | None:
    if not path.exists():
        return None
    try:
        db = _connect(path, write=write)
        if _version(db) == version:
            return db
        db.close()
    except FAILURES as error:
        if not is_damage(error):
            raise
    return None


@contextmanager
def kept(store: Store, path: Path, schema: str, version: int, *, write: bool) -> Iterator[sqlite3.Connection]:
    """Open a file that cannot be rebuilt. A missing one reads as empty, and a damaged one is recovered."""
    if write and is_writable(path):
        if not path.exists():
            store.create()
            with atomic.steady(path.parent):
                _create(path, schema, version)
    elif write or not path.exists():
        with closing(in_memory(schema)) as db:
            yield db
        return
    failure: Exception = damage()
    try:
        with atomic.steady(path.parent, shared=True):
            db = _connect(path, write=write)
        with closing(db):
            found = _version(db)
            documents.refuse_newer(path, found, version)
            if found:
                yield db
                return
    except FAILURES as error:
        if not is_damage(error):
            raise
        failure = error
    with atomic.steady(path.parent):
        # The damage may be another file's, or another process may have mended this one.
        raise failure if _is_sound(path, schema) else _recover(path, schema, version)


def _is_sound(path: Path, schema: str) -> bool:
    layout = "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name"
    try:
        with closing(_connect(path)) as db, closing(in_memory(schema)) as model:
            whole = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok" and _version(db) > 0
            if not whole or db.execute(layout).fetchall() != model.execute(layout).fetchall():
                return False
            for table in _tables(model):
                deque(db.execute(f"SELECT * FROM {table}"), 0)  # only decoding finds garbled text
            return True
    except FAILURES as error:
        if not is_damage(error):
            raise
        return False


def _recover(path: Path, schema: str, version: int) -> StoreError:
    """Set a damaged kept file aside, start a new one from its readable rows, and return what to tell."""
    if not is_writable(path):
        return StoreError(f"{path} is damaged. Make the store writable, and it is recovered.")
    aside = atomic.set_aside(path)
    for suffix in _COMPANIONS:
        with suppress(FileNotFoundError):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    _create(path, schema, version)
    saved = 0
    with closing(_connect(path, write=True)) as new, closing(sqlite3.connect(aside)) as old, transaction(new):
        old.execute("PRAGMA writable_schema=ON")  # lets SQLite read a file that was cut short
        old.text_factory = lambda data: data.decode(errors="replace")
        for table in _tables(new):
            with suppress(*FAILURES):
                for row in old.execute(f"SELECT * FROM {table}"):
                    new.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
                    saved += 1
    return StoreError(
        f"{path} was damaged. It is set aside as {aside.name}, and {saved} rows were recovered. "
        "Run the command again."
    )


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def in_memory(schema: str) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    db.executescript(schema)
    return db


def discard(path: Path) -> None:
    """No one may be halfway through opening it, or they would pair the old file with the new one's log."""
    with suppress(FileNotFoundError), atomic.steady(path.parent):
        _unlink(path)


def _unlink(path: Path) -> None:
    for suffix in (*_COMPANIONS, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def discard_derived(store: Store, but: Path | None = None) -> None:
    """Every database but the two kept ones can be made again. Hold the gate."""
    for path in [*store.folder.glob("*.db"), *store.archive.glob("*.db")]:
        if path not in (store.sidecar, store.overlay, but):
            discard(path)


def healing(store: Store, work: Callable[[], T]) -> T:
    """Do work that can be repeated, and again without the derived files if one is damaged. Hold the gate."""
    try:
        return work()
    except FAILURES as error:
        if not is_damage(error):
            raise
    discard_derived(store)
    return work()


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _create(path: Path, schema: str, version: int) -> None:
    """The file appears with its tables in place, and a racing creator's file is left alone."""
    with closing(in_memory(schema)) as db:
        db.execute(f"PRAGMA user_version={version}")
        image = bytearray(db.serialize())
    image[18:20] = b"\2\2"  # the header's read and write versions: 2 is WAL mode
    _refuse_links(path)
    atomic.create(path, bytes(image))


def _connect(path: Path, *, write: bool = False) -> sqlite3.Connection:
    """On return the log is open too. A reader does without one on a disk too full to start it."""
    _refuse_links(path)
    if path.is_dir():
        raise StoreError(f"{path}: a folder stands where this file belongs. Move it away.")
    if is_writable(path):
        try:
            return _open(path, "mode=rw")
        except sqlite3.OperationalError as error:
            if write or error.sqlite_errorcode & 0xFF not in _NO_ROOM or _has_log(path):
                raise
    elif os.path.exists(f"{path}-shm"):
        return _open(path, "mode=ro")
    return _open(path, "immutable=1")


def _open(path: Path, mode: str) -> sqlite3.Connection:
    name = path.as_posix().replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    db = sqlite3.connect(
        f"file:{name}?{mode}", _PATIENCE, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        db.execute("PRAGMA synchronous=NORMAL")
    except FAILURES:
        db.close()
        raise
    return db


def _has_log(path: Path) -> bool:
    return os.path.exists(f"{path}-wal") and os.path.getsize(f"{path}-wal") > 0


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _refuse_links(path: Path) -> None:
    for name in (str(path.parent), str(path), *(f"{path}{suffix}" for suffix in _COMPANIONS)):
        if os.path.islink(name):
            raise linked(Path(name))
