"""A topic phrase for an extractive note, in words that its statements use."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tesserae_core.distill import tuning
from tesserae_core.distill.clusters import GENERIC, Cluster, Statement
from tesserae_core.distill.extractive import split_heading
from tesserae_core.words import one_line, terms

_LIST_TITLES = {
    "standing": "Remembered and pinned",
    "rule": "Standing rules",
    "command": "Commands that work",
}
_SUBJECT = re.compile(r"[^\W\d][\w-]*(?:[./][\w-]+)*")
_NAME = re.compile(r"[a-z][A-Z]|[a-z]_[a-z]|\w\w\.[A-Za-z]\w")
_LABEL = re.compile(
    r"(?i)^(?:\d+[.)] |→ |(?:the )?(?:high|medium|low|minor|note|verdict|issue|bug|problem|approach"
    r"|key finding"
    r"|root cause|(?:bug )?fix|feat|perf|test|docs|chore|refactor|(?:[\w-]+ ){0,2}(?:review|report"
    r"|analysis)): )+(?=\S)"
)
_UNFIT = re.compile(
    r"(?i)…|[.?!] |\?$|\bPR\b|\blines? \d|\b(?:review|findings|summary|analysis|report|score"
    r"|commit [0-9a-f]{7,})\b|^[`(]"
    r"|^(?:i|we|you|your|my|it|this|that|there|these|what|if|when|so|but|no|now|in|for|after|before|asked"
    r"|added|removed|updated|skipped|skipping|both|every\w*|location|file|used|one|a|an|fixed"
    r"|\w+ cost|key|why don)\b"
)
"""A remark, a piece of a sentence or the name of a document, where a subject is wanted."""


def title_of(cluster: Cluster, ranked: Sequence[Statement]) -> str:
    """A list is named by its subjects, and a topic by the phrase that has most in common with the rest."""
    if cluster.pool != "topic":
        subject = _list_subject(cluster, ranked)
        return one_line(_LIST_TITLES[cluster.pool] + (subject and f": {subject}"), tuning.TITLE_CHARS)
    title = topic_phrase(ranked)
    said = set(terms(title))
    names = [name for name in subjects(ranked, 4, least=3, names=True) if not said >= set(terms(name))]
    named = f"{title} ({', '.join(names[:2])})"
    return one_line(named if names and len(named) <= tuning.TITLE_CHARS else title, tuning.TITLE_CHARS)


def topic_phrase(ranked: Sequence[Statement]) -> str:
    """The heading or title that is most central to the statements, which come best first."""
    shared = Counter(term for statement in ranked for term in statement.terms)
    fitness: dict[str, float] = {}
    for statement in ranked[: tuning.TITLES_TRIED]:
        for phrase, is_heading in _phrases(statement):
            words = (shared.keys() & terms(phrase)) - GENERIC
            central = (1 + sum(shared[term] - 1 for term in words)) / (2 + len(words)) ** 0.5
            form = tuning.UNFIT_TITLE if len(words) < 2 or _UNFIT.search(phrase) else 1.0
            fit = statement.worth**0.5 * central * form * (tuning.HEADING_TITLE if is_heading else 1.0)
            fitness[phrase] = max(fit, fitness.get(phrase, 0.0))
    best = max(fitness, key=fitness.__getitem__)
    first, space, rest = best.partition(" ")
    # A name from code keeps its case.
    is_word = first.isalpha() and first.islower() and not any(f"`{first}" in one.lead.text for one in ranked)
    return first.capitalize() + space + rest if is_word and rest else best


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


def _phrases(statement: Statement) -> Iterator[tuple[str, bool]]:
    yield _LABEL.sub("", statement.lead.title), False
    heading, _ = split_heading(statement.lead.text)
    if " › " in heading or heading.replace("`", "") == statement.lead.title:
        yield from ((_LABEL.sub("", part).replace("`", ""), True) for part in heading.split(" › ") if part)


def _list_subject(cluster: Cluster, ranked: Sequence[Statement]) -> str:
    if len(ranked) == 1:
        return ranked[0].lead.title
    if cluster.pool == "command":
        programs = Counter(" ".join(one.lead.text.lstrip("`").split()[:2]) for one in ranked)
        return ", ".join(program for program, _ in programs.most_common(4))
    names = subjects(ranked, 4, least=2)
    return ", ".join(names) if len(names) > 1 and len(ranked) >= tuning.TITLES_TRIED else ""
