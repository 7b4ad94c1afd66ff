"""Spending a hit's spare room on the other matches of its session, so that they need no hit of their own."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall import tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.ranking import Scored, is_narration
from tesserae_core.recall.scope import Scope

_INTERRUPTED = """
    SELECT 1 FROM docs WHERE session = ? AND position BETWEEN ? AND ? AND speaker = 'user' LIMIT 1
"""
_MARK = "\n… ["
_ID_CHARS = 8


class Gathered(Struct, gc=False):
    start: int
    end: int
    """The span of the hit's own turn that it must show."""
    others: list[Item]
    """The matches that lie apart from that span."""

    @property
    def text(self) -> str:
        return "".join(map(_quoted, self.others))


class Gatherer:
    """It knows what the hits so far have shown."""

    def __init__(self, scope: Scope, ranked: Sequence[Scored], *, across_turns: bool) -> None:
        self._scope = scope
        self._across_turns = across_turns
        self._texts: set[str] = set()
        self._spans: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self._sessions: dict[int, list[tuple[int, Scored]]] = defaultdict(list)
        absorbed = [one.item for one in ranked if scope.is_absorbed(one.item)] if scope.absorbed else []
        for place, one in enumerate(ranked):
            item = one.item
            if item.status == "live" and not item.pinned and not (absorbed and _meets(item, absorbed)):
                self._sessions[item.session].append((place, one))

    def gather(self, item: Item, score: float) -> Gathered:
        """A match that is good enough for a hit of its own joins only a hit from the same reply."""
        found = Gathered(item.start, item.end, [])
        room = HIT_CHARS - len(item.text)
        if item.status != "live":
            return found
        for place, one in self._sessions[item.session][: tuning.TRIED_A_HIT]:
            other = one.item
            if one.score < score * tuning.GATHERED or len(found.others) == tuning.GATHERED_A_HIT:
                break
            if one.score > score or other.text == item.text or len(other.text) > room:
                continue
            if self.has_shown(other) or _meets(other, found.others):
                continue
            if other.position == item.position:
                start, end = min(found.start, other.start), max(found.end, other.end)
                if (more := end - start - (found.end - found.start)) <= room:
                    found.start, found.end, room = start, end, room - more
                    continue
            elif not (self._across_turns and item.is_finding):
                continue  # a passage is part of one turn
            if len(other.text) < tuning.SHORTEST_GATHERED or is_narration(other):
                continue
            cost = len(_quoted(other))
            if cost <= room and (place >= tuning.STANDING_ALONE or self._in_one_reply(item, other)):
                found.others.append(other)
                room -= cost
        return found

    def note(self, item: Item, shown: Gathered | None) -> None:
        self._texts.add(item.text)
        if shown:
            self._spans.setdefault((item.session, item.position), []).append((shown.start, shown.end))
            for other in shown.others:
                self.note(other, Gathered(other.start, other.end, []))

    def has_shown(self, item: Item) -> bool:
        if item.text in self._texts:
            return True
        spans = self._spans.get((item.session, item.position))
        if not spans or item.pinned or item.kind == "fix":  # a fix says more than its span does
            return False
        seen = sum(max(0, min(end, item.end) - max(start, item.start)) for start, end in spans)
        return seen >= tuning.REPEAT * (item.end - item.start)

    def _in_one_reply(self, one: Item, other: Item) -> bool:
        between = sorted((one.position, other.position))
        return not self._scope.db.execute(_INTERRUPTED, (one.session, *between)).fetchone()


def pieces(text: str) -> list[str]:
    """A hit's own text, and each match that it gathered."""
    return text.split(_MARK)


def _meets(item: Item, others: Sequence[Item]) -> bool:
    return any(
        one.text == item.text
        or (
            (one.session, one.position) == (item.session, item.position)
            and one.overlaps(item.start, item.end)
        )
        for one in others
    )


def _quoted(item: Item) -> str:
    """It names its speaker, so that no tool's output passes for the user's words, and its id to drill by."""
    return f"{_MARK}{item.speaker} {item.id.partition(':')[2][:_ID_CHARS]}] {item.text.strip()}"
