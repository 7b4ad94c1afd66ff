"""Choosing what of an agent's own knowledge fits its room.

Statements compete by worth for each character. A note's bookkeeping is charged to the statements that open
it, so a few full notes beat many thin ones. Only the weak are left out while there is room.
"""

from collections.abc import Iterator, Sequence
from math import inf

from msgspec import Struct

from tesserae_core.distill import extractive, titles, tuning
from tesserae_core.distill.cache import Summary
from tesserae_core.distill.clusters import Cluster, Statement
from tesserae_core.distill.files import length_of, size_of
from tesserae_core.distill.minting import Entry, Mint, refs
from tesserae_core.distill.model import Members, Note, Quality
from tesserae_core.distill.worth import Fading, best_first, worth_of
from tesserae_core.limits import READ_CHARS


class Topic(Struct, gc=False):
    """A cluster, and what a model made of it."""

    cluster: Cluster
    key: str = ""
    """Its place in the cache, if it is one for a model."""
    summary: Summary | None = None
    fallback: bool = False
    title: str = ""
    """The extractive one, once it has been worked out."""


class Packed(Struct):
    entries: list[Entry]
    demoted: list[Statement]


class _Offer(Struct, gc=False):
    density: float
    cost: int
    topic: int
    statements: Sequence[Statement]
    opens: bool = False
    """It brings the topic's note into the file."""
    apart: bool = False
    """Its statement stands in the file as a finding."""
    needs: Statement | None = None
    costs: Sequence[int] = ()
    """Of each statement, where the last of them may be left out."""

    def within(self, room: int) -> "_Offer":
        """Cut down to the room, as long as it stays mostly text."""
        cost, count = self.cost, len(self.costs)
        while cost > room and count:
            count -= 1
            cost -= self.costs[count]
        if 2 * sum(self.costs[:count]) < cost:
            return self
        return _Offer(self.density, cost, self.topic, self.statements[:count], opens=True)


class Packer:
    def __init__(self, topics: Sequence[Topic], mint: Mint, fading: Fading, *, has_manager: bool) -> None:
        self.topics, self.mint, self.fading = topics, mint, fading
        said = (one for topic in topics for one in topic.cluster.quotable)
        self._crowded = sum(len(one.lead.text) for one in said) + 600 * len(topics) > READ_CHARS * 2 // 3
        offers = [offer for no, topic in enumerate(topics) for offer in self._offers(no, topic)]
        if has_manager:
            offers = self._with_headline(offers)
        self._offered = sorted(offers, key=lambda offer: (-offer.density, -offer.topic))
        self.demand = sum(offer.cost for offer in offers)
        """The room that would hold everything."""
        self.standing_demand = sum(one.cost for one in offers if topics[one.topic].cluster.pool == "standing")

    def pack(self, room: int) -> Packed:
        quoted: dict[int, list[Statement]] = {}
        apart: dict[int, list[Statement]] = {}
        for whole in self._offered:
            offer = whole if whole.cost <= room else whole.within(room)
            if offer.cost > room or (offer.needs and offer.needs not in quoted.get(offer.topic, ())):
                continue
            if offer.opens or offer.apart or offer.topic in quoted:
                room -= offer.cost
                (apart if offer.apart else quoted).setdefault(offer.topic, []).extend(offer.statements)
        notes, demoted = [], []
        for no, topic in sorted(enumerate(self.topics), key=lambda item: _rank(item[1].cluster)):
            shown = {one.lead.id for one in (*quoted.get(no, ()), *apart.get(no, ()))}
            left = [one for one in topic.cluster.statements if one.lead.id not in shown]
            demoted += left
            if no in quoted:
                notes.append(Entry(*self._note(topic, quoted[no], left)))
        alone = best_first(one for no in sorted(apart) for one in apart[no])
        kept = [Entry(self.mint.kept(one.lead), Members(refs(one.findings))) for one in alone]
        return Packed(notes + kept, demoted)

    def _with_headline(self, offers: list[_Offer]) -> list[_Offer]:
        """A manager with many reports has no room for a whole note of each, so one finding stands apart."""
        said = [(no, one) for no, topic in enumerate(self.topics) for one in topic.cluster.quotable]
        if not said:
            return offers
        no, best = max(said, key=lambda item: _density(item[1]))
        topic = self.topics[no]
        is_short = (
            sum(one.cost for one in offers if one.topic == no and not one.apart) < tuning.SHORT_NOTE_CHARS
        )
        if is_short or (topic.summary and self.fading.may_absorb(best.lead)):
            return offers
        headline = self._apart(no, best, 1000.0)
        return [headline, *(one for one in offers if not (one.apart and one.statements[0] is best))]

    def _offers(self, no: int, topic: Topic) -> Iterator[_Offer]:
        statements = topic.cluster.quotable
        if topic.summary:
            yield from self._summary_offers(no, topic)
        elif not statements:
            return
        elif (
            self._crowded
            and sum(len(one.findings) for one in statements) == 1
            and not topic.fallback
            and _rank(topic.cluster)[0] > 1
        ):
            yield self._apart(no, statements[0], 1.0)
        else:
            yield from self._quote_offers(no, topic)

    def _summary_offers(self, no: int, topic: Topic) -> Iterator[_Offer]:
        cited = _cited(topic)
        cost = size_of(self._note(topic, cited, [])[0])
        yield _Offer(tuning.LLM_WORTH * max(one.worth for one in cited), cost, no, cited, opens=True)
        covered = {one.lead.id for one in cited}
        for one in topic.cluster.quotable:
            if one.lead.id not in covered or one.lead.kind == "rule":
                yield self._apart(no, one, 1.0)
            elif not self.fading.may_absorb(one.lead):
                yield self._apart(no, one, tuning.COVERED_WORTH)

    def _quote_offers(self, no: int, topic: Topic) -> Iterator[_Offer]:
        lines = list(_lines(no, topic.cluster))
        overhead = size_of(self._note(topic, [], [])[0])
        if topic.cluster.pool == "standing":
            yield _Offer(inf, overhead + lines[-1].cost, no, lines[-1].statements, opens=True)
            yield from (_Offer(inf, one.cost, no, one.statements) for one in lines[:-1])
            return
        dread = overhead * (tuning.OVERHEAD_DREAD if topic.cluster.pool == "topic" else tuning.LIST_DREAD)
        value, cost, opening = 0.0, 0, 0
        while opening < len(lines) and lines[opening].density >= value / (cost + dread):
            value += lines[opening].density * lines[opening].cost
            cost += lines[opening].cost
            opening += 1
        first = [offer.statements[0] for offer in lines[:opening]]
        costs = [offer.cost for offer in lines[:opening]]
        yield _Offer(value / (cost + dread), cost + overhead, no, first, opens=True, costs=costs)
        yield from lines[opening:]

    def _apart(self, no: int, statement: Statement, factor: float) -> _Offer:
        cost, length = size_of(self.mint.kept(statement.lead)), len(statement.lead.text)
        dread = (cost - length) * (
            tuning.OVERHEAD_DREAD if statement.lead.kind != "rule" else tuning.LIST_DREAD
        )
        return _Offer(
            factor * _density(statement) * length / (length + dread), cost, no, [statement], apart=True
        )

    def _note(self, topic: Topic, shown: list[Statement], left: list[Statement]) -> tuple[Note, Members]:
        """All but the body is the same whatever is `shown`, so that a note's cost is known beforehand."""
        cluster = topic.cluster
        ranked = best_first(cluster.statements)
        if topic.summary:
            ranked.sort(key=lambda one: one not in shown)
        findings = [one.lead for one in ranked] + [again for one in ranked for again in one.findings[1:]]
        lists = Members(refs(findings), standing=cluster.pool == "standing")
        lists.demoted = refs(finding for one in left for finding in one.findings)
        first = min(finding.at for finding in findings)
        if summary := topic.summary:
            lists.absorbed = refs(filter(self.fading.may_absorb, (f for one in shown for f in one.findings)))
            return self.mint.note(summary.kind, summary.title, summary.body, lists, first, "llm"), lists
        topic.title = topic.title or titles.title_of(cluster, [one for one in ranked if not one.weak])
        quality: Quality = "fallback" if topic.fallback else "structural"
        body = extractive.body_of(cluster, best_first(shown))
        return self.mint.note(extractive.kind_of(cluster), topic.title, body, lists, first, quality), lists


def _lines(no: int, cluster: Cluster) -> Iterator[_Offer]:
    """Best first. The best of a passage pays for its heading, and the others come only with it."""
    leaders: dict[tuple[str, ...], Statement] = {}
    for one in sorted(cluster.quotable, key=lambda one: -_density(one)):
        leader = leaders.setdefault(extractive.passage(one), one)
        follows = leader is not one
        cost = length_of(extractive.line(one, follows=follows)) + 4
        yield _Offer(_density(one), cost, no, [one], needs=leader if follows else None)


def _cited(topic: Topic) -> list[Statement]:
    cited = topic.summary.cited if topic.summary else []
    return [one for one in topic.cluster.statements if one.lead.content_hash in cited]


def _rank(cluster: Cluster) -> tuple[int, float]:
    return {"standing": 0, "rule": 1}.get(cluster.pool, 2), -worth_of(cluster)


def _density(statement: Statement) -> float:
    return round(float(statement.worth * (200 / max(80, len(statement.lead.text))) ** tuning.BREVITY), 9)
