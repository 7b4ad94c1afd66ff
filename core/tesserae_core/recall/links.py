"""Links between notes: the overlay's, and the bridges that a project may turn on."""

from collections import defaultdict
from functools import lru_cache
from math import sqrt

from tesserae_core.org.keys import ORG
from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.postings import Postings
from tesserae_core.recall.results import Connection
from tesserae_core.recall.scope import Scope
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.words import terms


def linked_notes(scope: Scope, note: Item) -> list[tuple[Item, float]]:
    """Those in view, closest first."""
    scores = {
        link.target if link.source == note.id else link.source: link.score
        for link in scope.overlay.around(note.id)
    }
    others = scope.nodes(f"id {IN_LIST}", listed(scores)) if scores else []
    found = [(other, scores[other.id]) for other in others]
    if scope.bridges and note.kind not in ("index", "activity"):
        found += [pair for pair in _bridges(scope, note) if pair[0].id not in scores]
    return sorted(found, key=lambda pair: (-pair[1], pair[0].id))[: tuning.NEIGHBOURS]


def connections(scope: Scope, agent: str | None, text: str) -> list[Connection]:
    """The overlay's links between notes in view that touch the agent and hold every word of the text."""
    rows = scope.shelf.execute("SELECT -no, id, agent, title FROM nodes WHERE quality IS NOT NULL")
    notes = {row[1]: row[1:] for row in rows if row[0] in scope.shelved}
    links = scope.overlay.db.execute("SELECT score, source, target FROM links ORDER BY 1 DESC, 2, 3")
    found = [
        Connection(score, *notes[source], *notes[target])
        for score, source, target in links
        if source in notes and target in notes
    ]
    if agent not in (None, ORG):
        found = [one for one in found if agent in (one.source_agent, one.target_agent)]
    for word in text.casefold().split():
        holders = {
            id_
            for id_, key, title in notes.values()
            if word in f"{title} {key} {scope.chart.label(key)}".casefold()
        }
        found = [one for one in found if one.source in holders or one.target in holders]
    return found


def _bridges(scope: Scope, note: Item) -> list[tuple[Item, float]]:
    """Other agents' notes that share this one's rarer words. It needs no embeddings and stores nothing."""
    postings, own = Postings(scope, raw=False, distilled=True), _vocabulary(note.title, note.text)
    shared: defaultdict[int, float] = defaultdict(float)
    whole = 0.0
    for term in sorted(own):
        signal = postings.term(term)
        weight = postings.rarity(max(1, len(signal.docs) - 1))
        whole += weight
        for no in signal.docs:
            shared[no] += weight
    near = [-no for no, weight in shared.items() if weight >= whole * tuning.BRIDGE_FLOOR / 2]
    condition = f"no {IN_LIST} AND agent != ? AND kind IN ('runbook', 'gotcha', 'note')"
    found = [
        (
            other,
            round(shared[other.no] / whole * sqrt(len(own) / len(_vocabulary(other.title, other.text))), 3),
        )
        for other in scope.nodes(condition, listed(near), note.agent)
    ]
    close = [(other, min(1.0, score)) for other, score in found if score >= tuning.BRIDGE_FLOOR]
    return sorted(close, key=lambda pair: (-pair[1], pair[0].id))[: tuning.BRIDGES_A_NOTE]


@lru_cache(maxsize=1024)
def _vocabulary(title: str, text: str) -> frozenset[str]:
    return frozenset(terms(f"{title} {text}"))
