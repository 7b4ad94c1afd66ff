"""Bringing the files that exist in line with an edit or a rename: at once, and with no call.

A rewritten file covers the same stretch of time as before, so newer findings go on waiting for a
distillation. A model's note stays as long as its members do, and returns from the cache if they return.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress

from tesserae_core.compile.opening import open_index
from tesserae_core.distill import watermarks
from tesserae_core.distill.prior import load_prior
from tesserae_core.distill.results import AgentResult, Options
from tesserae_core.distill.writer import Writer
from tesserae_core.errors import StoreError
from tesserae_core.events import Notice, Report, ignore
from tesserae_core.org.keys import is_key
from tesserae_core.store import graph
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import DISTILLED, Store


def rewrite(
    store: Store, report: Report = ignore, *, purged: Collection[str] = (), leaked: str = ""
) -> list[AgentResult]:
    """Call it once L0 has the edit. It returns the agents whose files changed, or could not.

    After a purge, give the node ids of the `purged` sessions or the `leaked` string. Cached replies and
    set-aside copies then go too, and the sessions are not taken for another machine's, whose notes are kept.
    """
    with gate(store, report), open_index(store) as index:
        writer = Writer(store, index, report, purged=purged, leaked=leaked)
        results = [
            _rewrite(writer, key)
            for key in writer.keys
            if store.distilled(key).exists() and (leaked or not writer.is_current(key))
        ]
        results += _remove_orphans(writer)
        if purged or leaked:
            _purge_copies(writer)
    return [result for result in results if result.status in ("written", "empty", "failed")]


def rekey(store: Store, keys: Mapping[str, str]) -> None:
    """Call it once the folders, the registry and L0 have the new keys. It can be repeated."""
    with gate(store):
        for old, new in keys.items():
            watermarks.move_watermark(store, old, new)
        rewrite(store)


def _rewrite(writer: Writer, key: str) -> AgentResult:
    """An agent that was waiting for a model, or for its new guidance, still is."""
    mark = watermarks.last_watermark(writer.store, key)
    model, guidance = (mark.model, mark.guidance) if mark else ("", watermarks.guidance_mark(""))
    try:
        return writer.write(writer.plan(key, Options(), as_before=True), model, guidance)
    except StoreError as error:  # a newer format, which must not hold up the other files
        writer.report(Notice(f"{key} was not rewritten: {error}", "error", key))
        return AgentResult(key, "failed", error=str(error))


def _remove_orphans(writer: Writer) -> list[AgentResult]:
    """An agent whose last session or memo has gone is no longer in the chart, but its file holds the text."""
    store, removed = writer.store, []
    charted = {store.distilled(key) for key in writer.chart.keys}
    for path in sorted(set(store.agents.glob(f"*/{DISTILLED}")) - charted):
        key = str(agent.metadata.get("agent_key")) if (agent := graph.first_node(path)) else ""
        if is_key(key) and store.distilled(key) == path:
            with suppress(StoreError):
                prior = load_prior(store, key, writer.report, mend=False)
                if prior.was_made_here(store, writer.index, writer.purged):
                    removed.append(writer.remove(key))
    return removed


def _purge_copies(writer: Writer) -> None:
    query = "SELECT content_hash FROM docs WHERE kind IS NOT NULL"
    known, leaked = {content for (content,) in writer.index.db.execute(query)}, writer.leaked
    writer.cache.purge(
        lambda one: (
            not known.issuperset(one.evidence) or bool(leaked and leaked in f"{one.title}\n{one.body}")
        )
    )
    for path in writer.store.agents.glob("*/*.json.damaged-*"):
        path.unlink()
