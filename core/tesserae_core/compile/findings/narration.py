"""Sentences that steer the conversation and teach nothing."""

import re

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.tokens import wordlist

_LOOKING = wordlist("""
    checking running looking reading opening inspecting verifying rerunning committing waiting
    stopping confirming editing doing""")
_INTENTIONS = {
    "let": ("let me ", "let's "),
    "i'": ("i'll ", "i'm going to ", "now i'm ", *(f"i'm {verb} " for verb in sorted(_LOOKING))),
    "i ": ("i will ", "i need to ", "i now have ", "now i have "),
    "you": ("would you like", "if you want", "if you'd like"),
    "": (
        *("want me to", "say the word", "here's a summary"),
        *("je vais ", "laisse-moi", "laissez-moi", "voy a ", "ich werde ", "lass mich", "vou "),
    ),
}
"""By a part that they share, which most sentences lack."""
_INTENTIONS_ABROAD = (
    "déjame",
    "겠습니다",
    "볼게요",
    "할게요",
    "てみます",
    "確認します",
    "让我",
    "我来",
    "сейчас я",
)
_OPENINGS = (
    *(
        "now ",
        "now,",
        "next,",
        "next i",
        "first, i",
        "then i",
        "here's ",
        "here is ",
        "here are ",
        "i'm ",
        "i am ",
    ),
    *(
        "i have ",
        "i've got",
        "i can see the",
        "i should ",
        "need to ",
        "time to ",
        "you're right",
        "you're abs",
    ),
    *("good question", "good catch", "great question", "let me", "all tests", "all checks", "all green"),
    *(
        "tests pass",
        "the tree is clean",
        "verification:",
        "all done",
        "all set",
        "i mean ",
        "opened it",
        "opened the pr",
        "opened pr",
        "pushed ",
        "i've pushed",
        "i pushed",
        "committed ",
        "created the pr",
        "i now understand",
        "interesting",
        "based on my ",
        "based on the ",
        "this is a read-only",
        "i did not ",
        "i didn't ",
    ),
)
_PROGRESS = wordlist("""
    checking running looking reading starting creating updating adding committing pushing
    waiting verifying writing launching dispatching spawning inspecting fixing applying trying
    moving""")
_NEWS = (
    " is clean",
    " is clear",
    " are clean",
    "found the issue.",
    "see the issue.",
    " is passing",
    "ship it",
    " plan mode",
    " is green",
    "tests pass",
    "checks pass",
    " now passing",
    " all committed",
    " still failing",
    "'ve fixed all",
)
_ASSENT = (
    r"(?:You['’]re (?:absolutely )?right|Good (?:catch|point|question|call)|Agreed|Got it"
    r"|Interesting|Based on my \w+)(?: [-—–]|[,:]) "
)
_CHOOSES = (" rather than ", " instead of ", "'ll go with ", "'ll stick with ")
_ADVICE = ("use ", "avoid ", "prefer ")
_CLAUSE_BREAKS = (" — ", ", so ", "; ", ": ", " - ")


def past_assent(text: str, start: int) -> int:
    """Where a sentence goes on after "You're right —". What follows is the agent putting itself right."""
    assent = re.compile(_ASSENT).match(text, start, start + 60)
    return assent.end() if assent else start


def _possible_intentions(lower: str) -> tuple[str, ...]:
    found: tuple[str, ...] = ()
    for part, intentions in _INTENTIONS.items():
        if part in lower:
            found += intentions
    return found if lower.isascii() else found + _INTENTIONS_ABROAD


def _explains(lower: str) -> bool:
    return " because " in lower or " only when " in lower or " only if " in lower


def substance(sentence: str, *, working: bool) -> int:
    """How much of a sentence, from its start, is worth quoting. `working` is said between tool calls."""
    lower = sentence[: tuning.LONGEST].lower().replace("’", "'")
    if sentence.endswith(("?", "？")):
        return 0
    decides = " because " in lower and any(map(lower.__contains__, _CHOOSES))
    for intention in () if decides else _possible_intentions(lower):
        if intention in lower:
            # "The lock is stale, so let me remove it" keeps its first half.
            cut = max(lower.rfind(mark, 0, lower.find(intention)) for mark in _CLAUSE_BREAKS)
            return cut if cut >= tuning.SHORTEST and not lower.startswith(_OPENINGS) else 0
    if lower.startswith(_OPENINGS) and not lower.startswith(("i didn't get to ", "i did not get to ")):
        explains = _explains(lower) or (not working and lower.startswith("now ") and ":" not in lower)
        return len(sentence) if explains else 0
    if working and lower.partition(" ")[0] in _PROGRESS and " because " not in lower:
        return 0
    if len(lower) < tuning.NEWS_CHARS and any(map(lower.__contains__, _NEWS)) and not _explains(lower):
        return 0
    exclaims = len(sentence) < tuning.SHORTEST and (sentence.endswith("!") or lower.count(" ") < 2)
    exclaims = exclaims and not lower.startswith(_ADVICE)
    return 0 if exclaims and sentence.endswith((".", "!")) and sentence[0].isalpha() else len(sentence)
