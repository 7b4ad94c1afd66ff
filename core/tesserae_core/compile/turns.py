"""Which of a session's archived turns count, and in what runs they are compiled."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from tesserae_core.transcripts.model import Turn

_EPISODE_TURNS = 250
LONGEST_EPISODE = 1000
_ECHOED = ("task", "report")


def standing(turns: Sequence[Turn]) -> list[Turn]:
    """Without what a rewind withdrew."""
    kept: list[Turn] = []
    places: dict[str, int] = {}
    for turn in turns:
        if turn.kind != "rewind":
            places[turn.id] = len(kept)
            kept.append(turn)
        elif turn.ref in places:
            first = places[turn.ref]
            while len(kept) > first:
                del places[kept.pop().id]
    return kept


def without_echoes(turns: Sequence[Turn]) -> list[Turn]:
    """A task or report in both the sub-agent's file and its parent's counts once, where it was first said."""
    if not any(turn.kind in _ECHOED for turn in turns):
        return list(turns)
    kept: list[Turn] = []
    said: dict[str, int] = {}
    for turn in turns:
        if turn.kind in _ECHOED and (place := said.get(turn.text.strip())) is not None:
            kept[place] = structs.replace(kept[place], kind=turn.kind)
            continue
        if turn.kind in ("assistant", *_ECHOED):
            said[turn.text.strip()] = len(kept)
        kept.append(turn)
    return kept


def episodes(turns: Sequence[Turn]) -> Iterator[Sequence[Turn]]:
    """Runs that begin where the user speaks. A new turn never moves an earlier boundary."""
    start = 0
    for place, turn in enumerate(turns):
        length = place - start
        if length >= LONGEST_EPISODE or (length >= _EPISODE_TURNS and turn.kind in ("user", "task")):
            yield turns[start:place]
            start = place
    if turns:
        yield turns[start:]
