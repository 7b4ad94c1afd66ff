"""A note with no LLM: a title, a kind, and statements word for word."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import sqrt

from tesserae_core.distill import tuning
from tesserae_core.distill.clusters import GENERIC, Cluster, Statement
from tesserae_core.distill.model import NoteKind
from tesserae_core.distill.status import is_standing
from tesserae_core.words import one_line, terms

_LIST_TITLES = {
    "standing": "Remembered and pinned",
    "rule": "Standing rules",
    "command": "Commands that work",
}
_SUBJECT = re.compile(r"[^\W\d][\w-]*(?:[./][\w-]+)*")
_NAME = re.compile(r"[a-z][A-Z]|[_./]|\w-\w")
_HEADING = re.compile(r"[^-`\n][^\n]{11,99}")
_UNFIT = re.compile(r"…|^(?:I|We|You|Your|My|It|This|That|There)\b")
_LABEL = re.compile(r"(?i)^(?:\d+[.)] |→ |(?:high|medium|low|minor|note|verdict|the issue|the bug): )+(?=\S)")


def line(statement: Statement, *, follows: bool = False) -> str:
    """A statement of several lines ends with a blank one, so that its own list is told from the note's.

    One that `follows` another of its passage stands beneath it, without repeating their heading.
    """
    text, times = statement.lead.text, len(statement.findings)
    text = text.partition(": ")[2] if follows else text
    bullet = "- Left open: " if statement.lead.kind == "open" else "" if text.startswith("- ") else "- "
    gap = "\n" if "\n" in text else ""
    return "  " * follows + bullet + text + (f"{gap or ' '}(said {times} times)" if times > 1 else "") + gap


def body_of(cluster: Cluster, shown: Sequence[Statement]) -> str:
    """`shown` are best first. Parts of one passage follow the best of them, in the order they were said."""
    places: dict[tuple[str, ...], int] = {}
    for statement in shown:
        places.setdefault(passage(statement), len(places))
    chosen = {statement.lead.id for statement in shown}
    said = (one for one in cluster.statements if one.lead.id in chosen)
    parts = groupby(sorted(said, key=lambda one: places[passage(one)]), passage)
    lines = [line(one, follows=no > 0) for _, part in parts for no, one in enumerate(part)]
    return "\n".join(lines).removesuffix("\n")


def kind_of(cluster: Cluster) -> NoteKind:
    if cluster.pool == "command":
        return "runbook"
    pitfalls = sum(one.lead.kind in ("cause", "fix") for one in cluster.statements)
    return "gotcha" if cluster.pool == "topic" and 3 * pitfalls >= len(cluster.statements) else "note"


def title_of(cluster: Cluster, ranked: Sequence[Statement]) -> str:
    """A list is named by its subjects, and a topic by the statement that has most in common with the rest."""
    if cluster.pool != "topic":
        return one_line(f"{_LIST_TITLES[cluster.pool]}: {_list_subject(cluster, ranked)}", tuning.TITLE_CHARS)
    shared = Counter(term for statement in ranked for term in statement.terms)

    def fitness(statement: Statement) -> float:
        title = statement.lead.title
        central = sum(shared[term] - 1 for term in (shared.keys() & terms(title)) - GENERIC)
        return sqrt(statement.worth) * (1 + central) * (0.5 if _UNFIT.search(title) else 1.0)

    title = _LABEL.sub("", max(ranked[: tuning.TITLES_TRIED], key=fitness).lead.title)
    title = re.sub(r"^(?:the|an?) ", lambda article: article[0].title(), title)
    said = set(terms(title))
    names = [name for name in subjects(ranked, 4, least=3, names=True) if not said >= set(terms(name))]
    named = f"{title} ({', '.join(names[:2])})"
    return one_line(named if names and len(named) <= tuning.TITLE_CHARS else title, tuning.TITLE_CHARS)


def subjects(
    statements: Sequence[Statement], limit: int, least: int = 1, *, names: bool = False
) -> list[str]:
    """The words, or only the `names` from code, that most of the statements use, as they were written."""
    uses: Counter[tuple[str, ...]] = Counter()
    spelling: dict[tuple[str, ...], str] = {}
    for statement in statements:
        found = _SUBJECT.findall(statement.lead.text)
        found = list(filter(_NAME.search, found)) if names else found
        words = {tuple(terms(word)): word for word in found if 2 < len(word) <= 30}
        for stems, word in words.items():
            if not GENERIC.issuperset(stems):
                uses[stems] += 1
                if not spelling.get(stems, "").islower():
                    spelling[stems] = word
    return [spelling[stems] for stems, times in uses.most_common(limit) if times >= least]


def _list_subject(cluster: Cluster, ranked: Sequence[Statement]) -> str:
    if len(ranked) == 1:
        return ranked[0].lead.title
    if cluster.pool == "command":
        programs = Counter(" ".join(one.lead.text.split()[:2]) for one in ranked)
        return ", ".join(program for program, _ in programs.most_common(4))
    common = subjects(ranked, 4, least=2)
    return (
        ", ".join(common)
        if len(common) > 1
        else f"{one_line(ranked[0].lead.title, 60)} (and {len(ranked) - 1} more)"
    )


def passage(statement: Statement) -> tuple[str, ...]:
    """Its turn, and the heading that it was quoted under."""
    heading, _, rest = statement.lead.text.partition(": ")
    is_heading = rest and _HEADING.fullmatch(heading) and not is_standing(statement.lead)
    return (*statement.lead.turn_ids[:1], heading) if is_heading else (statement.lead.id,)
