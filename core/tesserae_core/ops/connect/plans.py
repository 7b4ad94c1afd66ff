"""Connecting a harness to the project's memory, and disconnecting it."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tesserae_core.ops.connect import entries, files
from tesserae_core.ops.connect.files import FileChange, Origin
from tesserae_core.store import documents, spared
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store


class Plan(Struct):
    """With no changes, the harness is already as asked."""

    harness: str
    remove: bool
    changes: list[FileChange]

    @property
    def next_step(self) -> str:
        return entries.HARNESSES[self.harness].next_step


class _Receipt(Struct):
    """Kept with the archive, where a cloned repository cannot forge it."""

    version: int = documents.VERSION
    files: dict[str, Origin] = {}
    made_folders: list[str] = []


def plan(store: Store, harness: str, *, remove: bool = False) -> Plan:
    """Work out the edits. Nothing is written."""
    wanted = entries.connection(store, harness, remove=remove)
    if not remove:
        store.refuse_unsafe()
        entries.refuse_expanded(store, harness)
    known = _read_receipt(store).files
    edit = files.removing if remove else files.adding
    changes = [edit(store.root, name, found, known.get(name)) for name, found in wanted.items()]
    return Plan(harness, remove, [change for change in changes if change.before != change.after])


def apply(store: Store, plan: Plan) -> None:
    if not plan.changes:
        return
    folders = sorted({str(Path(change.name).parent) for change in plan.changes} - {"."})
    if plan.remove and not _receipt_path(store).exists():
        files.make(store.root, plan.changes)
        return
    with gate(store):
        receipt = _read_receipt(store)
        if plan.remove:
            files.make(store.root, plan.changes)
            for change in plan.changes:
                receipt.files.pop(change.name, None)
            for folder in set(folders) & set(receipt.made_folders):
                receipt.made_folders.remove(folder)
                with suppress(OSError):  # it holds something of the user's by now
                    (store.root / folder).rmdir()
            spared.write(_receipt_path(store), receipt)
        else:
            missing = [folder for folder in folders if not (store.root / folder).exists()]
            receipt.made_folders = sorted({*receipt.made_folders, *missing})
            receipt.files |= {change.name: change.origin for change in plan.changes}
            spared.write(_receipt_path(store), receipt)  # first, so that a killed run can be undone
            files.make(store.root, plan.changes)


def _receipt_path(store: Store) -> Path:
    return store.archive / "connections.json"


def _read_receipt(store: Store) -> _Receipt:
    return (
        spared.read(_receipt_path(store), _Receipt, "the record of which files `connect` made") or _Receipt()
    )
