"""The org as it stands: observed, declared and teammates' agents in one tree."""

from collections.abc import Collection, Iterator
from unicodedata import normalize

from tesserae_core.errors import InputError, StoreError
from tesserae_core.org.keys import ORG, ROOT, USUAL_ACCOUNT, account_of, role_of
from tesserae_core.org.registry import Registry, find_loop, read_registry
from tesserae_core.org.roles import Assigner
from tesserae_core.org.teammates import Teammate, find_teammates
from tesserae_core.store.paths import Store
from tesserae_core.words import one_line


class Chart:
    def __init__(
        self, registry: Registry, observed: Collection[str], teammates: Collection[Teammate] = ()
    ) -> None:
        self.registry = registry
        self.teammates = {mate.key: mate for mate in teammates}
        self.keys = sorted({*observed, *registry.agents, *self.teammates})
        chosen = {mate.key: mate.parent for mate in teammates} | registry.parents()
        known = set(self.keys)
        self._parents = {key: chosen[key] if chosen.get(key) in known else ROOT for key in self.keys}
        while loop := find_loop(self._parents):  # only teammates' files can disagree with the registry
            self._parents[min(key for key in loop if key in self.teammates)] = ROOT
        self._reports: dict[str, list[str]] = {key: [] for key in (ROOT, *self.keys)}
        for key in self.keys:
            self._reports[self._parents[key]].append(key)

    def __contains__(self, key: object) -> bool:
        return key in self._parents

    def parent(self, key: str) -> str:
        return self._parents[key]

    def reports(self, key: str) -> list[str]:
        """Those directly beneath, by key."""
        return self._reports[key]

    def label(self, key: str) -> str:
        holder = self.registry.agents.get(key) or self.teammates.get(key)
        return " ".join(((holder and holder.label) or "").split()) or role_of(key)

    def walk(self, top: str = ROOT) -> Iterator[tuple[str, int]]:
        """All beneath `top`, each before its reports, with its depth from 0."""
        stack = [(key, 0) for key in reversed(self._reports[top])]
        while stack:
            key, depth = stack.pop()
            yield key, depth
            stack.extend((report, depth + 1) for report in reversed(self._reports[key]))

    def beneath(self, top: str) -> list[str]:
        return [key for key, _ in self.walk(top)]

    def above(self, key: str) -> list[str]:
        """Its managers, nearest first, without the root."""
        managers = []
        while (key := self._parents[key]) != ROOT:
            managers.append(key)
        return managers

    def leaves_first(self) -> list[str]:
        return [key for key, _ in sorted(self.walk(), key=lambda item: -item[1])]

    def resolve(self, typed: str, *, root: bool = False) -> str:
        """The key that a key, an old key, or a unique role or label stands for."""
        typed = typed.strip()
        if root and typed in (ORG, ROOT):
            return ROOT
        for key in (typed, Assigner(self.registry).current(typed)):
            if key in self:
                return key
        folded = _folded(typed)
        found = (
            [key for key in self.keys if role_of(key) == typed]
            or [key for key in self.keys if folded in (_folded(role_of(key)), _folded(self.label(key)))]
            or sorted({key for alias, key in self.registry.aliases().items() if role_of(alias) == typed})
        )
        found = [key for key in found if key not in self.teammates] or found
        if len(found) > 1:
            raise InputError(f'"{typed}" could be {" or ".join(found)}. Give the whole key.')
        if not found:
            raise InputError(
                f'Unknown agent "{one_line(typed, 200)}".{self._hint(typed)} See: tesserae agents list'
            )
        return found[0]

    def _hint(self, typed: str) -> str:
        from difflib import get_close_matches

        role = role_of(typed[:200]).casefold()
        keys = {role_of(key).casefold(): key for key in self.keys}
        close = get_close_matches(role, keys) or [name for name in keys if role and role in name][:3]
        return f" Did you mean {' or '.join(keys[name] for name in close)}?" if close else ""


def read_chart(store: Store, observed: Collection[str]) -> Chart:
    registry = read_registry(store)
    accounts = {USUAL_ACCOUNT, *registry.accounts.values(), *map(account_of, observed)}
    chart = Chart(registry, observed, find_teammates(store, {*observed, *registry.agents}, accounts))
    for key, parent in registry.parents().items():
        if (
            parent != ROOT
            and parent not in chart
            and key in chart
            and observed
            and account_of(parent) in accounts
        ):
            raise StoreError(
                f'{store.registry}: the parent of "{key}", "{parent}", is no known agent. '
                "Correct it, or give it an entry of its own."
            )
    return chart


def _folded(name: str) -> str:
    """Whatever its case, and however its accents or syllables are composed."""
    return normalize("NFC", name).casefold()
