"""Scoring: a doc's own words, those of the passages round it and of its session, and who spoke when.

The words alone choose a few candidates from the postings. Only those are read and scored in full.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import islice

from msgspec import Struct

from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.postings import Signal
from tesserae_core.recall.question import Question
from tesserae_core.recall.scope import Scope
from tesserae_core.recall.wordscores import Setting, word_scores
from tesserae_core.store.database import IN_LIST, listed

_SETTINGS = f"""
    SELECT d.no, first, first + passages, CASE WHEN kind IS NULL THEN d.no ELSE (
        SELECT max(p.no) FROM docs AS p
        WHERE (p.session, p.position) = (d.session, d.position) AND p.kind IS NULL AND p.start <= d.start
    ) END
    FROM docs AS d JOIN episodes AS e ON (e.session, e.no) = (d.session, d.episode)
    WHERE d.no {IN_LIST} AND d.session
"""
_LONGEST_NAME = 30
_ANNOUNCING = ("Now ", "Next", "I'll ", "I’ll ", "I'm ", "I’m ")


class Scored(Struct, gc=False):
    item: Item
    score: float


def rank(
    scope: Scope, question: Question, signals: Sequence[Signal], closeness: Mapping[int, float], limit: int
) -> list[Scored]:
    """Best first. `closeness` is how near each item's vector is to the question's, from 0 to 1."""
    signals = [signal for signal in signals if signal.docs]
    items = _candidates(scope, signals, closeness, limit)
    settings = {no: Setting(*rest) for no, *rest in scope.db.execute(_SETTINGS, (listed(items),))}
    words = word_scores(items, settings, signals)
    if scope.raw:
        words |= {no: score * tuning.NOTE for no, score in words.items() if no not in settings}
    best = max(words.values(), default=0.0) or 1.0
    times = [item.at for item in items.values()]
    oldest, span = min(times, default=0), max(times, default=0) - min(times, default=0) or 1
    scored = []
    for no, item in items.items():
        score = words[no] / best + (_meaning(no, settings.get(no), closeness) if closeness else 0.0)
        newer = 1 + tuning.NEWER * (item.at - oldest) / span
        scored.append(Scored(item, score * newer * _standing(item, question)))
    return sorted(scored, key=lambda one: (-one.score, one.item.id))


def _candidates(
    scope: Scope, signals: Sequence[Signal], closeness: Mapping[int, float], limit: int
) -> dict[int, Item]:
    order = _by_words_alone(signals)
    waiting = (no for no in order if no > 0)
    wanted = limit * tuning.CANDIDATES_A_HIT
    size = max(tuning.CANDIDATES, wanted)
    items: dict[int, Item] = {}
    leaders: dict[str, Item] = {}
    repeated: set[str] = set()
    for _ in range(0, max(tuning.MOST_CANDIDATES, size), size):  # repeats must not crowd out the rest
        batch = list(islice(waiting, size))
        fetched = _fetch(scope, batch)
        for item in (fetched[no] for no in batch if no in fetched):
            if leaders.setdefault(item.text, item) is item:
                items[item.no] = item
            elif item.text not in repeated or item.is_finding != leaders[item.text].is_finding:
                repeated.add(item.text)
                items[item.no] = item
        if len(leaders) >= wanted or len(batch) < size:
            break
    passages = islice((item for item in leaders.values() if item.is_passage), tuning.WIDENED)
    beside = {item.no + step: item.session for item in passages for step in (-1, 1, 2)}
    items |= {
        no: item for no, item in _fetch(scope, [no for no in beside if no > 0 and no not in items]).items()
        if item.session == beside[no] and item.is_passage
    }  # fmt: skip
    others = [no for no in order if no < 0][:wanted] + list(islice(closeness, tuning.MEANING_CANDIDATES))
    return items | _fetch(scope, [no for no in others if no not in items])


def _by_words_alone(signals: Sequence[Signal]) -> list[int]:
    """Best first. Once the rarer words have found plenty, the common ones only add to what they found."""
    rough: dict[int, float] = {}
    for signal in sorted(signals, key=lambda one: len(one.docs)):
        weight = signal.weight
        raised = {no: rough[no] + weight for no in signal.docs.intersection(rough)}
        if len(rough) < tuning.PLENTY:
            rough.update(dict.fromkeys(signal.docs, weight))
        else:
            rough.update(dict.fromkeys(signal.places[: bisect_left(signal.places, 0)], weight))
        rough.update(raised)
    return sorted(rough, key=rough.__getitem__, reverse=True)


def _fetch(scope: Scope, numbers: Sequence[int]) -> dict[int, Item]:
    docs, nodes = [no for no in numbers if no > 0], [-no for no in numbers if no < 0]
    found = scope.docs(f"d.no {IN_LIST}", listed(docs), absorbed=True) if docs else []
    found += scope.nodes(f"no {IN_LIST}", listed(nodes)) if nodes else []
    return {item.no: item for item in found}


def _meaning(no: int, setting: Setting | None, closeness: Mapping[int, float]) -> float:
    own = around = closeness.get(no, 0.0)
    if setting and setting.anchor:
        beside = range(max(setting.first, setting.anchor - 2), min(setting.end, setting.anchor + 3))
        around = max(closeness.get(other, 0.0) for other in beside)
    return tuning.MEANING * (own + tuning.MEANING_AROUND * (around - own))


def _standing(item: Item, question: Question) -> float:
    weights = tuning.WEIGHTS
    if item.is_finding:
        factor = weights["memo" if item.kind == "memo" else "finding"] * weights.get(item.speaker, 1.0)
    else:
        factor = weights.get(item.kind, 1.0)
    if item.kind in question.kinds:
        factor *= tuning.INTENT
    if is_narration(item):
        factor *= tuning.NARRATION
    if item.pinned:
        factor *= tuning.PINNED
    if item.status != "live":
        factor *= tuning.WITHDRAWN
    if (question.of_the_user and item.speaker in ("user", "answer", "refusal")) or item.text[
        :_LONGEST_NAME
    ].partition(": ")[0] in question.names:
        factor *= tuning.SPEAKER
    if question.periods and item.no > 0:
        factor *= 1 + (tuning.DATED - 1) * max(period.nearness(item.at) for period in question.periods)
    if question.quoted:
        text = " ".join(item.text.lower().split())
        factor *= 1 + sum(phrase in text for phrase in question.quoted)
    return factor


def is_narration(item: Item) -> bool:
    if item.kind != "assistant" or item.end >= tuning.USUAL_CHARS:
        return False
    text = item.text
    return text.endswith(":") or text.startswith(_ANNOUNCING) or "Let me " in text
