"""Findings by topic.

Each finding is placed once, in time order, knowing only those before it. A new one therefore changes
one cluster and no other. Hidden, superseded and pinned findings are placed too and taken out afterwards,
so that an edit moves nothing else.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log, sqrt
from typing import Literal

from msgspec import Struct

from tesserae_core.compile.model import Finding
from tesserae_core.distill import tuning
from tesserae_core.distill.status import is_standing
from tesserae_core.words import terms

Pool = Literal["standing", "rule", "command", "topic"]

GENERIC = frozenset(
    terms(
        """actually add already always another call case change check code correct current different don
        doesn error even every exist file find first fix found function get give go good instead isn issue
        keep key like line look make may mean method might must need never new no not now off old one only
        pass path problem rather real really remove return right run see set since still take test thing
        time two update use value via want way well without work yes"""
    )
)
"""Words that every topic has."""


class Statement(Struct, gc=False):
    """One thing that was said, with every live finding that says it. The first is the one quoted."""

    findings: list[Finding]
    terms: tuple[str, ...]
    worth: float = 0.0
    weak: bool = False
    """It is listed in the index, however much room there is."""

    @property
    def lead(self) -> Finding:
        return self.findings[0]


class Cluster(Struct, gc=False):
    pool: Pool
    statements: list[Statement]
    """Oldest first, so a cluster grows at its end."""

    @property
    def quotable(self) -> list[Statement]:
        return [one for one in self.statements if not one.weak]

    @property
    def findings(self) -> list[Finding]:
        return [finding for statement in self.statements for finding in statement.findings]


def cluster(findings: Iterable[Finding]) -> list[Cluster]:
    """The live findings among one agent's, which come oldest first."""
    pools: dict[Pool, _Pool] = {name: _Pool(name) for name in ("rule", "command", "topic")}
    said: dict[int, Statement] = {}
    memos = []
    for finding in findings:
        if finding.kind == "memo":
            memos += [_statement(finding)] if finding.status == "live" else []
        elif known := said.get(finding.fingerprint):
            known.findings.append(finding)
        else:
            said[finding.fingerprint] = _statement(finding)
            pools[_pool_of(finding)].place(said[finding.fingerprint])
    for statement in said.values():
        live = (one for one in statement.findings if one.status == "live")
        statement.findings = sorted(live, key=lambda one: not one.pinned)
    standing = memos + [one for one in said.values() if one.findings and is_standing(one.lead)]
    found = _in_runs(sorted(standing, key=lambda one: (one.lead.at, one.lead.id)))
    for name, pool in pools.items():
        for group in pool.groups:
            if left := [one for one in group.statements if one.findings and not is_standing(one.lead)]:
                found.append(Cluster(name, left))
    return found


def _statement(finding: Finding) -> Statement:
    words = [term for term in terms(finding.text) if len(term) > 1 and not term.isdigit()]
    return Statement([finding], tuple(dict.fromkeys([*words, *finding.files])))


def _pool_of(finding: Finding) -> Pool:
    """A command that worked where another failed says how to work here, whatever the session was about."""
    if finding.kind == "rule":
        return "rule"
    is_remedy = finding.kind == "fix" and finding.speaker == "command" and finding.text.endswith("`")
    return "command" if finding.kind == "command" or (is_remedy and finding.text[0] == "`") else "topic"


def _in_runs(statements: list[Statement]) -> list[Cluster]:
    groups: list[_Group] = []
    for statement in statements:
        if not groups or not groups[-1].has_room(statement):
            groups.append(_Group())
        groups[-1].take(statement)
    return [Cluster("standing", group.statements) for group in groups]


class _Group:
    __slots__ = ("chars", "square", "statements")

    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.chars = 0
        self.square = 0.0
        """The squared length of the sum of its members' unit vectors."""

    def has_room(self, statement: Statement) -> bool:
        fits = self.chars + len(statement.lead.text) <= tuning.CLUSTER_CHARS
        return fits and len(self.statements) < tuning.CLUSTER_STATEMENTS

    def take(self, statement: Statement) -> None:
        self.statements.append(statement)
        self.chars += len(statement.lead.text)


class _Pool:
    """Rules and commands are kept apart from topics, in lists where a reader finds them at once."""

    def __init__(self, name: Pool) -> None:
        self.by_session = name == "topic"
        self.groups: list[_Group] = []
        self.placed = 0
        self.frequency: Counter[str] = Counter()
        self.weights: defaultdict[str, dict[_Group, float]] = defaultdict(dict)
        self.latest: dict[str | None, tuple[_Group, list[str]]] = {}

    def place(self, statement: Statement) -> None:
        vector = self._vector(statement.terms)
        products: dict[_Group, float] = {}
        for term, weight in vector:
            for other, held in self.weights[term].items():
                products[other] = products.get(other, 0.0) + weight * held
        thread = statement.lead.session if self.by_session else None
        group = self._choose(statement, products, thread)
        group.take(statement)
        group.square += 2 * products.get(group, 0.0) + 1
        self.latest[thread] = group, statement.lead.turn_ids[:1]
        self.placed += 1
        self.frequency.update(statement.terms)
        for term, weight in vector:
            holders = self.weights[term]
            holders[group] = holders.pop(group, 0.0) + weight
            if len(holders) > tuning.CLUSTERS_PER_TERM:
                del holders[next(iter(holders))]

    def _vector(self, words: tuple[str, ...]) -> list[tuple[str, float]]:
        known, frequency = self.placed + 20, self.frequency.get
        weights = [
            log(known / (frequency(term, 0) + 2)) * (tuning.GENERIC_WEIGHT if term in GENERIC else 1)
            for term in words
        ]
        length = sqrt(sum(weight * weight for weight in weights))
        return [(term, weight / length) for term, weight in zip(words, weights, strict=True)]

    def _choose(self, statement: Statement, products: dict[_Group, float], thread: str | None) -> _Group:
        latest, turn = self.latest.get(thread, (None, []))
        scores = {group: product / sqrt(group.square) for group, product in products.items()}
        if latest and self.by_session:
            same_turn = turn == statement.lead.turn_ids[:1]
            bonus = tuning.SAME_SESSION_BONUS + same_turn * tuning.SAME_TURN_BONUS
            scores[latest] = scores.get(latest, 0.0) + bonus
        best, needed = None, tuning.JOIN_ABOVE
        for group, score in scores.items():
            if score > needed + 1e-9 and group.has_room(statement):
                best, needed = group, score
        if best:
            return best
        small = tuning.GATHER_TOPIC if self.by_session else tuning.GATHER_LIST
        if latest and len(latest.statements) < small and latest.has_room(statement):
            return latest
        self.groups.append(_Group())
        return self.groups[-1]
