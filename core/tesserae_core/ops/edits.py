"""Recording the user's edits, and carrying each at once into L0, the notes and the brief."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import structs

from tesserae_core import instants
from tesserae_core.compile.compiler import compile_project
from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.compile.opening import open_index
from tesserae_core.engine.refresh import follow_notes
from tesserae_core.errors import InputError, StoreError
from tesserae_core.ids import begins, node_id
from tesserae_core.limits import EDIT_CHARS
from tesserae_core.recall.brief import update_file
from tesserae_core.store import atomic, database
from tesserae_core.store.edits import Edit, read_edits, write_edits
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.purged import Purged
from tesserae_core.transcripts.redaction import redact
from tesserae_core.words import one_line


def clean(store: Store, text: str) -> str:
    """The text as it may be stored."""
    if not text.strip():
        raise InputError("There is no text to keep. Give it in quotes.")
    if len(text) > EDIT_CHARS:
        raise InputError(f"The text is longer than the limit of {EDIT_CHARS:,} characters. Split it up.")
    return Purged.load(store).scrub(redact(text.encode(errors="replace").decode().strip()))


def record(store: Store, draft: Edit) -> Edit:
    """Give the edit its id and time, and apply it. Making the same edit again only makes it the latest."""
    type_ = NODE_TYPES["memo"] if draft.text else "Edit"
    id_ = node_id(type_, draft.action, draft.agent, draft.author, draft.text, *draft.targets)
    with _editing(store) as edits:
        with open_index(store) as index:
            draft = structs.replace(draft, anchors=index.anchors(draft.targets))
        earlier = [one for one in edits if one.id == id_]
        edit = earlier[0] if earlier else structs.replace(draft, id=id_, at=instants.now())
        edits[:] = [*(one for one in edits if one.id != id_), edit]
    return edit


def undo(store: Store, typed: str | None) -> Edit:
    _find(read_edits(store), typed)  # a mistake leaves no store behind
    with _editing(store) as edits:
        edit = _find(edits, typed)
        edits[:] = [one for one in edits if one.id != edit.id]
    return edit


def propagate(store: Store) -> None:
    """Make everything agree with the archive and the edits.

    The marker outlives a kill, so this is finished. Damage is healed here, since a caller that began again
    would make its edit twice.
    """
    from tesserae_core.distill.rewrite import rewrite

    def carry() -> None:
        compile_project(store)
        rewrite(store)
        follow_notes(store)
        update_file(store)

    with gate(store):
        database.healing(store, carry)
        store.editing.unlink(missing_ok=True)


@contextmanager
def _editing(store: Store) -> Iterator[list[Edit]]:
    with gate(store):
        compile_project(store)
        edits = read_edits(store)
        yield edits
        atomic.write(store.editing, b"")
        write_edits(store, edits)
        try:
            propagate(store)
        except (OSError, sqlite3.DatabaseError, StoreError) as error:
            raise StoreError(
                f"Your change is saved, so do not repeat it. It shows once this is mended: {error}"
            ) from error


def _find(edits: list[Edit], typed: str | None) -> Edit:
    """The latest edit with this id, else the latest that has it as a target."""
    if typed is None and edits:
        return edits[-1]
    for candidates in (
        {one.id: one for one in edits},
        {target: one for one in edits for target in one.targets},
    ):
        found = {id_: one for id_, one in candidates.items() if typed and begins(id_, typed)}
        if len(found) > 1:
            raise InputError(f'"{typed}" could be {" or ".join(list(found)[:3])}. Give more of the id.')
        if found:
            return next(iter(found.values()))
    which = f' "{one_line(typed, 80)}"' if typed else ""
    raise InputError(f"There is no edit{which} to undo. See: tesserae edits")
