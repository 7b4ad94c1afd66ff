"""What a question asks for. It is only ever text: no character in it is an operator."""

from collections import Counter
from itertools import pairwise

from msgspec import Struct

from tesserae_core.errors import InputError
from tesserae_core.limits import QUERY_CHARS
from tesserae_core.recall import tuning
from tesserae_core.recall.dates import Period, periods
from tesserae_core.words import terms

_THE_USER = frozenset(terms("user maintainer owner"))
_WISHES = frozenset(terms("want prefer ask say said tell told insist expect like"))

_CUES = {
    ("command", "runbook"): ("how do i", "how can i", "how do we", "how to", "command", "run"),
    ("cause", "decision", "fix", "gotcha"): ("why", "cause", "caused", "causing", "reason"),
    ("fix", "cause", "gotcha"): ("fail", "fails", "failing", "failed", "error", "fix", "fixed", "broken"),
    ("rule", "memo", "decision", "user", "refusal", "answer"): (
        *("should", "may i", "must", "allowed", "rule", "convention", "policy", "prefer", "always", "never"),
    ),
    ("open",): ("todo", "left", "remaining", "outstanding", "unfinished"),
}


class Question(Struct):
    text: str
    terms: dict[str, int]
    """With how often each occurs."""
    phrases: dict[tuple[str, ...], float]
    """Runs of terms, with their weights."""
    quoted: list[str]
    unfinished: str
    """The last word as typed, which may be only the start of one."""
    periods: list[Period]
    names: set[str]
    """The capitalised words, any of which may be a speaker's."""
    kinds: set[str]
    """The kinds of finding or turn that its form calls for."""
    of_the_user: bool
    """Whether it asks what the user said or wants."""


def parse(text: str) -> Question:
    if len(text) > QUERY_CHARS:
        raise InputError(f"A query may have at most {QUERY_CHARS:,} characters. Shorten it.")
    text = text.encode(errors="replace").decode()
    found, chunks = terms(text), text.split()
    counts = dict(Counter(found).most_common(tuning.TERMS_LOOKED_UP))
    quoted = text.replace("“", '"').replace("”", '"').split('"')[1:-1:2]
    pairs = list(pairwise(found))[: tuning.TERMS_KEPT]
    wholes = [run for part in (*quoted, *chunks) if len(run := tuple(terms(part))) > 1]
    phrases = dict.fromkeys(pairs, tuning.PAIR) | dict.fromkeys(wholes[: tuning.TERMS_KEPT], tuning.PHRASE)
    words = [chunk.strip('.,;:!?()"').removesuffix("'s").removesuffix("’s") for chunk in chunks]
    last = chunks[-1].lower() if chunks and chunks[-1].isalnum() else ""
    return Question(
        text,
        counts,
        phrases,
        [" ".join(part.lower().split()) for part in quoted if part.strip()],
        last,
        periods(words),
        {word for word in words if word.istitle()},
        _kinds(f" {' '.join(words).lower()} "),
        not _THE_USER.isdisjoint(counts) and not _WISHES.isdisjoint(counts),
    )


def _kinds(spaced: str) -> set[str]:
    return {
        kind for kinds, cues in _CUES.items() if any(f" {cue} " in spaced for cue in cues) for kind in kinds
    }
