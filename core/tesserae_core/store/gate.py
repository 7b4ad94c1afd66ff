"""The compile gate: one writer at a time for each project, across processes and threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tesserae_core.events import Notice, Report, ignore
from tesserae_core.store import archives, atomic
from tesserae_core.store.paths import IGNORE_ALL, Store, files_in, linked

_held: set[tuple[int, Path]] = set()


@contextmanager
def gate(store: Store, report: Report = ignore) -> Iterator[None]:
    """Wait for our turn to write, creating the store if need be. A holder may enter again."""
    holder = (threading.get_ident(), store.folder)
    if holder in _held:
        yield
        return
    store.refuse_unsafe()
    store.create()
    with lock(store.folder / "gate.lock", report):
        _sweep(store)
        _hide_from_git(store)
        archives.claim(store.archive, store.root, store.folder)
        _held.add(holder)
        try:
            yield
        finally:
            _held.discard(holder)


def is_held(store: Store) -> bool:
    """Whether this thread holds the gate."""
    return (threading.get_ident(), store.folder) in _held


def is_busy(store: Store) -> bool:
    """Whether someone holds the gate just now, this thread included."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(store.folder / "gate.lock", mode=0o600, blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def lock(path: Path, report: Report = ignore) -> Iterator[None]:
    """Hold a lock that the system releases if the process dies."""
    from filelock import FileLock, Timeout

    if path.is_symlink():
        raise linked(path)
    file = FileLock(path, mode=0o600)
    try:
        file.acquire(blocking=False)
    except Timeout:
        report(Notice("Waiting for another Tesserae process to finish writing."))
        file.acquire(poll_interval=0.02)
    try:
        yield
    finally:
        file.release()


def _sweep(store: Store) -> None:
    """Remove what killed writers left. Walking the folder also refuses every link in it."""
    for entry in [*files_in(store.folder), *files_in(store.archive, but="sessions")]:
        if atomic.is_stale_draft(entry):
            Path(entry.path).unlink(missing_ok=True)


def _hide_from_git(store: Store) -> None:
    """Rules that were damaged, or came with a clone, would let `git add` publish private memory."""
    rules = store.ignore_file.read_bytes()
    if rules == IGNORE_ALL:
        return
    if (
        not archives.is_claimed(store.archive, store.folder)
        and not archives.read_card(store.archive).shared_as
    ):
        atomic.set_aside(store.ignore_file)
        atomic.write(store.ignore_file, IGNORE_ALL)
    elif IGNORE_ALL.strip() not in rules.splitlines():
        atomic.write(store.ignore_file, IGNORE_ALL + rules)
