"""Pick from a run of turns what a maintainer would write down."""

from collections.abc import Sequence

from tesserae_core.compile.model import Excerpt, Kind
from tesserae_core.transcripts.model import Turn
from tesserae_core.words import one_line

_CUES: dict[Kind, tuple[str, ...]] = {
    "cause": ("root cause", "because", "caused by"),
    "decision": ("decided", "instead of", "rather than", "chose"),
    "open": ("todo", "follow-up", "not yet"),
}
_RULE_CUES = ("always", "never", "from now on", "don't", "do not")


def extract(turns: Sequence[Turn], *, subagent: bool) -> list[Excerpt]:
    """The findings among consecutive turns of one session, in order."""
    found = []
    for turn in turns:
        if turn.kind not in ("user", "assistant", "report") or (subagent and turn.kind == "user"):
            continue
        start = 0
        for paragraph in turn.text.split("\n\n"):
            text = paragraph[:1000]
            if kind := _kind(turn, text.lower()):
                found.append(
                    Excerpt(kind, one_line(text, 79), text, [turn.id], start, start + len(text), 0.5)
                )
            start += len(paragraph) + 2
    return found


def _kind(turn: Turn, text: str) -> Kind | None:
    if turn.kind == "user":
        return "rule" if any(cue in text for cue in _RULE_CUES) else None
    for kind, cues in _CUES.items():
        if any(cue in text for cue in cues):
            return kind
    return "conclusion" if turn.kind == "report" and len(text) > 20 else None
