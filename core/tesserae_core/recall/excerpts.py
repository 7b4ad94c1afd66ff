"""Choosing the part of a turn or a note that a hit shows."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall.items import Item
from tesserae_core.words import clip, terms

_GAP = "\n…\n"
_CUT_REACH = 80
_MARK = 20
_ENDING = 80


def around(item: Item, passages: Sequence[Item], span: tuple[int, int], limit: int) -> tuple[str, int, int]:
    """The item with as much of its turn as fits, `span` first, and the span of the turn that this is.

    `passages` are the turn's that the view may show. The text never crosses one that it may not.
    """
    run = _unbroken(item, passages)
    text, offset = "".join(one.text for one in run), run[0].start if run else 0
    start, end = item.start - offset, item.end - offset
    if not item.is_finding:
        heading = ""
    elif start < 0 or end > len(text):
        return clip(item.text, limit), item.start, item.end
    elif shows(text[start:end], item):
        heading = item.text[: max(0, item.text.find(text[start:end][:_MARK]))]
    else:  # it joins several turns, as a failure and its fix do
        return (
            clip(f"{item.text}\n{text[end : end + limit].strip()}".strip(), limit),
            item.start,
            item.end,
        )
    room = limit - (end - start) - (len(heading + _GAP) if heading else 0)
    if room < 0:
        return clip(item.text, limit), item.start, item.end
    before = min(room, start - max(0, span[0] - offset))
    after = min(room - before, min(len(text), span[1] - offset) - end)
    start, end, room = start - before, end + after, room - before - after
    low = max(0, start - max(room // 2, room - (len(text) - end)))
    high = min(len(text), end + room - (start - low))
    if low:
        cuts = (text.find(mark, low, min(start, low + _CUT_REACH)) for mark in "\n ")
        low = next((cut + 1 for cut in cuts if cut >= 0), start)
    if high < len(text):
        cuts = (text.rfind(mark, max(end, high - _CUT_REACH), high) for mark in "\n ")
        high = next((cut for cut in cuts if cut >= 0), end)
    window = text[low:high].strip()
    if heading.rpartition(" › ")[2].strip(": ") not in window:
        window = heading.rstrip() + _GAP + window
    return window, low + offset, high + offset


def shows(text: str, finding: Item) -> bool:
    """Whether a text holds what a finding says. That may differ in its markup, and add the heading above."""
    if finding.kind == "fix" and finding.speaker in ("command", "result") and finding.text not in text:
        return False
    ending = terms(finding.text[-_ENDING:])[1:]
    return set(terms(text)).issuperset(ending)


def best_lines(text: str, weights: Mapping[str, float], limit: int = HIT_CHARS) -> str:
    """The lines that hold the weightiest terms, in their own order, and then those beside them."""
    if len(text) <= limit:
        return text
    lines, held = _lines(text, limit // 2)
    worth = [sum(weights[term] for term in sorted(found.intersection(weights))) for found in held]
    best = max(range(len(lines)), key=worth.__getitem__, default=0)
    chosen, room = [], limit
    for place in sorted(range(len(lines)), key=lambda place: (-worth[place], abs(place - best - 0.25))):
        if (cost := len(lines[place]) + len(_GAP)) <= room:
            chosen.append(place)
            room -= cost
    chosen.sort()
    return "".join(
        ("\n" if place - 1 in chosen else _GAP) * (place != chosen[0]) + lines[place] for place in chosen
    )


@lru_cache(maxsize=256)
def _lines(text: str, most: int) -> tuple[list[str], list[set[str]]]:
    """With the terms of each. An agent has few notes, and they come back in search after search."""
    lines = [piece for line in text.splitlines() for piece in _pieces(line, most)]
    return lines, [set(terms(line)) for line in lines]


def _pieces(line: str, most: int) -> list[str]:
    found = []
    while len(line) > most > 0:
        cut = next((at + 1 for mark in (". ", " ") if (at := line.rfind(mark, most // 3, most)) > 0), most)
        found.append(line[:cut])
        line = line[cut:].lstrip()
    return [*found, line] if line.strip() else found


def _unbroken(item: Item, passages: Sequence[Item]) -> list[Item]:
    """The passages that follow on one another from the one where the item begins, in both directions."""
    run: list[Item] = []
    for passage in passages:
        if run and run[-1].end != passage.start:
            if run[-1].end > item.start:
                break
            run = []
        run.append(passage)
    return run
