"""SQLite files in WAL mode, so that readers never wait and never see half a write."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tesserae_core.errors import StoreError
from tesserae_core.store import atomic, documents
from tesserae_core.store.paths import Store, linked

_COMPANIONS = ("-wal", "-shm", "-journal")
_PATIENCE = 60.0


def is_damage(error: BaseException) -> bool:
    """Whether SQLite found the file corrupt, as opposed to busy, read-only or on a full disk."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    undecodable = isinstance(error, sqlite3.OperationalError) and "Could not decode" in str(error)
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or undecodable


def damage() -> sqlite3.DatabaseError:
    """What to raise for corruption that SQLite itself did not notice."""
    error = sqlite3.DatabaseError("a stored row fails its checksum")
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


def is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def open_derived(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Open a file that can be rebuilt. If it is missing, damaged or of another version, it starts empty."""
    if db := peek(path, version):
        return db
    discard(path)
    _create(path, schema, version)
    return _connect(path)


def peek(path: Path, version: int) -> sqlite3.Connection | None:
    """Open a derived file only if it is sound and of this version."""
    if not path.exists():
        return None
    try:
        db = _connect(path)
        if _version(db) == version:
            return db
        db.close()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    return None


@contextmanager
def kept(store: Store, path: Path, schema: str, version: int, *, write: bool) -> Iterator[sqlite3.Connection]:
    """Open a file that cannot be rebuilt. A missing one reads as empty, and a damaged one is recovered."""
    if write and is_writable(path):
        if not path.exists():
            store.create()
            _create(path, schema, version)
    elif write or not path.exists():
        with closing(in_memory(schema)) as db:
            yield db
        return
    try:
        with closing(_connect(path)) as db:
            found = _version(db)
            documents.refuse_newer(path, found, version)
            if found:
                yield db
                return
    except sqlite3.DatabaseError as error:
        if not is_damage(error) or _is_sound(path):
            raise
    raise _recover(path, schema, version)


def _is_sound(path: Path) -> bool:
    """Damage met while a file is open may be another file's."""
    try:
        with closing(_connect(path)) as db:
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False


def _recover(path: Path, schema: str, version: int) -> StoreError:
    """Set a damaged kept file aside, start a new one from its readable rows, and return what to tell."""
    aside = atomic.set_aside(path)
    for suffix in _COMPANIONS:
        with suppress(FileNotFoundError):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    _create(path, schema, version)
    saved = 0
    with closing(_connect(path)) as new, closing(sqlite3.connect(aside)) as old, transaction(new):
        old.execute("PRAGMA writable_schema=ON")  # lets SQLite read a file that was cut short
        for (table,) in new.execute("SELECT name FROM sqlite_master WHERE type='table'").fetchall():
            with suppress(sqlite3.DatabaseError):
                for row in old.execute(f"SELECT * FROM {table}"):
                    new.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
                    saved += 1
    return StoreError(
        f"{path} was damaged. It is set aside as {aside.name}, and {saved} rows were recovered. "
        "Run the command again."
    )


def in_memory(schema: str) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    db.executescript(schema)
    return db


def discard(path: Path) -> None:
    for suffix in (*_COMPANIONS, ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def discard_derived(store: Store, but: Path | None = None) -> None:
    """Every database but the two kept ones can be made again. Hold the gate."""
    for path in [*store.folder.glob("*.db"), *store.archive.glob("*.db")]:
        if path not in (store.sidecar, store.overlay, but):
            discard(path)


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


def _connect(path: Path) -> sqlite3.Connection:
    _refuse_links(path)
    read_only = "mode=ro" if os.path.exists(f"{path}-shm") else "immutable=1"
    mode = "mode=rw" if is_writable(path) else read_only
    name = path.as_posix().replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    db = sqlite3.connect(
        f"file:{name}?{mode}", _PATIENCE, isolation_level=None, check_same_thread=False, uri=True
    )
    db.execute("PRAGMA synchronous=NORMAL")
    return db


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _refuse_links(path: Path) -> None:
    for name in (str(path.parent), str(path), *(f"{path}{suffix}" for suffix in _COMPANIONS)):
        if os.path.islink(name):
            raise linked(Path(name))
