"""A command that failed, and what made it work."""

import re
from collections.abc import Sequence

from tesserae_core.compile.findings import cues, tuning
from tesserae_core.compile.findings.commands import Call, purpose_of
from tesserae_core.compile.findings.cues import plain_words
from tesserae_core.compile.findings.quotable import is_one_off
from tesserae_core.compile.findings.statements import statements
from tesserae_core.compile.findings.titles import shorten
from tesserae_core.compile.model import Excerpt
from tesserae_core.transcripts.model import Turn
from tesserae_core.words import clip, one_line

_SLIP = (
    r"(?m)(?:imported|declared) and not used|undefined: \w+$|imported but unused|unused (?:import|variable)"
)
"""Errors of work in progress, which teach nothing."""
_SAYS_ONLY_THAT = r"FAIL|\.\w+[:(]\d+|^\d+ \|"
"""A failed test or a line of source. With no word on why, that an edit mended it teaches nothing."""
_WHY = r"\b(?:because|so|cause[ds]?|since)\b|[^\x00-\x7f’—“”…]"
"""A reason, or a language in which one cannot be told from the rest."""
_LOOKS = ("", "Test")
"""Purposes of steps that mend nothing."""
_NOT_RUN = ("requires approval", "<tool_use_error>", "was blocked", "doesn't want to proceed")


def fix_findings(turns: Sequence[Turn], calls: Sequence[Call]) -> list[Excerpt]:
    calls = [call for call in calls if call.steps]
    found = []
    explained: set[tuple[str, str]] = set()
    for number, failure in enumerate(calls):
        if not failure.result.failed or any(mark in failure.result.text for mark in _NOT_RUN):
            continue
        later = calls[number + 1 : number + 1 + tuning.FIX_WITHIN_CALLS]
        success = _success(failure, later)
        # A run of attempts is one lesson, told from its first error.
        if success and (key := (success.turn.id, failure.steps[-1].program)) not in explained:
            between = [call for call in later if call.place < success.place and not call.result.failed]
            if excerpt := _fix(failure, success, turns[failure.place : success.place], between):
                explained.add(key)
                found.append(excerpt)
    return found


def _success(failure: Call, later: Sequence[Call]) -> Call | None:
    """The next call that does the same job and passes."""
    tried = set(plain_words(_gist(failure)))
    action = {
        word for step in failure.steps[-1:] for word in (step.program, *step.arguments[:1]) if word.isalpha()
    }
    for distance, call in enumerate(later):
        if call.result.failed:
            continue
        if {step.text for step in failure.steps} <= {step.text for step in call.steps}:
            return call
        # That one test passes alone does not mend the suite.
        if is_one_off(_gist(call)) and not is_one_off(_gist(failure)):
            continue
        words = set(plain_words(_gist(call)))
        alike = len(tried & words) >= 0.5 * len(tried) and (action <= words or len(tried & words) >= 2)
        missing = distance == 0 and "not found" in failure.result.text and len(tried & words) > 0
        if distance < tuning.VARIANT_WITHIN_CALLS and (alike or missing):
            return call
    return None


def _fix(failure: Call, success: Call, turns: Sequence[Turn], between: list[Call]) -> Excerpt | None:
    failed, worked = _gist(failure), _gist(success)
    error = clip("\n".join(failure.result.text.split("\n")[:2]), tuning.ERROR_CHARS)
    edited = list(dict.fromkeys(turn.text for turn in turns if turn.kind == "edit"))
    remedies = [_gist(call) for call in between if any(purpose_of(step) not in _LOOKS for step in call.steps)]
    if worked != failed and not edited:
        remedy, weight = f"Worked: `{worked}`", tuning.FIX_BY_COMMAND
    elif edited:
        more = f" and {len(edited) - 3} more" if len(edited) > 3 else ""
        remedy, weight = f"Passed after editing {clip(', '.join(edited[:3]), 200)}{more}", tuning.FIX_BY_EDIT
    elif remedies:
        remedy, weight = f"Passed after `{remedies[-1]}`", tuning.FIX_BY_COMMAND
    else:
        return None
    lines, sources = [f"`{failed}` failed: {error}".rstrip(": ")], [failure.turn.id, failure.result.id]
    for turn in [turn for turn in turns if turn.kind == "assistant"][:2]:
        if explanation := _explanation(turn):
            lines.append(explanation)
            sources.append(turn.id)
            weight += tuning.FIX_EXPLAINED
            break
    if (not error and len(lines) == 1 and worked == failed) or re.search(_SLIP, error):
        return None
    if edited and re.search(_SAYS_ONLY_THAT, error) and not re.search(_WHY, "".join(lines[1:])):
        weight *= tuning.FLAWED
    title = shorten(f"{one_line(failed, 32)} failed: {error}")
    text = "\n".join([*lines, remedy])
    return Excerpt("fix", title, text, [*sources, success.turn.id], 0, len(failure.turn.text), weight)


def _explanation(turn: Turn) -> str:
    for statement in statements(turn.text[: tuning.LONGEST], working=True):
        said = " ".join(statement.parts).rstrip(":")
        found = cues.cues_in(said, plain_words(said))
        explains = found & (cues.CAUSE | cues.REASON | cues.FAULT | cues.LIMIT) or not found & cues.ENGLISH
        if explains and len(said) >= tuning.SHORTEST and not found & cues.STATUS:
            return one_line(said, tuning.ERROR_CHARS)
    return ""


def _gist(call: Call) -> str:
    return one_line(" && ".join(step.text for step in call.steps), tuning.GIST_CHARS)
