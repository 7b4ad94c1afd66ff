"""What each statement is worth when a file has no room for all: confidence, kind, use and novelty."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from tesserae_core.compile.findings.quotable import is_junk, is_quotable
from tesserae_core.compile.model import Finding
from tesserae_core.distill import tuning
from tesserae_core.distill.clusters import Cluster, Statement
from tesserae_core.distill.status import decay
from tesserae_core.store.sidecar import Access


class Fading:
    """One agent's findings on its corpus clock.

    A finding fades below one threshold and recovers only above a higher one. That state depends on decay
    alone, never on what fitted last time, so a run that was capped or killed leaves no trace in it.
    """

    def __init__(
        self, findings: Iterable[Finding], clock: int, reads: Mapping[str, Access], before: Collection[str]
    ) -> None:
        self.decay = {one.id: decay(one, clock, reads.get(one.id)) for one in findings}
        self.faded = {
            finding
            for finding, left in self.decay.items()
            if left < (tuning.PROMOTE_ABOVE if finding in before else tuning.DEMOTE_BELOW)
        }
        self.in_use = (self.decay.keys() & reads.keys()) - self.faded

    def may_absorb(self, finding: Finding) -> bool:
        """A rule of the user's stays in their own words, however old."""
        weak = finding.confidence < tuning.CONFIDENT and finding.kind != "rule"
        return weak and self.decay[finding.id] < tuning.ABSORB_BELOW

    def factor(self, statement: Statement) -> float:
        ids = [finding.id for finding in statement.findings]
        if self.faded.issuperset(ids):
            return tuning.FADED_WORTH
        return 1.0 if self.in_use.isdisjoint(ids) else tuning.READ_WORTH


def weigh(cluster: Cluster, fading: Fading) -> None:
    for one in cluster.statements:
        confidence = max(finding.confidence for finding in one.findings)
        one.worth = (
            confidence**tuning.SHARPNESS * tuning.KIND_WORTH.get(one.lead.kind, 1.0) * fading.factor(one)
        )
    if cluster.pool in ("standing", "rule"):
        return
    better: list[set[str]] = []
    for one in best_first(cluster.statements):
        words = set(one.terms)
        echo = max((len(words & other) for other in better), default=0) / max(1, len(words))
        one.worth *= 1 - 0.8 * max(0.0, echo - tuning.ECHO_ABOVE) / (1 - tuning.ECHO_ABOVE)
        better.append(words)


def set_weak_aside(clusters: Sequence[Cluster], fading: Fading) -> None:
    """Mark what is not worth quoting, unless it has been read or the agent knows little else."""
    every = [one for cluster in clusters for one in cluster.statements]
    few = len(every) <= tuning.FEW_STATEMENTS
    for cluster in clusters:
        for one in cluster.statements if cluster.pool != "standing" else ():
            one.weak = not any(is_quotable(said) or said.id in fading.in_use for said in one.findings)
            one.weak = one.weak and (not few or is_junk(one.lead))
        if cluster.pool == "command" and not few:
            _set_variants_aside(cluster, fading)
    lacking = tuning.LEAST_QUOTED - sum(not one.weak for one in every)
    for one in best_first(one for one in every if one.weak)[: max(0, lacking)]:
        one.weak = False


def _set_variants_aside(cluster: Cluster, fading: Fading) -> None:
    """A command adds nothing to a better one by being aimed at some folder."""
    known: set[str] = set()
    for one in best_first(cluster.quotable):
        words = one.lead.text.split()
        aimed = {word for word in words[1:] if "/" in word and word != "./..."}
        if aimed and one.lead.confidence < tuning.NARROW_BELOW and one.lead.id not in fading.in_use:
            one.weak = known.issuperset(set(words) - aimed - {"&&", "."})
        known.update(words)


def best_first(statements: Iterable[Statement]) -> list[Statement]:
    """Equals stay in the order in which they were said."""
    return sorted(statements, key=lambda one: -one.worth)


def worth_of(cluster: Cluster) -> float:
    return sum(sorted((one.worth for one in cluster.statements), reverse=True)[:5])
