"""What a question's words earn a doc: by BM25, and from the passages round it and its session."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from msgspec import Struct

from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.postings import Signal


class Setting(Struct, gc=False):
    first: int
    end: int
    """The numbers of the passages of its run of turns."""
    anchor: int | None
    """The passage that it is, or begins in."""


def word_scores(
    items: Mapping[int, Item], settings: Mapping[int, Setting], signals: Sequence[Signal]
) -> dict[int, float]:
    """A set of signals is an integer with a bit for each, so a doc costs little for those that it lacks."""
    steps = _steps()
    anchors = {setting.anchor for setting in settings.values() if setting.anchor}
    held = _held({anchor + step for anchor in anchors for step, _ in steps}.union(items), signals)

    @cache
    def members(bits: int) -> list[Signal]:
        return [signal for place, signal in enumerate(signals) if bits >> place & 1]

    @cache
    def weight(bits: int) -> float:
        return sum(signal.weight for signal in members(bits))

    sessions: dict[int, float] = {}
    scores = {}
    for no, item in items.items():
        own = held.get(no, 0)
        score = _bm25(item, members(own))
        if setting := settings.get(no):
            if setting.first not in sessions:
                sessions[setting.first] = _session(setting, signals)
            score += sessions[setting.first]
            counted = 0
            for step, share in steps if (anchor := setting.anchor or 0) else ():
                new = held.get(anchor + step, 0) & ~(counted if step else own)
                if new and setting.first <= anchor + step < setting.end:
                    counted |= new
                    score += share * (weight(new) - (1 - tuning.ECHO) * weight(new & own))
        scores[no] = score
    return scores


def _steps() -> list[tuple[int, float]]:
    """How far a passage may lie from a doc's own, with the share that it lends. The greatest come first."""
    before = [(-gap, share) for gap, share in enumerate(tuning.BEFORE, 1)]
    around = sorted([*before, *enumerate(tuning.AFTER, 1)], key=lambda pair: -pair[1])
    return [(0, tuning.BEFORE[0]), *around]


def _held(numbers: set[int], signals: Iterable[Signal]) -> dict[int, int]:
    held: dict[int, int] = {}
    for place, signal in enumerate(signals):
        bit = 1 << place
        for no in signal.docs & numbers:
            held[no] = held.get(no, 0) | bit
    return held


def _bm25(item: Item, signals: Iterable[Signal]) -> float:
    usual = tuning.NOTE_CHARS if item.is_note else tuning.USUAL_CHARS
    damping = tuning.SATURATION * (1 + tuning.LENGTH_BIAS * (len(item.text) / usual - 1))
    no, total = item.no, 0.0
    for signal in signals:
        times = bisect_right(signal.places, no) - bisect_left(signal.places, no)
        total += signal.weight * times / (times + damping)
    return (1 + tuning.SATURATION) * total


def _session(setting: Setting, signals: Sequence[Signal]) -> float:
    half = 0.5 + (setting.end - setting.first) / tuning.SESSION_PASSAGES / 2
    total = 0.0
    for signal in signals:
        times = bisect_left(signal.places, setting.end) - bisect_left(signal.places, setting.first)
        total += signal.weight * times / (times + half)
    return tuning.SESSION * total
