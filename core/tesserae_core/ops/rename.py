"""Renaming an agent everywhere at once.

The new registry goes into a journal first. From then on the rename has happened: every step can be
repeated, and whoever opens the store next finishes what a killed process began.
"""

from tesserae_core.compile.compiler import compile_project
from tesserae_core.distill.rewrite import rekey
from tesserae_core.errors import InputError
from tesserae_core.org.registry import Registry, write_registry
from tesserae_core.store import database, documents, journals
from tesserae_core.store.gate import gate
from tesserae_core.store.overlay import open_overlay
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import open_sidecar


class _Journal(journals.Journal):
    keys: dict[str, str]
    registry: Registry


def rename(store: Store, keys: dict[str, str], registry: Registry) -> None:
    """Move each old key's files and rows to its new key, and install the registry. Hold the gate."""
    for old, new in keys.items():
        for source, target in (
            (store.agent_folder(old), store.agent_folder(new)),
            (store.guidance(old), store.guidance(new)),
        ):
            if source.exists() and target.exists():
                raise InputError(f"{target} is in the way. Move it, or choose another name.")
    with open_sidecar(store), open_overlay(store):
        pass  # one that is too new or damaged must stop the rename before it begins
    documents.write(store.renaming, _Journal(documents.VERSION, store.seal, keys, registry))
    finish(store)


def finish(store: Store) -> None:
    with gate(store):
        journal = journals.read(store, store.renaming, _Journal, "rename")
        if journal is None:
            return
        for old, new in journal.keys.items():
            _move(store, old, new)
        write_registry(store, journal.registry)
        database.healing(store, lambda: compile_project(store))
        database.healing(store, lambda: rekey(store, journal.keys))
        store.renaming.unlink()


def _move(store: Store, old: str, new: str) -> None:
    for place in (store.agent_folder, store.guidance):
        if place(old).exists() and not place(new).exists():
            place(old).rename(place(new))
    if store.sidecar.exists():
        with open_sidecar(store, write=True) as sidecar:
            sidecar.rename(old, new)
    if store.overlay.exists():
        with open_overlay(store, write=True) as overlay:
            overlay.rename(old, new)
