"""Search by meaning, where the user has set up embeddings. A query uses the vectors there are."""

from typing import TYPE_CHECKING

from msgspec import Struct

from tesserae_core.events import Report, ignore
from tesserae_core.providers.embeddings import Embedder, Vectors
from tesserae_core.providers.vectors import VectorCache, vectors_path
from tesserae_core.recall import tuning
from tesserae_core.recall.results import Embedded, View
from tesserae_core.recall.scope import Scope, open_scope
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.redaction import redact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_SCORED = 600
_UNRELATED = (
    "Glaciers carve wide valleys.",
    "The oboe tunes the orchestra.",
    "Saffron is picked by hand at dawn.",
    "A bishop moves along diagonals.",
)
"""Models differ in how alike they find any two texts, so cosines are measured from these."""


class Closeness(Struct):
    scaled: dict[int, float]
    """By item number, closest first: from 1 for the closest down to 0 for the usual."""
    best: float
    """How close the closest is: 1 for the same, 0 for unrelated text."""


class _Matrix(Struct):
    stamp: object
    numbers: "NDArray[np.int64]"
    rows: "NDArray[np.int64]"
    """Each item's row, since a text that repeats has only one."""
    agents: "NDArray[np.int64]"
    keys: dict[str, int]
    vectors: Vectors


class Meaning:
    """Keeps the vectors in memory until the memory or the vectors change."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self._store = store
        self._matrices: dict[bool, _Matrix] = {}

    def closeness(self, scope: Scope, text: str, *, raw: bool, distilled: bool) -> Closeness:
        """Raises `EmbeddingError`."""
        import numpy as np

        matrices = [self._matrix(scope, shelf) for shelf in (False,) * raw + (True,) * distilled]
        matrices = [matrix for matrix in matrices if len(matrix.numbers)]
        if not matrices:
            return Closeness({}, 0.0)
        asked = self.embedder.embed([redact(text)])[0]
        _, unrelated = VectorCache(self._store, self.embedder).cached(_UNRELATED)
        floor = float(np.median(unrelated @ asked)) if unrelated.shape[1:] == asked.shape else 0.0
        all_numbers, all_cosines = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
        for matrix in (one for one in matrices if one.vectors.shape[1] == len(asked)):
            if matrix.numbers[0] < 0:
                seen = np.isin(matrix.numbers, list(scope.shelved))
            else:
                seen = matrix.agents == matrix.keys.get(scope.key, -1) if scope.key else matrix.numbers > 0
            all_numbers.append(matrix.numbers[seen])
            all_cosines.append(np.einsum("ij,j->i", matrix.vectors, asked)[matrix.rows[seen]])
        numbers, cosines = np.concatenate(all_numbers), np.concatenate(all_cosines)
        cosines = (cosines - floor) / max(1 - floor, 0.01)
        if not len(numbers) or (best := float(cosines.max())) < tuning.MEANING_FLOOR:
            return Closeness({}, 0.0)
        usual = min(float(cosines.mean()), best / 2)
        closest = np.argsort(-cosines, kind="stable")[:_MOST_SCORED]
        closest = closest[cosines[closest] > usual]
        scaled = (cosines[closest] - usual) / (best - usual)
        return Closeness(dict(zip(numbers[closest].tolist(), scaled.tolist(), strict=True)), best)

    def _matrix(self, scope: Scope, shelf: bool) -> _Matrix:
        import numpy as np

        if shelf:
            layout = scope.shelf.execute(
                "SELECT file, min(no), stamp FROM nodes JOIN files ON key = file GROUP BY 1"
            )
        else:
            layout = scope.db.execute(
                "SELECT ?, total(first * session) FROM episodes", (scope.index.generation,)
            )
        stamp = layout.fetchall(), self._vectors_stamp()
        if (known := self._matrices.get(shelf)) and known.stamp == stamp:
            return known
        texts = _texts(scope, shelf)
        distinct = list(dict.fromkeys(text for _, _, text in texts))
        places, vectors = VectorCache(self._store, self.embedder).cached(distinct)
        rows = {distinct[place]: row for row, place in enumerate(places)}
        keys: dict[str, int] = {}
        table = np.array(
            [
                (no, rows[text], keys.setdefault(agent, len(keys)))
                for no, agent, text in texts
                if text in rows
            ],
            np.int64,
        ).reshape(-1, 3)
        self._matrices[shelf] = _Matrix(stamp, table[:, 0], table[:, 1], table[:, 2], keys, vectors)
        return self._matrices[shelf]

    def _vectors_stamp(self) -> list[tuple[int, int]]:
        found = []
        for path in self._store.folder.glob(f"{vectors_path(self._store).name}*"):
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            if status.st_size and not path.name.endswith("-shm"):
                found.append((status.st_size, status.st_mtime_ns))
        return sorted(found)


def update_vectors(store: Store, embedder: Embedder | None, report: Report = ignore) -> Embedded:
    """Embed what lacks a vector, and drop the vectors of what is gone. Needs no gate."""
    if embedder is None:
        return Embedded(None)
    with open_scope(store, View()) as scope:
        texts = list(dict.fromkeys(text for shelf in (True, False) for _, _, text in _texts(scope, shelf)))
    if not texts and not vectors_path(store).exists():
        return Embedded(embedder.name)
    cache = VectorCache(store, embedder)
    pruned = cache.prune([*_UNRELATED, *texts])
    cache.embed(_UNRELATED)
    added = len({*_UNRELATED, *texts}) - cache.count()
    if added:
        cache.embed(texts, report)
    return Embedded(embedder.name, added, pruned, len(texts))


def _texts(scope: Scope, shelf: bool) -> list[tuple[int, str, str]]:
    """Each item's number, agent and text; the newest docs first, as they are embedded in this order."""
    if shelf:
        rows = scope.shelf.execute("SELECT -no, agent, title, text, quality FROM nodes")
        return [(no, key, f"{title}\n{text}" if quality else text) for no, key, title, text, quality in rows]
    return scope.db.execute(
        "SELECT no, agent, text FROM docs WHERE status != 'hidden' ORDER BY no DESC"
    ).fetchall()
