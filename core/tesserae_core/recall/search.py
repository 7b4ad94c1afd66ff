"""From ranked candidates to hits that each add something: a note, its finding and their passage are one."""

from collections.abc import Iterator, Mapping, Set
from functools import lru_cache
from heapq import heappop, heappush

from msgspec import Struct

from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall import excerpts, tuning
from tesserae_core.recall.gathering import Gathered, Gatherer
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

    def matches(self, limit: int, *, across_turns: bool = True) -> list[Match]:
        """With `across_turns`, a finding's hit also takes in weaker matches from the rest of its session."""
        ranked = rank(self.scope, self.question, self._signals, self.closeness, limit)
        self._scores = {one.item.no: one.score for one in ranked}
        waiting = [(-one.score, place, one.item) for place, one in enumerate(ranked)]
        taken: dict[str, Match] = {}
        linked: set[str] = set()
        gatherer, wording = Gatherer(self.scope, ranked, across_turns=across_turns), Wording()
        while waiting and len(taken) < limit:
            negated, _, item = heappop(waiting)
            if gatherer.has_shown(item) or not self.may_answer(item):
                continue
            match, shown = self._shown(item, -negated, gatherer)
            if first := taken.get(match.item.id):
                first.also = first.also + match.also
            elif wording.adds(match.text) or match.item.id in self.scope.absorbed:  # those were asked for
                taken[match.item.id] = match
            gatherer.note(item, shown if taken.get(match.item.id) is match else None)
            if shown:
                match.text += shown.text
                match.also += [one for one in shown.others if one.is_finding]
            for score, other in self._linked(match, linked):
                heappush(waiting, (-score, len(ranked) + len(linked), other))
        return list(taken.values())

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

    def _linked(self, match: Match, linked: set[str]) -> Iterator[tuple[float, Item]]:
        if match.item.is_note and match.item.id not in linked:
            from tesserae_core.recall.links import linked_notes

            linked.add(match.item.id)
            for other, closeness in linked_notes(self.scope, match.item):
                if other.id not in linked:
                    linked.add(other.id)  # so that links are followed one step, not in chains
                    yield match.score * tuning.LINKED * min(1.0, closeness), other

    def _shown(self, item: Item, score: float, gatherer: Gatherer) -> tuple[Match, Gathered | None]:
        """The hit, and what it shows of its session unless it is a note or a memo."""
        if item.session:
            shown = gatherer.gather(item, score)
            match = self._in_its_turn(item, score, shown)
        else:
            text = excerpts.best_lines(item.text, self.weights)
            match = Match(item, score, text, [] if item.is_distilled else [item])
        for finding in match.also if self._distilled else ():
            if note := self._note_for(finding, score):
                weights = dict.fromkeys(terms(finding.text), 0.5) | self.weights
                return Match(note, score, excerpts.best_lines(note.text, weights), [finding]), None
        return match, shown if item.session else None

    def _in_its_turn(self, item: Item, score: float, shown: Gathered) -> Match:
        """A passage gives way to the finding in it, if that is what matched. `shown` takes the final span."""
        docs = self.scope.docs(
            "session = ? AND position = ? AND start < ? AND end > ? ORDER BY d.no",
            *(item.session, item.position, item.end + HIT_CHARS, item.start - HIT_CHARS),
            absorbed=True,
        )
        passages, room = [one for one in docs if one.is_passage], HIT_CHARS - len(shown.text)
        text, shown.start, shown.end = excerpts.around(item, passages, (shown.start, shown.end), room)
        if item.is_finding:
            return Match(item, score, text, [item])
        inside = [
            one
            for one in docs
            if one.is_finding
            and shown.start <= one.start < one.end <= shown.end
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
            if _share(finding.text, _runs(note.text)) >= tuning.REPEAT or (
                note.quality == "llm" and self._scores.get(note.no, 0.0) >= score * tuning.NOTE_STANDS_IN
            ):
                return note
        return None


class Wording:
    """The runs of words in the texts so far."""

    def __init__(self) -> None:
        self._runs: set[tuple[str, ...]] = set()

    def share(self, text: str) -> float:
        return _share(text, self._runs)

    def adds(self, text: str) -> bool:
        """Whether a text is more than a repeat. If so, it is taken in."""
        runs = _runs(text)
        if len(runs & self._runs) >= tuning.REPEAT * len(runs):
            return False
        self._runs |= runs
        return True


def _share(text: str, known: Set[tuple[str, ...]]) -> float:
    runs = _runs(text)
    return len(runs & known) / len(runs) if runs else 1.0


@lru_cache(maxsize=128)
def _runs(text: str) -> frozenset[tuple[str, ...]]:
    """Cached, since a long note is compared with one finding after another."""
    words = text.lower().split()
    return frozenset(zip(*(words[skip:] for skip in range(min(_SHINGLE, len(words)))), strict=False))
