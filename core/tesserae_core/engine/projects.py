"""The projects that `tesserae engine --all` serves."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tesserae_core.store import atomic, documents, user
from tesserae_core.store.gate import lock


class _Listing(Struct, forbid_unknown_fields=True):
    version: int = documents.VERSION
    projects: list[str] = []


def listing_path() -> Path:
    return user.config_folder() / "projects.json"


def read_projects() -> list[Path]:
    listing = documents.read(listing_path(), _Listing) or _Listing()
    return list(dict.fromkeys(map(user.expanded, listing.projects)))


@contextmanager
def editing_projects() -> Iterator[list[Path]]:
    path = listing_path()
    atomic.make_folder(path.parent)
    with lock(path.with_suffix(".lock")):
        roots = read_projects()
        yield roots
        documents.write(path, _Listing(projects=sorted(set(map(str, roots)))))
