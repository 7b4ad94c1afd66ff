"""Looking at what a distillation left on disk."""

import shutil

from tesserae_core.distill.files import read_distilled, read_members
from tests.support.lessons import key


def file_of(store, role):
    return read_distilled(store, key(role))


def topics_of(store, role):
    return [note for note in file_of(store, role).notes if note.is_knowledge]


def text_of(store, role):
    file = file_of(store, role)
    return "\n".join(
        [*(note.body for note in file.notes if note.is_knowledge), *(one.text for one in file.findings)]
    )


def listed(store, role, sort="members"):
    return {ref.node_id for lists in read_members(store, key(role)).values() for ref in getattr(lists, sort)}


def written(store):
    return {str(path.relative_to(store.agents)): path.read_bytes() for path in store.agents.glob("*/*.json")}


def statuses(result):
    return {one.key.split(":", 2)[2]: one.status for one in result.agents}


def start_over(store):
    """Forget every distillation and reply."""
    for folder in [store.cache, store.folder / "watermarks", *store.agents.glob("*/")]:
        shutil.rmtree(folder, ignore_errors=True)
