"""An agent's table of contents, `topics.md`."""

from tesserae_core.distill.files import read_distilled
from tesserae_core.distill.model import Distilled
from tesserae_core.distill.results import Topic, Topics
from tesserae_core.errors import NothingToReadError
from tesserae_core.instants import to_iso
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import role_of
from tesserae_core.store import atomic, database
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.words import one_line

TOPICS = "topics.md"

_SECTIONS = {"arbitration": "Disputed", "gotcha": "Gotchas", "runbook": "Runbooks", "note": "Notes"}


def write_topics(store: Store, chart: Chart, key: str) -> Topics:
    """Once it is there, every distillation keeps it up to date, so asking again waits for no writer."""
    path, file = store.agent_folder(key) / TOPICS, _read(store, key)
    ours = key not in chart.teammates and not store.foreign and database.is_writable(path)
    if ours and not (path.is_file() and path.read_bytes() == table_of_contents(file).encode()):
        try:
            with gate(store):
                file = _read(store, key)
                atomic.write(path, table_of_contents(file).encode())
        except OSError:  # a full disk costs the saved copy, and not the answer
            ours = False
    notes = (note for note in file.notes if note.is_knowledge)
    topics = [Topic(one.id, one.title, one.kind, one.quality, one.agent, one.member_count) for one in notes]
    return Topics(key, str(path) if ours else None, table_of_contents(file), topics)


def table_of_contents(file: Distilled) -> str:
    def item(title: str, node: str, agent: str, *facts: str) -> str:
        source = [f"from {one_line(role_of(agent), 60)}"] if agent != file.key else []
        return f"- {one_line(title, 200)} ({', '.join([f'`{node}`', *facts, *source])})"

    sections: dict[str, list[str]] = {heading: [] for heading in _SECTIONS.values()}
    for note in file.notes:
        if note.is_knowledge:
            count = f"{note.member_count} finding{'' if note.member_count == 1 else 's'}"
            flags = ["fallback"] if note.quality == "fallback" else []
            sections[_SECTIONS[note.kind]].append(item(note.title, note.id, note.agent, count, *flags))
    sections["Findings"] = [item(one.title, one.id, one.agent) for one in file.findings]
    sections["Index"] = [
        item(note.title, note.id, file.key, f"{note.member_count} more")
        for note in file.notes
        if note.kind == "index" and note.member_count
    ]
    through = f", distilled through {to_iso(file.distilled_through)[:10]}" if file.distilled_through else ""
    parts = [f"# Topics of {one_line(file.label, 200)}", f"`{file.key}`{through}", file.profile.text]
    parts += ["\n".join([f"## {heading}", "", *items]) for heading, items in sections.items() if items]
    return "\n\n".join(parts) + "\n"


def _read(store: Store, key: str) -> Distilled:
    if file := read_distilled(store, key):
        return file
    raise NothingToReadError(f"{key} has no distilled file yet. Run: tesserae distill")
