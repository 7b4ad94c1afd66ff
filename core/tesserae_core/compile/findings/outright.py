"""Short statements whose form says what they are. Weighing by length and cue words would pass them over."""

import re

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.passing import is_passing
from tesserae_core.compile.model import Kind

_LABELS: dict[str, Kind] = {
    **dict.fromkeys(("todo", "to do", "fixme", "follow-up", "still open", "left for later"), "open"),
    **dict.fromkeys(("known issue", "open question", "limitation", "known limitation"), "open"),
    **dict.fromkeys(("lesson", "lesson learned", "gotcha", "root cause"), "cause"),
    "workaround": "fix",
    "decision": "decision",
}
_LOCAL_LABELS: dict[str, Kind] = {
    **dict.fromkeys(("not done", "remaining", "outstanding", "next step", "later", "open"), "open"),
    **dict.fromkeys(("cause", "reason", "problem", "found it"), "cause"),
    **dict.fromkeys(("fix", "fixed", "hotfix", "solution"), "fix"),
    **dict.fromkeys(("trade-off", "tradeoff"), "decision"),
    **dict.fromkeys(("note", "important", "takeaway", "conclusion", "caveat", "warning"), "conclusion"),
}
"""In a longer message, these are about the point before them."""
_MENDS = r"(?:fix(?:ed|es)|(?:re)?solve[ds]|cure[ds]|work(?:ed|s)? around)"
_FORMS: dict[Kind, str] = {
    "fix": (
        rf"\b{_MENDS}\b[^.;]{{0,60}} (?:by|with) \S|^(?:i )?fixed [^;]{{3,80}}; \w|^to (?:fix|work around) "
        r"|\bthe (?:fix|solution|workaround) (?:is|was)(?: to |(?: \w+)?:| \w+ing | an? )"
        rf"|^\w+ing .{{3,120}} (?:{_MENDS}|clear(?:ed|s)|stop(?:ped|s)|did the) \w|\bwhich {_MENDS} "
        r"|\b(?:go(?:es)?|went) away\b|\bworks (?:once|after|only (?:if|with|when)) "
    ),
    "decision": (
        r"^(?:(?:i|we)(?:'ll|'m|'re|'ve| will| have| am| are)? )?(?:decided|chose|opted|settled on|ruled out"
        r"|agreed to|(?:went|go|going|stick|sticking) with|picked (?!up))|\b(?:deliberately|on purpose)\b"
        r"|^(?:(?:i|we)(?:'ll|'m|'re|'ve)? )?(?:use[ds]?|using|kept|keep(?:ing)?|switch(?:ed|ing)|dropp(?:ed"
        r"|ing)|rejected|pinned|put|made|left|moved|stor(?:ed|ing))\b.{3,120}"
        r"(?:\b(?:because|since|so|instead of|rather than|to (?:avoid|keep|prevent)|for \w+ compat\w+)|:) ?"
        r"|\bit is, (?:since|because|as) "
    ),
    "cause": (
        r"\bturn(?:s|ed) out\b|\b(?:caused by|due to|c(?:omes?|ame) from|stems? from|traced .{3,40} to) "
        r"|\bthe (?:root cause|cause|culprit|problem|issue|bug|reason) (?:is|was) (?!fixed|resolved|gone)"
        r"|\w because \w|^apparently\b|\b(?:error|warning|message) means |^it was an? \w+ .*\b(?:in|on|of) "
        r"|\b(?:fail(?:s|ed)|br(?:eaks|oke)|hangs|crash(?:es|ed)|occurs|happens|times out|leaks)\b"
        r"[^.]{0,40}\b(?:when(?:ever)?|since|if|unless) "
    ),
    "open": (
        r"(?:\b(?:not|no)|n't)\b[^.]{0,80}\byet\b|\byet to\b|\bstill (?:needs?|lacks?|missing|open|to do)\b"
        r"|\b(?:ha(?:ve|s)(?:n't| not) (?:been )?(?:tested|implemented|handled)|(?:didn't|did not) get to)\b"
        r"|\b(?:remains? (?:un\w+|open|to be)|out of scope|future work|for later|needs? more work)\b"
        r"|^(?:i |we )?(?:deferred|postponed|blocked (?:on|by)|(?:skipped|left) .* for now)\b"
        r"|\bnot implemented\b"
    ),
}
_VAGUE = r"\b(?:something|somehow|maybe|perhaps|might|probably|i think)\b"
_CONCRETE = r"`|\d|\w[_./]\w|[a-z,] [A-Z]\w|[a-z][A-Z]|[A-Z]{2}"
_HABITUAL = r"\b(?:is|are) (?:\w+ed|\w+en|built|kept|read|run|sent|set) \w.*\b(?:every|each|only|by|at)\b"
_EVENT = (
    r"^(?:All \d|\w+ed |It |The (?:change|diff|patch|PR)\b)"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )\b(?:completed|finished|ran|passed|failed|did)\b"
)
_PERSONAL = r"(?i)\b(?:i|me|my|your|now|here|above|below|new)\b"


def labelled_kind(body: str, *, alone: bool) -> Kind | None:
    """What "TODO: …" or "Lesson: …" is. `alone` is said in a short message."""
    label, colon, _ = body[:24].partition(":")
    if not colon:
        return None
    name, said = label.strip("*").lower(), body[len(label) + 1 :].lstrip("* \n")
    kind = _LABELS.get(name) or (_LOCAL_LABELS.get(name) if alone else None)
    if not kind or said.count(" ") < 2 or said.endswith(":"):
        return None
    return None if kind != "open" and is_passing(said) else kind


def stated_kind(body: str) -> Kind | None:
    """What a statement of a short message is, if it has the form of a fix, choice, cause or open item."""
    lower = body.lower().replace("’", "'").replace("*", "")
    if lower.count(" ") < 2 or re.search(_VAGUE, lower):
        return None
    kind = next((kind for kind, form in _FORMS.items() if re.search(form, lower)), None)
    # Fixes and choices are told as work done, so only the others can be told from an account of it.
    return None if kind in ("cause", "open") and is_passing(body) else kind


def is_fact(body: str) -> bool:
    """It names something, and says how that is whoever asks and whenever."""
    names = re.search(_CONCRETE, body) or re.search(_HABITUAL, body)
    impersonal = body.count(" ") >= tuning.FACT_WORDS - 1 and not re.search(_PERSONAL, body)
    single = len(body) <= tuning.FACT_CHARS and "\n" not in body
    return bool(names) and impersonal and single and not re.search(_EVENT, body) and not is_passing(body)
