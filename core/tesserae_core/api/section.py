"""What every part of the façade shares: lower-level failures are healed or translated here, once."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FunctionType
from typing import Any

from tesserae_core.errors import StoreError, disk_error, encoding_error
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


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Turn what the disk or an argument's bytes cause into a `TesseraeError` about `place`."""
    try:
        yield
    except OSError as error:
        raise disk_error(error, place) from error
    except UnicodeEncodeError as error:
        raise encoding_error(error) from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code == sqlite3.SQLITE_ERROR and not database.is_damage(error):
            raise
        hint = " (the disk may be full)" if code == sqlite3.SQLITE_IOERR else ""
        raise StoreError(f"{place}: {error}{hint}. Mend that, then retry.") from error


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(section: Section, *args: object, **options: object) -> object:
        with explained(section.store.folder):
            section.store.refuse_links()
            try:
                _finish_interrupted(section.store)
                return method(section, *args, **options)
            except database.FAILURES as error:
                if not database.is_damage(error):
                    raise
                _discard_derived(section.store)
                _finish_interrupted(section.store)
                return method(section, *args, **options)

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
        try:
            edits.propagate(store)
        except (OSError, sqlite3.OperationalError) as error:  # on a full disk the edit waits, and reads go on
            if database.is_damage(error):
                raise


def _discard_derived(store: Store) -> None:
    from tesserae_core.store.gate import gate

    with gate(store):
        database.discard_derived(store)
