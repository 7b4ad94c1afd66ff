"""Whose memory a session joins."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from tesserae_core.org.keys import DEFAULT_ROLE, USUAL_ACCOUNT, is_key, make_key, role_of
from tesserae_core.org.registry import Match, Registry


class Origin(NamedTuple):
    """What a session's key is made from."""

    harness: str
    account: str
    subagent: str
    cwd: str
    folder: str
    command: str


class Assigner:
    def __init__(self, registry: Registry) -> None:
        self._accounts = registry.accounts
        self._declared = registry.agents
        self._aliases = registry.aliases()
        self._rules = [(rule, role_of(key)) for key, entry in registry.agents.items() for rule in entry.rules]

    def key_for(self, origin: Origin) -> str:
        matched = (role for rule, role in self._rules if _meets(origin, rule))
        role = next(matched, origin.subagent or DEFAULT_ROLE)
        return self.current(make_key(origin.harness, origin.account or USUAL_ACCOUNT, role))

    def current(self, key: str) -> str:
        """What an agent that once had this key is called now."""
        if key not in self._aliases and key not in self._declared and is_key(key):
            harness, account, role = key.split(":", 2)
            key = make_key(harness, self._accounts.get(account, account), role)
        return self._aliases.get(key, key)


def _meets(origin: Origin, rule: Match) -> bool:
    """A sub-agent keeps its type unless the rule names it."""
    if bool(origin.subagent) != (rule.subagent is not None):
        return False
    places = (origin.folder, f"{origin.folder}/", origin.cwd, f"{origin.cwd}/")
    return (
        rule.harness in (None, origin.harness)
        and (rule.subagent is None or fnmatchcase(origin.subagent, rule.subagent))
        and (rule.cwd is None or any(fnmatchcase(place, rule.cwd) for place in places))
        and (rule.command is None or fnmatchcase(origin.command.lstrip("/"), rule.command.lstrip("/")))
    )
