"""Importing into a store, and seeing what its archive then holds."""

from tesserae_core.events import Notice
from tesserae_core.store.gate import gate
from tesserae_core.transcripts import archive, importer


def run_import(store, *also_cwd):
    """Returns the warnings."""
    events = []
    with gate(store):
        importer.import_transcripts(store, events.append, also_cwd)
    return [event.message for event in events if isinstance(event, Notice)]


def archived(store):
    folder = archive.folder(store)
    sessions = (archive.load(folder, name) for name in archive.stamps(folder))
    return {session.key: session for session in sessions if session and session.turns}


def imported(store, *also_cwd):
    run_import(store, *also_cwd)
    return archived(store)


def said(session):
    return [(turn.kind, turn.text) for turn in session.turns]


def stored_bytes(store):
    return b"".join(path.read_bytes() for path in store.archive.rglob("*") if path.is_file())
