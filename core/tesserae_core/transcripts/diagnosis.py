"""What `tesserae doctor` tells: where Tesserae looked, what it read, and what it skipped."""

import os
from collections import Counter
from contextlib import closing

from msgspec import Struct

from tesserae_core.store import archives, database
from tesserae_core.store.paths import Store
from tesserae_core.transcripts import cursors
from tesserae_core.transcripts.discovery import READERS, homes
from tesserae_core.transcripts.importer import has_news


class Folder(Struct):
    harness: str
    account: str
    path: str
    found: bool
    sources: int
    """Of every project."""
    read: int
    """Of this project."""
    turns: int


class Diagnosis(Struct):
    project: str
    also_cwd: list[str]
    store: str
    archive: str
    unread: bool
    """Whether a refresh would have anything to look at."""
    folders: list[Folder]
    skipped: dict[str, int]
    warnings: list[str]


def diagnose(store: Store) -> Diagnosis:
    db = database.peek(cursors.path_of(store), cursors.VERSION) or database.in_memory(cursors.SCHEMA)
    with closing(db):
        places = {os.fsdecode(place.path): place for place in cursors.places(db)}
    folders, warnings = [], []
    skipped: Counter[str] = Counter()
    for home in homes():
        sources = list(READERS[home.harness].sources(home.path))
        read = [places[source] for source in sources if source in places and places[source].turns]
        turns = sum(place.turns for place in read)
        folders.append(
            Folder(home.harness, home.account, str(home.path), home.exists, len(sources), len(read), turns)
        )
    for path, place in sorted(places.items()):
        skipped.update(place.skipped)
        if place.error:
            warnings.append(f"{path} could not be read: {place.error}.")
        elif place.size and not place.turns and not place.quiet:
            warnings.append(
                f"{path} is not empty, yet gave no turns. Its format may be newer than this Tesserae."
            )
    for top in (store.folder, store.archive):
        warnings += [
            f"{path} is a damaged file that was set aside." for path in sorted(top.rglob("*.damaged-*"))
        ]
    also = archives.read_card(store.archive).also_cwd
    places_shown = (str(store.root), also, str(store.folder), str(store.archive))
    return Diagnosis(*places_shown, has_news(store), folders, dict(skipped.most_common()), warnings)
