"""Refresh: from the transcripts to L0, doing nothing at all when nothing is new."""

from collections.abc import Sequence

from msgspec import Struct

from tesserae_core.compile.compiler import compile_project, is_compiled
from tesserae_core.compile.opening import open_index
from tesserae_core.distill import automatic
from tesserae_core.errors import NothingToReadError
from tesserae_core.events import Notice, Report, ignore
from tesserae_core.ids import digest
from tesserae_core.org.registry import read_registry
from tesserae_core.store import atomic
from tesserae_core.store.config import read_project_config, read_user_config
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import DISTILLED, Store
from tesserae_core.transcripts import importer


class Totals(Struct):
    sessions: int
    findings: int
    agents: int
    skipped_records: int


def refresh(store: Store, also_cwd: Sequence[str] = (), report: Report = ignore) -> Totals:
    update(store, also_cwd, report)
    if any(one.status == "written" for one in automatic.distill_under_pressure(store, report).agents):
        follow_notes(store)
    embed(store, report)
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
    read_registry(store)
    if not store.archive.is_dir() and not importer.has_transcripts(store, also_cwd):
        raise NothingToReadError(
            f"No transcripts were recorded in {store.root}. Work there with a coding agent first, or pass "
            "--also-cwd PATH if the project has moved. `tesserae doctor` shows where Tesserae looked."
        )
    if not also_cwd and not importer.has_news(store) and is_compiled(store) and _brief_is_current(store):
        return False
    with gate(store, report):
        importer.import_transcripts(store, report, also_cwd)
        behind = compile_project(store, report)
        if store.brief.exists():
            from tesserae_core.recall.brief import update_file

            update_file(store)
    return behind


def _brief_is_current(store: Store) -> bool:
    """A run may have been cut short between the compile and the brief."""
    if not store.brief.exists():
        return True
    from tesserae_core.recall.brief import for_project

    with open_index(store) as index:
        return store.brief.read_bytes().strip() == for_project(index).text.encode()


def follow_notes(store: Store) -> None:
    """A note that grows takes a new id, and its links must go with it."""
    if store.overlay.exists():
        from tesserae_core.engine.association import follow

        follow(store)


def has_news(store: Store) -> bool:
    """Whether the transcripts hold anything for this project that has not been read. Writes nothing."""
    return importer.has_news(store) if store.archive.is_dir() else importer.has_transcripts(store, ())


def embed(store: Store, report: Report = ignore) -> None:
    """Bring the vectors up to date, at the cost of a few `stat` calls where they are.

    Search goes on without them, so a failure is a warning, and is tried again after the next change.
    """
    chosen = read_user_config().embeddings
    if chosen.provider is None:
        return
    from tesserae_core.providers.configured import embedder_for
    from tesserae_core.providers.embeddings import EmbeddingError
    from tesserae_core.providers.vectors import has_vectors

    sources = sorted(store.agents.glob(f"*/{DISTILLED}"))
    times = [path.stat().st_mtime_ns for path in (store.graph, *sources)]

    def mark() -> bytes:
        return digest(repr((chosen.model, chosen.base_url, times, has_vectors(store)))).encode()

    path = store.folder / "vectors.mark"
    if path.is_file() and path.read_bytes() == mark():
        return
    from tesserae_core.recall.meaning import update_vectors

    try:
        update_vectors(store, embedder_for(chosen), report)
    except EmbeddingError as error:
        report(Notice(str(error), "warning"))
    atomic.write(path, mark(), durable=False)
