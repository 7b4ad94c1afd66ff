"""Where a question's words occur in one view, and what each is worth there."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterable
from math import log

import msgspec
from msgspec import Struct

from tesserae_core.recall import tuning
from tesserae_core.recall.question import Question
from tesserae_core.recall.scope import Scope
from tesserae_core.recall.vocabulary import LIGHT, related

_OCCURRENCES = "SELECT group_concat(doc) FROM occurrences WHERE term = ?"
_MATCHES = "SELECT group_concat(rowid) FROM search WHERE search MATCH ?"
_RUNS = """
    SELECT first, first + docs FROM episodes WHERE session IN (SELECT no FROM sessions WHERE agent = ?1)
    UNION ALL SELECT no, no + 1 FROM docs WHERE session = 0 AND +agent = ?1 ORDER BY 1
"""
_SHORTEST_PREFIX = 3
_numbers = msgspec.json.Decoder(list[int]).decode


class Signal(Struct, gc=False):
    """A term, a phrase, or any of several related terms."""

    weight: float
    places: list[int]
    """Item numbers in order. A term's has one entry for each time it occurs."""
    docs: set[int]
    terms: list[str]
    is_phrase: bool = False


class Postings:
    def __init__(self, scope: Scope, *, raw: bool, distilled: bool) -> None:
        self._db = scope.db if raw else None
        self._shelf = scope.shelf if distilled and scope.shelved else None
        self._shelved = scope.shelved if distilled else set()
        self._runs: list[tuple[int, int]] | None = None
        self.size = len(self._shelved)
        if raw and scope.key:
            self._runs = _joined(scope.db.execute(_RUNS, (scope.key,)))
            self.size += sum(end - first for first, end in self._runs)
        elif raw:
            self.size += int(scope.db.execute("SELECT total(docs) FROM episodes").fetchone()[0])

    def signals(self, question: Question) -> list[Signal]:
        """A term that occurs nowhere is among them too, with no places."""
        weights = {
            term: (1 + log(count)) * (tuning.LIGHT if term in LIGHT else 1.0)
            for term, count in question.terms.items()
        }
        exact = {term: self.term(term, weight) for term, weight in weights.items()}
        kept = sorted(exact, key=lambda term: -exact[term].weight * bool(exact[term].docs))[
            : tuning.TERMS_KEPT
        ]
        found = [exact[term] for term in kept]
        for term in kept:
            if group := related(term):
                pattern = " OR ".join(f'"{one}"' for one in group)
                found.append(self._matching(pattern, group, tuning.RELATED * weights[term]))
                exact[term].weight *= 1 - tuning.RELATED * bool(exact[term].docs)
            elif start := self._start_of_a_word(term, question, bool(exact[term].docs)):
                found.append(self._matching(f'"{start}"*', [term], tuning.PREFIX))
        for run, weight in question.phrases.items():
            if all(term in exact and exact[term].docs for term in run):
                found.append(self._matching(f'"{" ".join(run)}"', list(run), weight, is_phrase=True))
        return [one for place, one in enumerate(found) if one.docs or place < len(kept)]

    def term(self, term: str, weight: float = 1.0) -> Signal:
        places = self._places(_OCCURRENCES, term)
        docs = set(places)
        return Signal(weight * self.rarity(len(docs)), places, docs, [term])

    def rarity(self, docs: int) -> float:
        return float(log(1 + (self.size - docs + 0.5) / (docs + 0.5)) ** tuning.RARITY)

    def _matching(self, pattern: str, terms: list[str], weight: float, *, is_phrase: bool = False) -> Signal:
        """Terms hold only letters and digits, so they are safe inside a pattern's quotes."""
        places = self._places(_MATCHES, pattern)
        return Signal(weight * self.rarity(len(places)), places, set(places), terms, is_phrase)

    @staticmethod
    def _start_of_a_word(term: str, question: Question, known: bool) -> str:
        """An unknown last word may be half typed, and a lone CJK character is indexed only within pairs."""
        if len(term) == 1 and term > "\u3040":
            return term
        half_typed = not known and len(term) >= _SHORTEST_PREFIX and question.unfinished.startswith(term[:-1])
        return term if half_typed else ""

    def _places(self, query: str, value: str) -> list[int]:
        found = [-no for no in reversed(_fetch(self._shelf, query, value)) if -no in self._shelved]
        docs = _fetch(self._db, query, value)
        if self._runs is None:
            return found + docs
        for first, end in self._runs if docs else ():
            found += docs[bisect_left(docs, first) : bisect_left(docs, end)]
        return found


def _joined(runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for first, end in runs:
        found.append((found.pop()[0] if found and found[-1][1] == first else first, end))
    return found


def _fetch(db: sqlite3.Connection | None, query: str, value: str) -> list[int]:
    """One string for the whole list costs a fraction of a row for each entry."""
    joined = db and db.execute(query, (value,)).fetchone()[0]
    return _numbers(f"[{joined}]") if joined else []
