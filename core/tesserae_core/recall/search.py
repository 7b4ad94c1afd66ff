"""From ranked candidates to hits that each add something: a note, its finding and their passage are one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush

from msgspec import Struct

from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall import excerpts, tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.postings import Postings
from tesserae_core.recall.question import Question
from tesserae_core.recall.ranking import rank
from tesserae_core.recall.scope import Scope
from tesserae_core.words import terms

_SHINGLE = 4
_ABOUT_THE_AGENT = ("profile", "activity")
"""These are lists of words and titles, which match much and answer nothing."""


class Match(Struct, gc=False):
    item: Item
    score: float
    text: str
    """What it shows."""
    also: list[Item] = []
    """The findings that it stands in for, which count as read with it."""


class Search:
    def __init__(self, scope: Scope, question: Question, *, raw: bool, distilled: bool) -> None:
        self.scope = scope
        self.question = question
        self.closeness: Mapping[int, float] = {}
        """By item number, closest first, where there are vectors."""
        self.cosine = 0.0
        """The closest vector's, above that of unrelated text."""
        self._distilled = distilled
        postings = Postings(scope, raw=raw, distilled=distilled)
        self._size = postings.size
        self._signals = postings.signals(question)
        self.weights: dict[str, float] = {}
        for signal in self._signals:
            for term in () if signal.is_phrase else signal.terms:
                self.weights[term] = self.weights.get(term, 0.0) + signal.weight
        self._scores: dict[int, float] = {}

    def matches(self, limit: int) -> list[Match]:
        found: list[Match] = []
        taken: dict[str, Match] = {}
        wording = Wording()
        for match in self._in_order(limit):
            if first := taken.get(match.item.id):
                first.also = first.also + match.also
            elif wording.adds(match.text):
                taken[match.item.id] = match
                found.append(match)
                if len(found) >= limit:
                    break
        return found

    def may_answer(self, item: Item) -> bool:
        return item.kind not in _ABOUT_THE_AGENT and item.no not in self.scope.overtaken

    def gist(self) -> str:
        """The question without the names that are all over this memory, which would swamp its vector."""
        most = tuning.EVERYWHERE * max(self._size, tuning.CANDIDATES)
        common = {one.terms[0] for one in self._signals if len(one.terms) == 1 and len(one.docs) > most}
        words = self.question.text.split()
        return " ".join(word for word in words if not (found := terms(word)) or not common.issuperset(found))

    def coverage(self, text: str) -> float:
        """The share of the question's weight that a text matches."""
        held = set(terms(text))
        single = [signal for signal in self._signals if not signal.is_phrase]
        matched = sum(signal.weight for signal in single if not held.isdisjoint(signal.terms))
        return matched / (sum(signal.weight for signal in single) or 1.0)

    def _in_order(self, limit: int) -> Iterator[Match]:
        ranked = rank(self.scope, self.question, self._signals, self.closeness, limit)
        self._scores = {one.item.no: one.score for one in ranked}
        waiting = [(-one.score, place, one.item) for place, one in enumerate(ranked)]
        heapify(waiting)
        seen: set[str] = set()
        turns: Counter[tuple[int, int]] = Counter()
        linked: set[str] = set()
        while waiting:
            negated, place, item = heappop(waiting)
            if item.text in seen or not self.may_answer(item):
                continue
            if item.session:
                turn = item.session, item.position
                if (score := self._scores[item.no] * tuning.SAME_TURN ** turns[turn]) < -negated:
                    heappush(waiting, (-score, place, item))
                    continue
                turns[turn] += 1
            seen.add(item.text)
            match = self._shown(item, -negated)
            yield match
            if match.item.is_note and match.item.id not in linked:
                from tesserae_core.recall.links import linked_notes

                linked.add(match.item.id)
                for other, closeness in linked_notes(self.scope, match.item):
                    if other.id not in linked:
                        linked.add(other.id)  # so that links are followed one step, not in chains
                        score = match.score * tuning.LINKED * min(1.0, closeness)
                        heappush(waiting, (-score, len(ranked) + len(linked), other))

    def _shown(self, item: Item, score: float) -> Match:
        if item.is_distilled:
            return Match(item, score, excerpts.best_lines(item.text, self.weights))
        match = self._in_its_turn(item, score)
        for finding in match.also if self._distilled else ():
            if note := self._note_for(finding, score):
                weights = dict.fromkeys(terms(finding.text), 0.5) | self.weights
                return Match(note, score, excerpts.best_lines(note.text, weights), [finding])
        return match

    def _in_its_turn(self, item: Item, score: float) -> Match:
        """A passage gives way to the finding in it, if that is what matched."""
        if not item.session:
            return Match(item, score, excerpts.best_lines(item.text, self.weights), [item])
        docs = self.scope.docs(
            "session = ? AND position = ? AND start < ? AND end > ? ORDER BY d.no",
            *(item.session, item.position, item.end + HIT_CHARS, item.start - HIT_CHARS),
            absorbed=True,
        )
        text, start, end = excerpts.around(item, [one for one in docs if one.is_passage])
        if item.is_finding:
            return Match(item, score, text, [item])
        inside = [
            one
            for one in docs
            if one.is_finding
            and start <= one.start < one.end <= end
            and self._scores.get(one.no, 0.0) >= score * tuning.FINDING_STANDS_IN
            and excerpts.shows(text, one)
        ]
        inside.sort(key=lambda one: -self._scores[one.no])
        return Match(inside[0] if inside else item, score, text, inside)

    def _note_for(self, finding: Item, score: float) -> Item | None:
        """The note that absorbed a finding, or else one that covers it and answers nearly as well."""
        if self.scope.is_absorbed(finding) and self.scope.absorbed[finding.id] not in self.scope.overtaken:
            return self.scope.nodes("no = ?", -self.scope.absorbed[finding.id])[0]
        if finding.status != "live" or finding.id in self.scope.absorbed:
            return None
        covering = "no IN (SELECT note FROM refs WHERE member = ? AND state = 'quoted') AND kind != 'index'"
        for note in self.scope.nodes(covering, finding.id):
            if note.no in self.scope.overtaken:
                continue
            if Wording(note.text).share(finding.text) >= tuning.REPEAT or (
                note.quality == "llm" and self._scores.get(note.no, 0.0) >= score * tuning.NOTE_STANDS_IN
            ):
                return note
        return None


class Wording:
    """The runs of words in the texts so far."""

    def __init__(self, text: str = "") -> None:
        self._runs = _runs(text)

    def share(self, text: str) -> float:
        runs = _runs(text)
        return len(runs & self._runs) / len(runs) if runs else 1.0

    def adds(self, text: str) -> bool:
        """Whether a text is more than a repeat. If so, it is taken in."""
        runs = _runs(text)
        if len(runs & self._runs) >= tuning.REPEAT * len(runs):
            return False
        self._runs |= runs
        return True


def _runs(text: str) -> set[tuple[str, ...]]:
    words = text.lower().split()
    return set(zip(*(words[skip:] for skip in range(min(_SHINGLE, len(words)))), strict=False))
