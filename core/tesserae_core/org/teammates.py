"""Agents that live on other machines, known here only by the distilled files that git brought."""

import os
from collections.abc import Collection

from msgspec import Struct

from tesserae_core.org.keys import ROOT, account_of, is_key
from tesserae_core.store import graph
from tesserae_core.store.paths import DISTILLED, Store, folder_name


class Teammate(Struct):
    key: str
    label: str
    parent: str


def find_teammates(store: Store, own: Collection[str], accounts: Collection[str]) -> list[Teammate]:
    """Every distilled file begins with its agent, so only that line is read."""
    if not store.agents.is_dir():
        return []
    found = []
    for name in sorted(set(os.listdir(store.agents)) - set(map(folder_name, own))):
        agent = graph.first_node(store.agents / name / DISTILLED)
        key = str(agent.metadata.get("agent_key")) if agent else ""
        if agent and is_key(key) and folder_name(key) == name and account_of(key) not in accounts:
            found.append(
                Teammate(key, str(agent.metadata.get("label", "")), str(agent.metadata.get("parent", ROOT)))
            )
    return found
