"""`agents/registry.json`, which people edit: labels, parents, aliases and match rules."""

from msgspec import Struct

from tesserae_core.errors import StoreError
from tesserae_core.org.keys import HARNESSES, ROOT, is_key
from tesserae_core.store import documents
from tesserae_core.store.paths import Store


class Match(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Gives the entry's role to the sessions that meet every condition."""

    harness: str | None = None
    subagent: str | None = None
    cwd: str | None = None
    command: str | None = None


class Entry(Struct, forbid_unknown_fields=True):
    label: str | None = None
    parent: str | None = ROOT
    aliases: list[str] = []
    match: list[Match] | Match = []

    @property
    def rules(self) -> list[Match]:
        return self.match if isinstance(self.match, list) else [self.match]


class Registry(Struct, forbid_unknown_fields=True, omit_defaults=True):
    version: int
    agents: dict[str, Entry]
    accounts: dict[str, str] = {}
    """Accounts that were renamed as a whole, so that roles seen later follow too."""
    teammates: dict[str, str] = {}
    """Parents chosen here for agents whose files come from other machines."""

    def aliases(self) -> dict[str, str]:
        return {alias: key for key, entry in self.agents.items() for alias in entry.aliases}

    def parents(self) -> dict[str, str]:
        """With aliases resolved."""
        aliases = self.aliases()
        chosen = self.teammates | {key: entry.parent or ROOT for key, entry in self.agents.items()}
        return {key: aliases.get(parent, parent) for key, parent in chosen.items()}


def read_registry(store: Store) -> Registry:
    registry = documents.read(store.registry, Registry) or Registry(documents.VERSION, {})
    if fault := _fault(registry):
        raise StoreError(f"{store.registry}: {fault}. Fix it, then retry.")
    return registry


def write_registry(store: Store, registry: Registry) -> None:
    registry.agents = dict(sorted(registry.agents.items()))
    documents.write(store.registry, registry)


def _fault(registry: Registry) -> str | None:
    owners = {key: key for key in registry.agents}
    for key, entry in registry.agents.items():
        for name in (key, *entry.aliases):
            if not is_key(name):
                return f'"{name}" is not a key of the form harness:account:role'
            if name != name.lstrip():
                return f'"{name}" begins with a space'
            if owners.setdefault(name, key) != key:
                return f'"{name}" is an alias of "{key}", but also names "{owners[name]}"'
        if Match() in entry.rules:
            return f'a match rule of "{key}" has no condition'
        for rule in entry.rules:
            if rule.harness not in (None, *HARNESSES):
                return f'a match rule of "{key}" names "{rule.harness}", none of {", ".join(HARNESSES)}'
    parents = registry.parents()
    for key, parent in parents.items():
        if parent != ROOT and not is_key(parent):
            return f'the parent of "{key}", "{parent}", is neither {ROOT} nor a whole key'
    if loop := find_loop(parents):
        return f"the parents form a cycle: {' → '.join(loop)}"
    return None


def find_loop(parents: dict[str, str]) -> list[str]:
    """A cycle as a path that ends where it began, or nothing. Every read checks, so it loads no library."""
    cleared: set[str] = set()
    for key in parents:
        path: dict[str, None] = {}
        while key in parents and key not in cleared:
            if key in path:
                keys = list(path)
                return [*keys[keys.index(key) :], key]
            path[key] = None
            key = parents[key]
        cleared.update(path)
    return []
