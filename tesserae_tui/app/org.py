"""The org as the panes show it: one top row that sums the rest, and a short name for every key."""

from collections.abc import Iterator, Sequence

from tesserae_core.api.agents import Agent
from tesserae_core.distill.status import Freshness
from tesserae_core.org.keys import ORG, ROOT, role_of


class Org:
    def __init__(self, agents: Sequence[Agent] = ()) -> None:
        self.agents = list(agents)
        self.top = _top(agents)
        self._by_key = {agent.key: agent for agent in (self.top, *agents)}
        self._names = {ROOT: ORG, **_names(agents)}

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __getitem__(self, key: str) -> Agent:
        return self._by_key[key]

    def name(self, key: str | None) -> str:
        """Its label, and as much of its key as tells it from others with that label."""
        return ORG if key is None else self._names.get(key) or role_of(key)

    def reports(self, key: str) -> list[Agent]:
        return [agent for agent in self.agents if agent.parent == key]

    def above(self, key: str) -> Iterator[str]:
        while key != ROOT and key in self:
            yield (key := self[key].parent)


def _names(agents: Sequence[Agent]) -> dict[str, str]:
    """Of agents with one label, the first by key keeps it bare."""
    names: dict[str, str] = {}
    taken = {ORG}
    for one in sorted(agents, key=lambda one: one.key):
        harness, account, _ = one.key.split(":", 2)
        name = f"{one.label} @{account}" if one.teammate else one.label
        ways = (name, f"{name} ({harness})", f"{name} ({harness}:{account})")
        names[one.key] = next((way for way in ways if way not in taken), one.key)
        taken.add(names[one.key])
    return names


def _top(agents: Sequence[Agent]) -> Agent:
    each = [agent.freshness for agent in agents]
    states = {one.state for one in each} - {"empty"}
    freshness = Freshness(
        state="empty" if not states else states.pop() if len(states) == 1 else "stale",
        backlog_findings=sum(one.backlog_findings for one in each),
        notes=sum(one.notes for one in each),
        fallbacks=sum(one.fallbacks for one in each),
        distilled_through=max((one.distilled_through or 0 for one in each), default=0),
    )
    sessions, findings = sum(one.sessions for one in agents), sum(one.findings for one in agents)
    return Agent(ROOT, ORG, ROOT, -1, "manager", False, sessions, findings, freshness)
