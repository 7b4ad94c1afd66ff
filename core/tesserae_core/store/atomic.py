"""Writes that happen whole or not at all, readable by their owner alone."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


@contextmanager
def steady(folder: Path, *, shared: bool = False) -> Iterator[None]:
    """Keep others from swapping the folder's files, for the moment that it takes to open or swap a few.

    It needs no gate and no lock file, so readers can use it. It must not be nested.
    """
    if sys.platform == "win32":  # where an open file cannot be swapped at all
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # a network drive may have no such locks
            fcntl.flock(handle, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield
    finally:
        with suppress(OSError):
            fcntl.flock(handle, fcntl.LOCK_UN)  # a child that was forked meanwhile shares the handle
        os.close(handle)


def write(path: Path, data: bytes | Sequence[bytes], *, mode: int = 0o600, durable: bool = True) -> bool:
    """Replace the file unless it holds these bytes already, and say whether it changed.

    A file that can be made again need not be `durable`, which saves a wait for the disk.
    """
    pieces = [data] if isinstance(data, bytes) else data
    if _holds(path, pieces):
        return False
    with _draft(path, pieces, mode, durable) as draft:
        os.replace(draft, path)
    return True


def create(path: Path, data: bytes) -> None:
    """Write the file only if there is none, also when two processes race."""
    with _draft(path, [data], 0o600, durable=True) as draft, suppress(FileExistsError):
        os.link(draft, path)


def is_stale_draft(entry: os.DirEntry[str]) -> bool:
    """Whether this is what a write left behind when its process was killed."""
    match entry.name.rsplit(".", 3):
        case [name, process, _, "tmp"] if name.startswith(".") and process.isdecimal():
            return not _is_running(int(process))
    return False


def set_aside(path: Path, *, keep: bool = False) -> Path:
    """Move a damaged file out of the way, keeping every byte, and return where it now lies.

    With `keep` it also stays where it is, until a repaired one replaces it.
    """
    attempt = 1
    while (target := path.with_name(f"{path.name}.damaged-{attempt}")).exists():
        attempt += 1
    (os.link if keep else os.replace)(path, target)
    return target


@contextmanager
def _draft(path: Path, pieces: Sequence[bytes], mode: int, durable: bool) -> Iterator[Path]:
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(pieces)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _holds(path: Path, pieces: Sequence[bytes]) -> bool:
    try:
        if path.stat().st_size != sum(map(len, pieces)):
            return False
        with path.open("rb") as file:
            return all(file.read(len(piece)) == piece for piece in pieces)
    except FileNotFoundError:
        return False


def _is_running(process: int) -> bool:
    if os.name != "posix":
        return True  # signal 0 is no mere probe there
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True
