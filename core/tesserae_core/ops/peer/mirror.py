"""Such a store is translated into our format in the user's cache, where every read works on it."""

from contextlib import closing
from pathlib import Path

from tesserae_core.compile import schema
from tesserae_core.ids import digest
from tesserae_core.store import atomic, database, user
from tesserae_core.store.paths import DISTILLED, Store


class Mirror(Store):
    """Reads find the translation here. Whatever would take the gate is refused."""

    def __init__(self, original: Store, folder: Path) -> None:
        super().__init__(original.root, folder)
        self.original = original
        self.archive = folder / "archive"

    def refuse_unsafe(self) -> None:
        self.original.refuse_unsafe()

    def vouches_for(self, seal: str | None) -> bool:
        """The translation lies outside the project, where no clone reaches."""
        return True

    def create(self) -> None:
        """Reads keep their own indexes and logs in the translation, whose folder is there already."""


def mirror(original: Store) -> Mirror:
    """The translation of the store as it now stands."""
    original.refuse_links()
    sources = [original.graph, original.registry, *sorted(original.agents.glob(f"*/{DISTILLED}"))]
    stamp = digest(
        *(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in sources if path.exists())
    )
    found = Mirror(original, user.cache_folder() / "mirrors" / digest(str(original.folder))[:16])
    if _stamp(found) != stamp:
        from tesserae_core.ops.peer.translate import translate
        from tesserae_core.store.gate import lock

        atomic.make_folder(found.folder)
        with lock(found.folder / "gate.lock"):
            if _stamp(found) != stamp:
                translate(original, found, stamp)
    return found


def _stamp(store: Store) -> str | None:
    if db := database.peek(store.index, schema.VERSION):
        with closing(db):
            return schema.get(db, "inputs")
    return None
