"""The brief: the little that an agent should know before it starts."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice

from msgspec import Struct

from tesserae_core.compile.findings.quotable import is_quotable
from tesserae_core.compile.findings.tokens import sentences
from tesserae_core.compile.index import Index
from tesserae_core.compile.model import Finding
from tesserae_core.compile.opening import open_index
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import ROOT
from tesserae_core.recall.served import served
from tesserae_core.store import atomic
from tesserae_core.store.paths import Store
from tesserae_core.words import one_line, terms

BRIEF_BYTES = 6_000
"""Inside every harness's limit for injected context, in any script."""

_LINE_CHARS = 320
_NEWEST_RULES = 3
_CANDIDATES = 8
"""How many times a section's length is fetched and considered, so that repeats and misfits leave enough."""
_LEAST_LINES = 3
"""A brief with fewer sound lines is made up to this many with weak ones."""
_SAME_SUBJECT = 0.45
"""A finding adds little if this share of its terms, or of the other's, is in one that is already chosen."""
_FEW_TERMS = 6
_TROUBLE = r"(?i)\b(?:fail|bug\b|panic|crash|hang|leak|break|broke|silently|wrong|race\b|root cause)"


class _Section(Struct):
    heading: str
    condition: str
    most: int
    order: str = "confidence DESC, at DESC"


_SECTIONS = (
    _Section(
        "Pinned or remembered",
        "d.no IN (SELECT no FROM docs WHERE (status != 'live' OR pinned) AND pinned)",
        100,
    ),
    _Section("Pinned or remembered", "session = 0 AND speaker = 'user'", 100, "at DESC"),
    _Section("Standing rules", "kind = 'rule'", _NEWEST_RULES, "at DESC"),
    _Section("Standing rules", "kind = 'rule'", 9),
    _Section("Noted by agents", "session = 0 AND speaker = 'agent'", 4, "at DESC"),
    _Section("Commands that worked", "kind = 'command'", 5),
    _Section("Gotchas", "kind = 'cause'", 3),
    _Section("Gotchas", "kind = 'fix'", 3),
    _Section("Decisions", "kind = 'decision'", 3),
    _Section("Conclusions", "kind = 'conclusion'", 3),
)


class Brief(Struct):
    agent: str | None
    text: str
    """Empty where nothing is known."""
    ids: list[str]
    warnings: list[str] = []


def for_project(index: Index) -> Brief:
    return compose(index, None, None)


def for_agent(store: Store, index: Index, chart: Chart, key: str, *, own: bool) -> Brief:
    """A manager is told only what stands in the distilled files of its view."""
    if key != ROOT and key not in chart.teammates and (own or not chart.reports(key)):
        return compose(index, key, [key])
    from tesserae_core.distill.extractive import split_heading
    from tesserae_core.distill.files import read_distilled

    members = chart.keys if key == ROOT else [key, *chart.reports(key)]
    files = [file for member in members if (file := read_distilled(store, member))]
    notes = [note for file in files for note in file.notes if note.is_knowledge]
    shown = "\n".join(
        [*(note.body for note in notes), *(kept.text for file in files for kept in file.findings)]
    )
    words = " ".join(shown.split())
    reworded = {
        note.id: note.body for note in notes if note.quality == "llm" or note.agent in chart.teammates
    }
    keys = None if key == ROOT else [key, *chart.beneath(key)]

    def is_shown(finding: Finding) -> bool:
        return " ".join(split_heading(finding.text)[1].split()) in words

    made = compose(index, key, keys if files else [], is_shown, reworded)
    if not files:
        made.warnings = ["A manager reads distilled files, and this one has none yet. Run: tesserae distill"]
    return made


def update_file(store: Store, *, create: bool = False) -> None:
    """For harnesses that take a file and no hook. Hold the gate."""
    if create or store.brief.exists():
        with open_index(store) as index:
            atomic.write(store.brief, f"{for_project(index).text}\n".encode(), durable=False)


def compose(
    index: Index,
    agent: str | None,
    keys: Sequence[str] | None,
    admits: Callable[[Finding], bool] = bool,
    notes: Mapping[str, str] | None = None,
) -> Brief:
    """From the findings of `keys`, or of everyone.

    It states what was said, as commands can pass for injection.
    """
    whose = f"the agent {one_line(agent, 100)}" if agent else "this project"
    head = f"What earlier sessions of {whose} recorded. Each id can be looked up through Tesserae."
    room = BRIEF_BYTES - len(served(head).encode())
    groups: dict[str, list[str]] = {}
    ids = []
    of_notes = (("Notes", id_, one_line(body, _LINE_CHARS)) for id_, body in (notes or {}).items())
    for heading, id_, text in chain(_chosen(index, keys, admits), of_notes):
        line = f"- {text} [id {id_.rpartition(':')[2][:8]}]"
        cost = len(f"{line}\n".encode()) + (0 if heading in groups else len(f"\n## {heading}\n"))
        if cost <= room:
            room -= cost
            groups.setdefault(heading, []).append(line)
            ids.append(id_)
    body = [f"\n## {heading}\n" + "\n".join(lines) for heading, lines in groups.items()]
    return Brief(agent, served("\n".join([head, *body])) if body else "", ids)


def _chosen(
    index: Index, keys: Sequence[str] | None, admits: Callable[[Finding], bool]
) -> Iterator[tuple[str, str, str]]:
    """Heading, id and text, most wanted first. What the user wrote or pinned goes in whole."""
    chosen: list[Finding] = []
    for section in _SECTIONS:
        found = _distinct(filter(admits, _candidates(index, section, keys)), chosen)
        sound = [one for one in islice(found, section.most * _CANDIDATES) if one.pinned or is_quotable(one)]
        if section.heading == "Gotchas":
            sound.sort(key=lambda one: not _warns(one))
        for one in islice((one for one in sound if _adds(one, chosen)), section.most):
            chosen.append(one)
            yield section.heading, one.id, _line(one)
    for section in _SECTIONS:
        found = _distinct(filter(admits, _candidates(index, section, keys)), chosen)
        for one in islice(found, max(0, _LEAST_LINES - len(chosen))):
            chosen.append(one)
            yield section.heading, one.id, _line(one)


def _distinct(findings: Iterator[Finding], chosen: Sequence[Finding]) -> Iterator[Finding]:
    seen = {one.fingerprint for one in chosen}
    return (one for one in findings if one.fingerprint not in seen)


def _line(finding: Finding) -> str:
    whole = finding.pinned or finding.kind == "memo"
    return one_line(finding.text, len(finding.text)) if whole else _cut(finding.text.replace("**", ""))


def _cut(text: str) -> str:
    """To one line, at the end of a sentence where that leaves most of it."""
    line = one_line(text, _LINE_CHARS)
    last = max((start for start, _ in sentences(line, 0, len(line))), default=0)
    return line[:last].rstrip() if line.endswith("…") and last > _LINE_CHARS // 2 else line


def _warns(finding: Finding) -> bool:
    """It says what goes wrong, within the line that a brief has for it."""
    return bool(re.search(_TROUBLE, _line(finding)))


def _adds(finding: Finding, chosen: Sequence[Finding]) -> bool:
    """Two rules that differ in a word are two rules, but one gotcha need not be told twice."""
    if finding.pinned or finding.kind in ("rule", "memo"):
        return True
    if finding.kind == "command":
        steps = {step for one in chosen if one.kind == "command" for step in one.text.split(" && ")}
        return not steps.issuperset(finding.text.split(" && "))
    words = set(terms(finding.text))
    others = (set(terms(one.text)) for one in chosen if one.kind not in ("rule", "command"))
    return not any(
        len(words & other) > max(_FEW_TERMS, _SAME_SUBJECT * min(len(words), len(other))) for other in others
    )


def _candidates(index: Index, section: _Section, keys: Sequence[str] | None) -> Iterator[Finding]:
    """Best first and without repeats, loaded a page at a time, as most briefs need only the first."""
    owners = "" if keys is None else f"AND agent IN ({', '.join('?' * len(keys))})"
    query = (
        "SELECT id, fingerprint FROM docs AS d WHERE kind IS NOT NULL AND status = 'live' "
        f"AND {section.condition} {owners} ORDER BY {section.order}, id"
    )
    firsts: dict[int, str] = {}
    ids = (
        id_ for id_, print_ in index.db.execute(query, keys or ()) if firsts.setdefault(print_, id_) == id_
    )
    while page := list(islice(ids, section.most * _CANDIDATES)):
        found = index.findings_by_id(page)
        yield from (found[id_] for id_ in page)
