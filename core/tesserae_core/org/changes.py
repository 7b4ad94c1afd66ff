"""Changes to the org. Each checks itself against the chart, and returns the registry to be written."""

from collections.abc import Collection, Mapping
from copy import deepcopy

from tesserae_core.errors import InputError
from tesserae_core.org import keys
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import ROOT, role_of
from tesserae_core.org.registry import Entry, Registry


def initialise(chart: Chart, spawns: Mapping[tuple[str, str], int], *, flat: bool) -> Registry:
    """Give each new agent an entry, under the agent that most often spawned it.

    `spawns` counts runs by (child, parent). An entry that is there already keeps its parent, except
    that `flat` takes back what inference chose.
    """
    import networkx as nx

    registry = deepcopy(chart.registry)
    new = {key for key in chart.keys if key not in registry.agents and key not in chart.teammates}
    for key in new:
        registry.agents[key] = Entry(role_of(key))
    tree: nx.DiGraph[str] = nx.DiGraph([(key, chart.parent(key)) for key in chart.keys if key not in new])
    tree.add_nodes_from(new)
    for child, parent in sorted(spawns, key=lambda pair: (-spawns[pair], pair)):
        entry = registry.agents[child]
        if flat and entry.parent == parent:
            entry.parent = ROOT
        elif not flat and child in new and not nx.has_path(tree, parent, child):
            entry.parent = parent
            tree.add_edge(child, parent)
            new.discard(child)
    return registry


def valid_parents(chart: Chart, key: str) -> list[str]:
    barred = {key, *chart.beneath(key)}
    return [
        ROOT,
        *(other for other in chart.beneath(ROOT) if other not in barred and other not in chart.teammates),
    ]


def set_parent(chart: Chart, child: str, parent: str) -> Registry:
    _refuse_teammate(chart, parent, "take reports here")
    if parent not in valid_parents(chart, child):
        chain = [parent, *chart.above(parent)]
        loop = " → ".join([child, *chain[: chain.index(child) + 1]])
        raise InputError(
            f"That would make a cycle: {loop}. Choose a parent that is not beneath {role_of(child)}."
        )
    registry = deepcopy(chart.registry)
    _declare(registry, parent)
    if child in chart.teammates:
        registry.teammates[child] = parent
    else:
        _declare(registry, child)
        registry.agents[child].parent = parent
    return registry


def new_key(chart: Chart, typed: str, beside: str | None = None) -> str:
    """The key for a new or renamed agent. Only `beside` itself may take back one of its old keys."""
    own = [key for key in chart.keys if key not in chart.teammates]
    account = chart.registry.accounts.get(keys.USUAL_ACCOUNT, keys.USUAL_ACCOUNT)
    usual = next(iter(own), keys.make_key(keys.HARNESSES[0], account, keys.DEFAULT_ROLE))
    key = keys.complete(typed, beside or usual, {account, *map(keys.account_of, own)})
    if key in chart:
        raise InputError(f"{key} exists already. Choose another name.")
    if (owner := chart.registry.aliases().get(key, beside)) != beside:
        raise InputError(f"{key} is an old key of {owner}. Choose another name, or rename that agent back.")
    return key


def add(chart: Chart, key: str, parent: str) -> Registry:
    _refuse_teammate(chart, parent, "take reports here")
    registry = deepcopy(chart.registry)
    _declare(registry, parent)
    registry.agents[key] = Entry(role_of(key), parent)
    return registry


def remove(chart: Chart, key: str) -> Registry:
    """Its reports move up to its parent."""
    _refuse_teammate(chart, key, "be removed here")
    registry = deepcopy(chart.registry)
    _repoint(registry, chart, key, chart.parent(key))
    registry.agents.pop(key, None)
    return registry


def rename(chart: Chart, old: str, new: str) -> Registry:
    _refuse_teammate(chart, old, "be renamed here")
    registry = deepcopy(chart.registry)
    entry = registry.agents.pop(old, Entry())
    if entry.label in (None, role_of(old)):
        entry.label = role_of(new)
    entry.aliases = sorted({*entry.aliases, old} - {new})
    _repoint(registry, chart, old, new)
    registry.agents[new] = entry
    return registry


def rename_account(chart: Chart, old: Collection[str], new: str) -> tuple[dict[str, str], Registry]:
    """The keys that move, and a registry that also sends roles seen later to the new account."""

    def moved(key: str) -> str:
        if key == ROOT or keys.account_of(key) not in old:
            return key
        return keys.make_key(key.partition(":")[0], new, role_of(key))

    moves = {key: moved(key) for key in chart.keys if moved(key) != key and key not in chart.teammates}
    if taken := [key for key in moves.values() if key in chart and key not in chart.teammates]:
        raise InputError(f"{taken[0]} exists already. Rename it, or choose another account.")
    registry = deepcopy(chart.registry)
    for entry in registry.agents.values():
        entry.parent, entry.aliases = moved(entry.parent or ROOT), [moved(alias) for alias in entry.aliases]
    registry.agents = {moved(key): entry for key, entry in registry.agents.items()}
    registry.teammates = {key: moved(parent) for key, parent in registry.teammates.items()}
    registry.accounts = dict.fromkeys(sorted({*registry.accounts, *old} - {new}), new)
    return moves, registry


def _declare(registry: Registry, key: str) -> None:
    if key != ROOT:
        registry.agents.setdefault(key, Entry(role_of(key)))


def _repoint(registry: Registry, chart: Chart, manager: str, successor: str) -> None:
    for report in chart.reports(manager):
        if report in chart.teammates:
            registry.teammates[report] = successor
        else:
            registry.agents[report].parent = successor


def _refuse_teammate(chart: Chart, key: str, doing: str) -> None:
    if key in chart.teammates:
        raise InputError(f"{key} is a teammate's agent, so it cannot {doing}. Choose one of your own.")
