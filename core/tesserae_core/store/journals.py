"""The note that an operation of many steps leaves, from which the next process finishes it after a kill."""

from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from tesserae_core.errors import StoreError
from tesserae_core.store import atomic, documents
from tesserae_core.store.paths import Store


class Journal(Struct, forbid_unknown_fields=True):
    version: int
    seal: str
    """Shows that it was written here, and did not come with a clone."""


J = TypeVar("J", bound=Journal)


def read(store: Store, path: Path, schema: type[J], operation: str) -> J | None:
    """One that cannot be trusted is set aside, so that it neither runs nor blocks the store."""
    try:
        journal = documents.read(path, schema)
        if journal is None or journal.seal == store.seal:
            return journal
        cause = "was not written by Tesserae on this machine"
    except documents.InvalidError:
        cause = "is damaged"
    raise StoreError(
        f"{path} {cause}, and is set aside as {atomic.set_aside(path).name}. "
        f"If a {operation} was interrupted, repeat it. Then run the command again."
    )
