"""Refresh: from the transcripts to L0, doing nothing at all when nothing is new."""

from collections.abc import Sequence

from msgspec import Struct

from tesserae_core.compile.compiler import compile_project, is_compiled
from tesserae_core.compile.opening import open_index
from tesserae_core.distill import automatic
from tesserae_core.errors import NothingToReadError
from tesserae_core.events import Report, ignore
from tesserae_core.store.config import read_project_config
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.transcripts import importer


class Totals(Struct):
    sessions: int
    findings: int
    agents: int
    skipped_records: int


def refresh(store: Store, also_cwd: Sequence[str] = (), report: Report = ignore) -> Totals:
    update(store, also_cwd, report)
    automatic.distill_under_pressure(store, report)
    return totals(store)


def totals(store: Store) -> Totals:
    with open_index(store) as index:
        agents = index.agents().values()
    sessions, findings = sum(one.sessions for one in agents), sum(one.findings for one in agents)
    return Totals(sessions, findings, len(agents), importer.skipped_records(store))


def update(store: Store, also_cwd: Sequence[str] = (), report: Report = ignore) -> bool:
    """Import and compile, and say whether L0 took anything in."""
    store.refuse_unsafe()
    read_project_config(store)  # a broken file is reported before anything is written
    if not store.archive.is_dir() and not importer.has_transcripts(store, also_cwd):
        raise NothingToReadError(
            f"No transcripts were recorded in {store.root}. Work there with a coding agent first, or pass "
            "--also-cwd PATH if the project has moved. `tesserae doctor` shows where Tesserae looked."
        )
    if is_compiled(store) and not also_cwd and not importer.has_news(store):
        return False
    with gate(store, report):
        importer.import_transcripts(store, report, also_cwd)
        behind = not is_compiled(store)
        compile_project(store, report)
    return behind


def has_news(store: Store) -> bool:
    """Whether the transcripts hold anything for this project that has not been read. Writes nothing."""
    return importer.has_news(store) if store.archive.is_dir() else importer.has_transcripts(store, ())
