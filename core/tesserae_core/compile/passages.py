"""Cutting a turn into the passages that search returns."""

from collections.abc import Iterator

from tesserae_core.transcripts.model import Turn

_LONGEST = 700
_SHORTEST = 200
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", " ")


def spans(turn: Turn) -> Iterator[tuple[int, int]]:
    """Consecutive spans of the turn's text, each ending at the strongest break in reach."""
    if turn.kind == "edit":
        return
    text, start = turn.text, 0
    while len(text) - start > _LONGEST:
        cuts = (text.rfind(mark, start + _SHORTEST, start + _LONGEST) for mark in _BREAKS)
        end = next((cut + 1 for cut in cuts if cut >= 0), start + _LONGEST)
        if not text[start:end].isspace():
            yield start, end
        start = end
    if text[start:].strip():
        yield start, len(text)
