"""Notes of different agents that contradict each other, set side by side. Neither is declared right."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from msgspec import Struct

from tesserae_core.compile.findings.changes import supersessions
from tesserae_core.compile.findings.tokens import sentences
from tesserae_core.distill import tuning
from tesserae_core.distill.minting import Entry, Mint
from tesserae_core.distill.model import Members
from tesserae_core.words import one_line, terms

_NEGATION = re.compile(r"(?i)\b(?:not|never|no|cannot|avoid|unsafe)\b|n['’]t\b")
_DEMAND = re.compile(r"(?i)\b(?:always|never|must|should|prefer|use|avoid|don['’]t|do not)\b")
_MARKS = re.compile(r"^ *- (?:Left open: )?| \(said \d+ times\)$")
_UNSAID = frozenset(terms("not never no cannot avoid safe unsafe always must don doesn isn won aren"))
_LONGEST = 300
_SAME_SUBJECT = 0.75


class _Claim(Struct):
    entry: Entry
    text: str
    subject: frozenset[str]
    figures: frozenset[str]
    negative: bool


def arbitrate(entries: Sequence[Entry], mint: Mint, label: Callable[[str], str]) -> list[Entry]:
    """`entries` are one file's, which bounds the pairs to compare."""
    disputes: dict[frozenset[str], dict[frozenset[str], tuple[_Claim, _Claim]]] = {}
    for one, other in _conflicts([claim for entry in entries for claim in _claims(entry)]):
        # A note is known by its evidence, so all that two notes dispute goes into one.
        points = disputes.setdefault(frozenset((one.entry.node.id, other.entry.node.id)), {})
        if len(points) < tuning.CONFLICTS_SHOWN:
            points.setdefault(frozenset((one.text, other.text)), (one, other))
    found: dict[str, Entry] = {}
    taken = {entry.node.id for entry in entries}
    for points in disputes.values():
        entry = _side_by_side(list(points.values()), mint, label)
        if entry.node.id not in taken:
            found.setdefault(entry.node.id, entry)
        if len(found) == tuning.CONFLICTS_SHOWN:
            break
    return list(found.values())


def _side_by_side(points: list[tuple[_Claim, _Claim]], mint: Mint, label: Callable[[str], str]) -> Entry:
    sides = [claim.entry for claim in points[0]]
    paired = zip(*(side.lists.members for side in sides), strict=False)
    members = [ref for pair in paired for ref in pair] + [ref for side in sides for ref in side.lists.members]
    lists = Members(list({ref.node_id: ref for ref in members}.values()))
    body = "\n".join(
        f"- {one_line(label(claim.entry.node.agent), 60)} ({claim.entry.node.id}): {claim.text}"
        for point in points
        for claim in point
    )
    first = min(side.node.first_seen_at for side in sides)
    title = one_line(f"Disputed: {points[0][0].text}", tuning.TITLE_CHARS)
    return Entry(mint.note("arbitration", title, body, lists, first), lists)


def _claims(entry: Entry) -> Iterator[_Claim]:
    for start, end in islice(sentences(entry.text, 0, len(entry.text)), 100):
        text = _MARKS.sub("", entry.text[start:end])
        words = frozenset(terms(text)) - _UNSAID
        figures = frozenset(filter(str.isdigit, words))
        if len(words - figures) >= 2 and len(text) <= _LONGEST and not text.endswith((":", "?")):
            yield _Claim(entry, text, words - figures, figures, bool(_NEGATION.search(text)))


def _conflicts(claims: list[_Claim]) -> Iterator[tuple[_Claim, _Claim]]:
    demands = [claim for claim in claims if _DEMAND.search(claim.text)]
    demands.sort(key=lambda claim: claim.entry.node.first_seen_at)
    replaced = supersessions([(str(no), no, claim.text) for no, claim in enumerate(demands)])
    pairs = [(demands[int(old)], demands[int(new)]) for new, old in replaced]
    pairs += [pair for pair in combinations(claims, 2) if _opposed(*pair)]
    return (pair for pair in pairs if pair[0].entry.node.agent != pair[1].entry.node.agent)


def _opposed(one: _Claim, other: _Claim) -> bool:
    """The same subject with one side denied, or the same demand with another figure."""
    if one.negative != other.negative:
        shared = len(one.subject & other.subject)
        same = shared >= 3 and shared >= _SAME_SUBJECT * len(one.subject | other.subject)
        return same and one.figures == other.figures
    differs = (
        one.subject == other.subject
        and len(one.figures - other.figures) == len(other.figures - one.figures) == 1
    )
    return differs and bool(_DEMAND.search(one.text))
