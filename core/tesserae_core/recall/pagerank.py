"""Personalised PageRank by local pushes, which read only the nodes that the seeds reach.

A library's power iteration needs the whole graph in memory, and its import alone costs more than a read may.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.neighbours import neighbours
from tesserae_core.recall.scope import Scope


def pagerank(scope: Scope, seeds: Sequence[tuple[Item, float]], *, notes: bool) -> list[tuple[Item, float]]:
    """Highest first. Without `notes`, the walk does not climb from a finding to its note."""
    items = {item.id: item for item, _ in seeds}
    whole = sum(weight for _, weight in seeds) or 1.0
    residue: defaultdict[str, float] = defaultdict(float)
    for item, weight in seeds:
        residue[item.id] += weight / whole
    rank: defaultdict[str, float] = defaultdict(float)
    shares: dict[str, list[tuple[str, float]]] = {}
    for _ in range(tuning.MOST_PUSHES):
        node = max(residue, key=residue.__getitem__, default="")
        if (mass := residue.get(node, 0.0)) < tuning.RESIDUE:
            break
        del residue[node]
        rank[node] += tuning.RESTART * mass
        if node not in shares:
            edges = neighbours(scope, items[node], notes=notes)
            items |= {other.id: other for _, other in edges}
            counts = Counter(relation for relation, _ in edges)
            weights = [tuning.RELATIONS.get(relation, 1.0) / counts[relation] ** 0.5 for relation, _ in edges]
            total = sum(weights)
            shares[node] = [
                (other.id, weight / total) for (_, other), weight in zip(edges, weights, strict=True)
            ]
        for other_id, share in shares[node]:
            residue[other_id] += (1 - tuning.RESTART) * mass * share
    for node, mass in residue.items():
        rank[node] += tuning.RESTART * mass
    return [(items[node], score) for node, score in sorted(rank.items(), key=lambda one: (-one[1], one[0]))]
