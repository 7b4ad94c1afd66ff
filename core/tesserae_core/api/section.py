"""What every part of the façade shares: lower-level failures are healed or translated here, once."""

import sqlite3
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from tesserae_core.errors import InputError, StoreError, disk_error
from tesserae_core.store import database
from tesserae_core.store.paths import Store


class Section:
    """Public methods of a subclass raise `TesseraeError` for whatever the disk does to them."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __init_subclass__(cls) -> None:
        for name, method in list(vars(cls).items()):
            if isinstance(method, FunctionType) and not name.startswith("_"):
                setattr(cls, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(section: Section, *args: object, **options: object) -> object:
        try:
            try:
                section.store.refuse_links()
                _finish_interrupted(section.store)
                return method(section, *args, **options)
            except sqlite3.DatabaseError as error:
                if not database.is_damage(error):
                    raise
                _discard_derived(section.store)
                _finish_interrupted(section.store)
                return method(section, *args, **options)
        except OSError as error:
            raise disk_error(error, section.store.folder) from error
        except UnicodeEncodeError as error:
            raise InputError(
                f"{error.object[:200]!a} is not valid UTF-8. Correct that text or name."
            ) from error
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
                raise
            hint = " (the disk may be full)" if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_IOERR else ""
            raise StoreError(f"{section.store.folder}: {error}{hint}. Mend that, then retry.") from error

    return call


def _finish_interrupted(store: Store) -> None:
    """A reader waits out a rename, which is brief, and leaves other journals to a writer that is alive."""
    journals = [path for path in (store.renaming, store.purging, store.editing) if path.exists()]
    if not journals or not database.is_writable(journals[0]):
        return
    from tesserae_core.ops import edits, purge, rename
    from tesserae_core.store.gate import is_busy

    store.refuse_unsafe()
    if store.renaming in journals:
        rename.finish(store)
    if store.purging in journals and not is_busy(store):
        purge.finish(store)
    if store.editing in journals and not is_busy(store):
        edits.propagate(store)


def _discard_derived(store: Store) -> None:
    from tesserae_core.store.gate import gate

    with gate(store):
        database.discard_derived(store)
