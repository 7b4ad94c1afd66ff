"""The overlay's links as people read them: both notes, their agents and the score."""

from msgspec import Struct

from tesserae_core.distill.files import read_distilled
from tesserae_core.distill.model import Note
from tesserae_core.store.overlay import open_overlay
from tesserae_core.store.paths import Store


class Connection(Struct):
    score: float
    source: Note
    target: Note


def connections(store: Store, agent: str | None = None, text: str = "") -> list[Connection]:
    """Closest first. The overlay keeps links whose note has left its file; they are not shown."""
    with open_overlay(store) as overlay:
        links = [one for one in overlay.links() if agent in (None, one.source_agent, one.target_agent)]
    owners = sorted({owner for one in links for owner in (one.source_agent, one.target_agent)})
    notes = {note.id: note for key in owners if (file := read_distilled(store, key)) for note in file.notes}
    found = [
        Connection(one.score, notes[one.source], notes[one.target])
        for one in links
        if one.source in notes and one.target in notes
    ]
    words = text.casefold().split()
    return [one for one in found if _mentions(one, words)] if words else found


def _mentions(connection: Connection, words: list[str]) -> bool:
    ends = (connection.source, connection.target)
    text = " ".join(f"{note.agent} {note.title} {note.body}" for note in ends).casefold()
    return all(word in text for word in words)
