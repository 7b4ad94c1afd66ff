"""Recording what was read, which keeps it from fading. A read never fails or waits for it."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from tesserae_core.errors import TesseraeError
from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.scope import Scope
from tesserae_core.store import database
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import Sidecar, open_sidecar

_COVERED = f"""
    SELECT member, agent FROM nodes JOIN refs ON note = no
    WHERE no {IN_LIST} AND state != 'demoted' AND kind NOT IN ('index', 'activity')
"""


class Recorder:
    """It keeps the sidecar open, since closing it waits for the disk."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._held = ExitStack()
        self._open: tuple[int, Sidecar] | None = None
        self._pending: dict[str, int] = {}
        """What a busy sidecar did not take. It goes with the next read."""
        weakref.finalize(self, self._held.close)

    def record(self, scope: Scope, items: Iterable[Item]) -> None:
        """Reading a note is reading what it covers."""
        read = list(items)
        owners = {item.id: item.agent for item in read if item.no}
        if notes := [-item.no for item in read if item.is_note]:
            owners = dict(scope.shelf.execute(_COVERED, (listed(notes),))) | owners
        if not owners or not database.is_writable(self._store.sidecar):
            return
        clocks = {agent: _clock(scope, agent) for agent in set(owners.values())}
        with self._lock, suppress(sqlite3.Error, OSError):
            self._pending |= {node: clocks[agent] for node, agent in owners.items()}
            try:
                self._write()
            except TesseraeError as error:
                scope.warnings.append(f"This read was not recorded. {error}")

    def _write(self) -> None:
        path = self._store.sidecar
        if not self._open or not path.exists() or self._open[0] != path.stat().st_ino:
            self._held.close()
            self._open = None
            if self._store.foreign:
                return
            sidecar = self._held.enter_context(open_sidecar(self._store, write=True))
            sidecar.db.execute(f"PRAGMA busy_timeout={tuning.PATIENCE_MS}")
            self._open = path.stat().st_ino, sidecar
        try:
            self._open[1].record_reads(self._pending)
        except sqlite3.DatabaseError as error:
            if database.is_damage(error):
                self._open = None
                with self._held:  # the sidecar recovers itself from an error that passes through it
                    raise
            raise
        self._pending.clear()


def _clock(scope: Scope, agent: str) -> int:
    if agent in scope.totals:
        return scope.totals[agent].clock
    return scope.through.get(agent, 0)
