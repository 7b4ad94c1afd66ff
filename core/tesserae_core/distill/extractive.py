"""A note with no LLM: a kind, and statements word for word."""

import re
from collections.abc import Sequence
from itertools import groupby

from tesserae_core.distill.clusters import Cluster, Statement
from tesserae_core.distill.model import NoteKind
from tesserae_core.distill.status import is_standing

_HEADING = re.compile(
    r"(?![-*])(?P<heading>[^\n]{0,120} › [^\n]{1,120}?|(?:[^\n:]{1,24}: )??[^\n]{12,120}?): (?=\S)"
)


def line(statement: Statement, *, follows: bool = False) -> str:
    """A bullet, with the statement's own lines indented beneath it.

    One that `follows` another of its passage stands beneath that, without repeating their heading.
    """
    lead, times = statement.lead, len(statement.findings)
    text = split_heading(lead.text)[1] if follows else lead.text
    text = ("Left open: " if lead.kind == "open" else "") + text.removeprefix("- ")
    text += f" (said {times} times)" if times > 1 and lead.kind != "command" else ""
    text += " (noted by an agent)" if lead.kind == "memo" and lead.speaker == "agent" else ""
    margin = "  " * follows
    return f"{margin}- " + text.replace("\n", f"\n{margin}  ")


def split_heading(text: str) -> tuple[str, str]:
    """The heading that a statement was quoted under, if any, and the rest."""
    found = _HEADING.match(text)
    return (found["heading"], text[found.end() :]) if found else ("", text)


def body_of(cluster: Cluster, shown: Sequence[Statement]) -> str:
    """`shown` are best first. Parts of one passage follow the best of them, in the order they were said."""
    places: dict[tuple[str, ...], int] = {}
    for statement in shown:
        places.setdefault(passage(statement), len(places))
    chosen = {statement.lead.id for statement in shown}
    said = (one for one in cluster.statements if one.lead.id in chosen)
    parts = groupby(sorted(said, key=lambda one: places[passage(one)]), passage)
    lines = [line(one, follows=no > 0) for _, part in parts for no, one in enumerate(part)]
    return "\n".join(lines)


def kind_of(cluster: Cluster) -> NoteKind:
    if cluster.pool == "command":
        return "runbook"
    pitfalls = sum(one.lead.kind in ("cause", "fix") for one in cluster.quotable)
    return "gotcha" if cluster.pool == "topic" and 3 * pitfalls >= len(cluster.quotable) else "note"


def passage(statement: Statement) -> tuple[str, ...]:
    """Its turn, and the heading that it was quoted under."""
    heading = "" if is_standing(statement.lead) else split_heading(statement.lead.text)[0]
    return (*statement.lead.turn_ids[:1], heading) if heading else (statement.lead.id,)
