"""Notes as vectors, and which of them lie close together."""

import sqlite3
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from tesserae_core.engine import tuning
from tesserae_core.events import Progress, Report
from tesserae_core.ids import number
from tesserae_core.providers.embeddings import Embedder, Vectors
from tesserae_core.providers.local_embedder import LocalEmbedder
from tesserae_core.store import database
from tesserae_core.store.overlay import Link

_UNRELATED = (
    "The release script tags the commit and uploads the archive.",
    "Dark mode needs a lighter border on disabled buttons.",
    "The parser drops the last row when a CSV file has no final newline.",
    "Never share one socket between threads.",
    "We chose a trie for autocompletion because prefixes repeat.",
    "Translations live in one folder for each locale.",
)
"""Models differ in how alike they find any two texts, and these measure that."""


class Point(Struct, gc=False):
    """A note, as far as association reads it."""

    id: str
    agent: str
    text: str
    key: int
    """Of the text and the model."""
    members: list[str]


class Space:
    """Every note as a vector. A text is embedded once, and an interrupted run keeps its work."""

    def __init__(
        self, db: sqlite3.Connection, notes: Mapping[str, Point], embedder: Embedder, report: Report
    ) -> None:
        import numpy as np

        self._notes = sorted(notes.values(), key=lambda note: note.id)
        self._rows = {note.id: row for row, note in enumerate(self._notes)}
        probes = {number(embedder.name, text): text for text in _UNRELATED}
        texts = probes | {note.key: note.text for note in self._notes}
        self.keys = set(texts)
        kept = dict(db.execute("SELECT key, vector FROM vectors"))
        self.embedded = len({note.key for note in self._notes} - kept.keys())
        for fresh in _embedded(
            {key: text for key, text in texts.items() if key not in kept}, embedder, report
        ):
            with database.transaction(db):
                db.executemany("INSERT INTO vectors VALUES (?, ?)", fresh.items())
            kept |= fresh
        vectors = [kept[key] for key in (*probes, *(note.key for note in self._notes))]
        if len(set(map(len, vectors))) > 1:  # the name now means another model
            raise database.damage()
        matrix: Vectors = np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), -1)
        unrelated, self._matrix = matrix[: len(probes)], matrix[len(probes) :]
        floor = float((unrelated @ unrelated.T)[np.triu_indices(len(probes), 1)].mean())
        self._threshold = floor + tuning.CLOSENESS * (1 - floor)

    def neighbours(self, new: list[Point]) -> Iterator[Link]:
        """The closest few to each, a block of rows at a time, so that memory grows with the notes alone."""
        import numpy as np

        for start in range(0, len(new), tuning.BLOCK_ROWS):
            block = new[start : start + tuning.BLOCK_ROWS]
            rows = [self._rows[note.id] for note in block]
            scores = self._matrix[rows] @ self._matrix.T
            scores[range(len(rows)), rows] = -np.inf
            for note, row in zip(block, scores, strict=True):
                for _ in range(tuning.NEIGHBOURS):
                    best = int(row.argmax())
                    if row[best] < self._threshold:
                        break
                    other = self._notes[best]
                    yield link_between((note.id, note.agent), (other.id, other.agent), float(row[best]))
                    row[best] = -np.inf


def _embedded(texts: Mapping[int, str], embedder: Embedder, report: Report) -> Iterator[dict[int, bytes]]:
    """The local model uses one core for a text, so it gets threads. A server is asked one thing at a time."""
    keys, size = list(texts), tuning.EMBEDDED_AT_ONCE
    steps = [keys[start : start + size] for start in range(0, len(keys), size)]

    def embed(step: list[int]) -> dict[int, bytes]:
        rows = embedder.embed([texts[key] for key in step])
        return {key: row.tobytes() for key, row in zip(step, rows, strict=True)}

    pool, done = ThreadPoolExecutor(tuning.EMBEDDING_THREADS), 0
    try:
        for fresh in (pool.map if isinstance(embedder, LocalEmbedder) else map)(embed, steps):
            yield fresh
            report(Progress("associate", done := done + len(fresh), len(keys)))
    finally:
        pool.shutdown(cancel_futures=True)


def link_between(one: tuple[str, str], other: tuple[str, str], score: float) -> Link:
    (source, source_agent), (target, target_agent) = sorted([one, other])
    return Link(source, target, round(min(score, 1.0), 3), source_agent, target_agent)
