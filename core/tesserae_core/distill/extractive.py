"""A note with no LLM: a title, a kind, and statements word for word."""

import re
from collections import Counter
from collections.abc import Sequence

from tesserae_core.distill import tuning
from tesserae_core.distill.clusters import GENERIC, Cluster, Statement
from tesserae_core.distill.model import NoteKind
from tesserae_core.words import one_line, terms

_LIST_TITLES = {
    "standing": "Remembered and pinned",
    "rule": "Standing rules",
    "command": "Commands that work",
}
_SUBJECT = re.compile(r"[^\W\d][\w-]*(?:[./][\w-]+)*")


def line(statement: Statement) -> str:
    text, times = statement.lead.text, len(statement.findings)
    bullet = "- Left open: " if statement.lead.kind == "open" else "" if text.startswith("- ") else "- "
    return (
        bullet
        + text
        + (f"{chr(10) if text.endswith('```') else ' '}(said {times} times)" if times > 1 else "")
    )


def kind_of(cluster: Cluster) -> NoteKind:
    if cluster.pool == "command":
        return "runbook"
    pitfalls = sum(one.lead.kind in ("cause", "fix") for one in cluster.statements)
    return "gotcha" if cluster.pool == "topic" and 3 * pitfalls >= len(cluster.statements) else "note"


def title_of(cluster: Cluster, statements: Sequence[Statement]) -> str:
    """A list is named by its subjects, and a topic by the statement that has most in common with the rest."""
    if cluster.pool != "topic":
        about = statements[0].lead.title if len(statements) == 1 else ", ".join(subjects(statements, 4))
        return one_line(f"{_LIST_TITLES[cluster.pool]}: {about}".rstrip(": "), tuning.TITLE_CHARS)
    shared = _term_counts(cluster.statements)

    def fitness(statement: Statement) -> float:
        title = statement.lead.title
        words = (shared.keys() & terms(title)) - GENERIC
        whole = 0.7 if title.endswith("…") else 1.0
        return float(statement.worth * whole * (1 + sum(shared[term] - 1 for term in words)) ** 0.5)

    return one_line(max(statements, key=fitness).lead.title, tuning.TITLE_CHARS)


def subjects(statements: Sequence[Statement], limit: int) -> list[str]:
    """The words and names that most of the statements use, as they were written."""
    uses: Counter[tuple[str, ...]] = Counter()
    spelling: dict[tuple[str, ...], str] = {}
    for statement in statements:
        for word in dict.fromkeys(_SUBJECT.findall(statement.lead.text)):
            stems = tuple(terms(word))
            if 2 < len(word) <= 30 and not GENERIC.issuperset(stems):
                uses[stems] += 1
                spelling.setdefault(stems, word)
    return [spelling[stems] for stems, _ in uses.most_common(limit)]


def _term_counts(statements: Sequence[Statement]) -> Counter[str]:
    return Counter(term for statement in statements for term in statement.terms)
