"""Decisions, causes, conclusions and open items in what an agent wrote."""

import re
from enum import Enum
from functools import cache, lru_cache

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.flaws import Quote
from tesserae_core.compile.findings.outright import is_fact, labelled_kind, stated_kind
from tesserae_core.compile.findings.passing import is_passing
from tesserae_core.compile.findings.statements import Statement, statements
from tesserae_core.compile.findings.titles import title_of
from tesserae_core.compile.model import Excerpt, Kind


class Setting(Enum):
    """Where prose stands in a session, which says much of its worth in any language."""

    WORKING = "between tool calls"
    REACTION = "just after a failure or the user's words"
    ANSWER = "the last message before the user speaks"
    REPORT = "a sub-agent's report"
    PLAN = "an approved plan"
    COMMIT = "a commit message or pull request"
    RECAP = "a compaction summary, or a plan that nobody has approved"


_BASE = {
    Setting.WORKING: 0.16,
    Setting.REACTION: 0.24,
    Setting.ANSWER: 0.26,
    Setting.REPORT: 0.26,
    Setting.PLAN: 0.24,
    Setting.COMMIT: 0.32,
    Setting.RECAP: 0.06,
}
_BETWEEN_CALLS = (Setting.WORKING, Setting.REACTION)
_REPLIES = r"(?i)\W*(?:honestly\W+)?(?:yes|no|nope|right|correct|not quite|oui|non|네|아니요)(?:[,.]| [-—–])"
_SETTLES = ("It turn", "Turns out", "Fixed by", "The fix was", "Decided", "I decided", "I chose", "Went with")
_TELLING = cues.CAUSE | cues.REASON | cues.CHOICE | cues.FAULT | cues.FIX | cues.OPEN


def prose_findings(
    turn_id: str, text: str, setting: Setting, *, title: str = "", offset: int = 0, asked: str = ""
) -> list[Excerpt]:
    """The best statements of one message, in order.

    `offset` is where the text starts in its turn, and `asked` is the question that it answers.
    """
    said = statements(
        text[: tuning.MESSAGE_CHARS],
        title=title,
        working=setting in _BETWEEN_CALLS,
        wrapped=setting is Setting.COMMIT,
    )
    rated = []
    for place, statement in enumerate(said):
        body = "\n".join(statement.parts)
        if not _is_listing(body):
            words = cues.plain_words(body)
            own = cues.cues_in(body, words)
            rated.append((_weigh(statement, body, own, len(words), place, setting), own, body, statement))
    rated.sort(key=lambda entry: -entry[0])
    short = len(text) <= tuning.STATEMENT_CHARS
    room = tuning.FREE_CHARS + tuning.KEPT_SHARE * min(len(text), tuning.MESSAGE_CHARS)
    excerpts = []
    for weight, found, body, statement in rated:
        brief = short and not (statement is not said[0] and _is_inventory(statement, found))
        stated, least = _outright(statement, body, found, setting, short=brief)
        if not least and (room <= 0 or weight < tuning.KEPT_FROM):
            continue
        topic = statement.topic
        quoted = (f"{topic}: {body}" if topic else body).rstrip(":")
        room -= len(body)
        if asked and not topic and (statement.leans or re.match(_REPLIES, body)):
            statement.topic, quoted = asked, f"Asked “{asked}”: {quoted}"
        weight = min(weight, tuning.BEST_PROSE)
        if setting is Setting.COMMIT:
            weight *= 1 if topic or found & _TELLING & ~cues.CHOICE else tuning.FLAWED
        else:
            weight *= Quote(statement, body, found, weight).share(
                in_passing=setting in _BETWEEN_CALLS, reported=setting is Setting.REPORT, short=brief
            )
        weight = max(least, weight)
        name = title_of(body, "" if statement.rank else topic.rpartition(" › ")[2])
        kind = stated or _kind(found | (statement.above & (cues.CAUSE | cues.CHOICE | cues.OPEN)), setting)
        span = offset + statement.start, offset + statement.end
        excerpts.append(Excerpt(kind, name, quoted, [turn_id], *span, weight))
    return sorted(excerpts, key=lambda excerpt: excerpt.start)


def _outright(
    statement: Statement, body: str, found: int, setting: Setting, *, short: bool
) -> tuple[Kind | None, float]:
    """The kind that a statement's form gives it, and the least that it then weighs."""
    if setting in (Setting.RECAP, Setting.COMMIT, Setting.PLAN):
        return None, 0
    if labelled := labelled_kind(body, alone=short):
        return labelled, tuning.OUTRIGHT
    if not short or body.endswith(":"):
        return None, 0
    if setting is Setting.REPORT:
        # However plain, a short report is all that its sub-agent learned.
        tells = " " in body and (stated_kind(body) or not is_passing(body))
        return None, tuning.OUTRIGHT if tells else 0
    if setting in _BETWEEN_CALLS:
        # Here a bare "because" or "not yet" is mostly about the next call.
        stated = stated_kind(body) if body.startswith(_SETTLES) else None
        return stated, tuning.OUTRIGHT if stated else 0
    if stated := stated_kind(body):
        return stated, tuning.OUTRIGHT
    idle = statement.listed or found & (cues.CHAT | cues.POINTS | cues.DIARY)
    return None, tuning.BARE_FACT if not idle and is_fact(body) else 0


def _weigh(statement: Statement, body: str, found: int, words: int, place: int, setting: Setting) -> float:
    # A character of Korean, Japanese or Chinese says as much as its three bytes of English.
    size = len(body.encode(errors="replace"))
    code = "`" in body or "_" in body or "()" in body
    if size < _least_size(found, code=code, opens=not place):
        return 0.0
    above = statement.above
    weight = _BASE[setting] + _cue_worth(found) + tuning.HEADING_SHARE * _cue_worth(above & ~cues.LIMIT)
    weight += tuning.LENGTH * (min(size, tuning.FULL_SIZE) / tuning.FULL_SIZE - 0.5)
    weight += tuning.NAMES_CODE * code + tuning.EMPHASIS * ("**" in body)
    weight += tuning.OPENS_MESSAGE / (1 + place) + tuning.OPENS_SECTION / (1 + statement.rank)
    weight -= tuning.ADRIFT * bool(place and not code and not statement.topic)
    weight -= _dependence(statement) + _dullness(statement, body, found)
    if setting in _BETWEEN_CALLS and size < tuning.SELF_SUFFICIENT and not found & (cues.CAUSE | cues.CHOICE):
        weight -= tuning.IN_PASSING * (" because " not in body)
    if not found & cues.ENGLISH:
        # Either a fragment, or a language whose cues are less well known.
        accented = size - len(body) > 4 + 2 * sum(map(body.count, "—→’“”"))
        flowing = words >= 12 and len(statement.parts) == 1 and not body.startswith("`")
        weight += tuning.FOREIGN if accented or flowing else -tuning.FOREIGN
    return weight


def _least_size(found: int, *, code: bool, opens: bool) -> int:
    verdict = found & (cues.CAUSE | cues.CHOICE)
    if opens:
        return tuning.SHORTEST_VERDICT if verdict else tuning.SHORTEST
    return tuning.SHORTEST if verdict or (code and found & _TELLING) else 2 * tuning.SHORTEST


def _dependence(statement: Statement) -> float:
    """What a statement loses for needing what stood round it."""
    parts = statement.parts
    scraps = len(parts) > 1 and statement.rank > 0 and max(map(len, parts)) < tuning.SELF_SUFFICIENT
    return (
        tuning.LEANS * statement.leans * (0.5 if statement.topic else 1)
        + tuning.DANGLES
        * parts[-1].endswith((":", "："))
        * (1 if len(parts[-1]) > tuning.SELF_SUFFICIENT else 3)
        + tuning.PER_FRAGMENT * max(0, len(parts) - 2)
        + tuning.SCRAPS * scraps
    )


def _dullness(statement: Statement, body: str, found: int) -> float:
    """What a statement loses for being praise, a log of work done, or a tour of the code."""
    finds = found & (cues.CAUSE | cues.CHOICE | cues.FAULT)
    loss = tuning.UNTELLING * (not found & _TELLING)
    if "✅" in body or "✓" in body:
        loss -= tuning.CUE_WORTH[cues.STATUS]
    if _is_dull(statement.section) or _is_dull(statement.topic):
        loss += tuning.DULL_SECTION
    if not finds:
        loss += tuning.OWN_DOINGS * bool(found & (cues.SELF | cues.STATUS))
        loss += tuning.UNTELLING * bool(found & cues.PRAISE)
        loss += tuning.BY_LINE_NUMBER * ("(line" in statement.topic or "(line" in body)
    return loss


@lru_cache(maxsize=256)
def _is_dull(heading: str) -> bool:
    found = cues.heading_cues(heading)
    return heading.startswith("No ") or bool(
        found & (cues.PRAISE | cues.BOOKKEEPING) and not found & _TELLING
    )


def _is_inventory(statement: Statement, found: int) -> bool:
    """A list of things, with no fault or choice among them, which only backs up the point before it."""
    return len(statement.parts) > 2 and not found & _TELLING


def _is_listing(body: str) -> bool:
    """Logs, paths and data have few spaces for their length."""
    sparse = body.isascii() and body.count(" ") * tuning.LONGEST_MEAN_WORD < len(body)
    return sparse or body.startswith(("(", "{", "<", "http", "$ "))


@cache
def _cue_worth(found: int) -> float:
    return sum(worth for cue, worth in tuning.CUE_WORTH.items() if found & cue)


def _kind(found: int, setting: Setting) -> Kind:
    if found & cues.CAUSE:
        return "cause"
    if found & cues.OPEN:
        return "open"
    if setting is Setting.REPORT:
        return "conclusion"
    if (found & cues.CHOICE and not found & cues.FAULT) or setting is Setting.PLAN:
        return "decision"
    if found & cues.FAULT and found & cues.FIX:
        return "fix"
    if found & cues.FAULT and found & cues.REASON:
        return "cause"
    return "decision" if setting is Setting.COMMIT or found & cues.CHOICE else "conclusion"
