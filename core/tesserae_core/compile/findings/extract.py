"""Pick from a run of turns what a maintainer would write down."""

import re
from collections.abc import Iterator, Sequence

from tesserae_core.compile.findings import shell, tuning
from tesserae_core.compile.findings.commands import Call, command_findings
from tesserae_core.compile.findings.commits import commit_findings
from tesserae_core.compile.findings.fixes import fix_findings
from tesserae_core.compile.findings.prose import Setting, prose_findings
from tesserae_core.compile.findings.rules import (
    answer_findings,
    correction_findings,
    user_findings,
    with_prompt,
)
from tesserae_core.compile.model import Excerpt
from tesserae_core.transcripts.model import Turn

_STEPS = ("command", "edit", "assistant", "user", "task", "report")
_PROMPTS = ("assistant", "command", "user")
_THOSE = r"(?i)\W*(?:for |on |with )?(?:the ones|those|these)\b"


def extract(turns: Sequence[Turn], *, subagent: bool) -> list[Excerpt]:
    """The findings among consecutive turns of one session, in the order in which they were said."""
    outcomes = {turn.ref: turn for turn in turns if turn.kind == "result"}
    outcomes |= {turn.ref: turn for turn in turns if turn.kind == "refusal"}
    calls = [
        Call(place, turn, shell.steps(turn.text), outcome)
        for place, turn in enumerate(turns)
        if turn.kind == "command" and (outcome := outcomes.get(turn.id)) and outcome.kind == "result"
    ]
    found = [
        *fix_findings(turns, calls),
        *(excerpt for call in calls if not call.result.failed for excerpt in commit_findings(call.turn)),
        *command_findings(calls),
        *_said(turns, outcomes, subagent),
    ]
    places = {turn.id: place for place, turn in enumerate(turns)}
    by_source = {(places[excerpt.turn_ids[0]], excerpt.start): excerpt for excerpt in reversed(found)}
    ordered = [by_source[source] for source in sorted(by_source)]
    # A rule said again may be a return to it, so only other repeats go.
    first = {excerpt.text: excerpt for excerpt in reversed(ordered)}
    return [excerpt for excerpt in ordered if excerpt.kind == "rule" or first[excerpt.text] is excerpt]


def _said(turns: Sequence[Turn], outcomes: dict[str, Turn], subagent: bool) -> Iterator[Excerpt]:
    commands = {turn.id: turn.text for turn in turns if turn.kind == "command"}
    asked, question = "", None
    for place, turn in enumerate(turns):
        previous = turns[place - 1] if place else turn
        if turn.kind == "assistant":
            yield from prose_findings(turn.id, turn.text, _setting(turns, place, subagent), asked=asked)
        elif turn.kind == "report":
            yield from prose_findings(turn.id, turn.text, Setting.REPORT)
        elif turn.kind == "summary":
            yield from prose_findings(turn.id, turn.text, Setting.RECAP)
        elif turn.kind == "plan":
            if not (outcome := outcomes.get(turn.id)):
                yield from prose_findings(turn.id, turn.text, Setting.RECAP)
            elif outcome.kind == "result" and not outcome.failed:
                yield from prose_findings(turn.id, turn.text, Setting.PLAN)
        elif turn.kind == "answer":
            yield from answer_findings(turn)
        elif turn.kind == "refusal":
            yield from _from_user(turns, place, commands.get(turn.ref, ""), None)
        elif turn.kind == "user" and not subagent:
            if _hands_over_plan(turn.text):
                yield from prose_findings(turn.id, turn.text, Setting.PLAN)
            else:
                yield from _from_user(turns, place, commands.get(previous.ref, ""), question)
            asked = _question(turn.text)
            question = turn if asked else question


def _from_user(turns: Sequence[Turn], place: int, stopped: str, question: Turn | None) -> Iterator[Excerpt]:
    """A terse rule that breaks into the agent's work gets what it broke into, and "those" their question."""
    turn, previous = turns[place], turns[max(0, place - 1)]
    corrects = turn.kind == "refusal" or previous.kind in ("interrupt", "refusal")
    for found in correction_findings(turn, stopped) if corrects else user_findings(turn):
        terse = len(turn.text.encode(errors="replace")) < tuning.TERSE and found.weight <= tuning.CORRECTION
        if terse and (corrects or previous.kind == "command"):
            before = reversed(turns[max(0, place - tuning.CONTEXT_TURNS) : place])
            yield with_prompt(found, next((one for one in before if one.kind in _PROMPTS), None))
        else:
            yield with_prompt(found, question if re.match(_THOSE, found.text) else None)


def _setting(turns: Sequence[Turn], place: int, subagent: bool) -> Setting:
    following = next((turn.kind for turn in turns[place + 1 : place + 4] if turn.kind in _STEPS), "user")
    if following in ("user", "task"):
        return Setting.REPORT if subagent else Setting.ANSWER
    # Only a reply to someone runs to several paragraphs, whatever came next.
    if turns[place].text.count("\n\n") >= 3:
        return Setting.ANSWER
    reacts = place and (turns[place - 1].failed or turns[place - 1].kind in ("user", "refusal"))
    return Setting.REACTION if reacts else Setting.WORKING


def _question(text: str) -> str:
    """The user's message, where it is short enough to lead in its answer and long enough to tell anything."""
    fits = tuning.SHORTEST_VERDICT <= len(text) <= tuning.TOPIC_CHARS and "?" in text
    return " ".join(text.split()) if fits else ""


def _hands_over_plan(text: str) -> bool:
    """Approving a plan can start a fresh session whose first message is that plan."""
    opening, _, rest = text[:400].partition("\n")
    return opening.rstrip().lower().endswith("plan:") and rest.lstrip().startswith("#")
