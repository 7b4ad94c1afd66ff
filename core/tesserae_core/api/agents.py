"""The org: who is there, and who reports to whom."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from tesserae_core.api.section import Section
from tesserae_core.compile.index import Index
from tesserae_core.compile.model import AgentTotals
from tesserae_core.compile.opening import chart_of, open_index
from tesserae_core.distill.status import Freshness, freshness
from tesserae_core.errors import InputError, NothingToReadError
from tesserae_core.org import changes
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import DEFAULT_ROLE, HARNESSES, ROOT, USUAL_ACCOUNT, make_key
from tesserae_core.org.registry import Registry, write_registry
from tesserae_core.org.roles import Assigner
from tesserae_core.store.gate import gate


class Agent(Struct):
    key: str
    label: str
    parent: str
    depth: int
    mode: Literal["worker", "manager"]
    teammate: bool
    sessions: int
    findings: int
    freshness: Freshness


class Agents(Section):
    """Wherever a key is taken, a unique role will do."""

    def list(self) -> builtins.list[Agent]:
        """Every observed, declared or teammate's agent, each before its reports."""
        with open_index(self.store) as index:
            chart, totals = index.chart(self.store), index.agents()
            fresh = freshness(self.store, index, chart)
        return [_agent(chart, key, depth, totals.get(key), fresh[key]) for key, depth in chart.walk()]

    def main(self) -> str:
        """The agent with the most main sessions, which takes what is remembered for no one in particular."""
        with open_index(self.store) as index:
            usual = make_key(HARNESSES[0], USUAL_ACCOUNT, DEFAULT_ROLE)
            return index.busiest() or Assigner(index.chart(self.store).registry).current(usual)

    def resolve(self, typed: str, *, root: bool = False) -> str:
        return chart_of(self.store).resolve(typed, root=root)

    def has_registry(self) -> bool:
        return self.store.registry.exists()

    def activity(self, key: str) -> builtins.list[int]:
        """When each of its sessions ended, oldest first. For `org`, every session."""
        with open_index(self.store) as index:
            chart = index.chart(self.store)
            key = chart.resolve(key, root=True)
            keys = chart.keys if key == ROOT else [key]
            return sorted(session.ended for one in keys for session in index.sessions(one))

    def init(self, *, flat: bool = False) -> builtins.list[Agent]:
        """Put each new sub-agent under the agent that spawned it, keeping the user's edits."""
        if not chart_of(self.store).keys:
            raise NothingToReadError("There are no agents yet. Read the transcripts first: tesserae refresh")
        with self._changing() as (index, chart):
            self._save(changes.initialise(chart, index.spawns(), flat=flat))
        return self.list()

    def valid_parents(self, key: str) -> builtins.list[str]:
        chart = chart_of(self.store)
        return changes.valid_parents(chart, chart.resolve(key))

    def set_parent(self, child: str, parent: str) -> Agent:
        def change(chart: Chart) -> Registry:
            return changes.set_parent(chart, chart.resolve(child), chart.resolve(parent, root=True))

        change(chart_of(self.store))
        with self._changing() as (_, chart):
            self._save(change(chart))
        return self._one(child)

    def new_key(self, typed: str, renaming: str | None = None) -> str:
        """The key that `add` or `rename` would make of what was typed. Raises if they would refuse it."""
        chart = chart_of(self.store)
        return changes.new_key(chart, typed, renaming and chart.resolve(renaming))

    def add(self, key: str, parent: str = ROOT) -> Agent:
        """Declare a manager that has no sessions of its own."""
        key, parent = self.new_key(key), self.resolve(parent, root=True)
        with self._changing() as (_, chart):
            self._save(changes.add(chart, changes.new_key(chart, key), chart.resolve(parent, root=True)))
        return self._one(key)

    def remove(self, key: str) -> str:
        """Undo `add`. Its reports move up to its parent."""
        key = self.resolve(key)
        with self._changing() as (index, chart):
            if key in index.agents():
                raise InputError(f"{key} has memory of its own, so it stays. Only a declared manager can go.")
            self._save(changes.remove(chart, key))
            self.store.distilled(key).unlink(missing_ok=True)
            self.store.members(key).unlink(missing_ok=True)
        return key

    def rename(self, old: str, new: str) -> Agent:
        """Its sessions, notes, guidance, history and links follow it, even if the process is killed."""
        from tesserae_core.ops.rename import rename

        new = self.new_key(new, old)
        with self._changing() as (_, chart):
            old = chart.resolve(old)
            rename(self.store, {old: new}, changes.rename(chart, old, changes.new_key(chart, new, old)))
        return self._one(new)

    def _one(self, typed: str) -> Agent:
        key = self.resolve(typed)
        return next(agent for agent in self.list() if agent.key == key)

    @contextmanager
    def _changing(self) -> Iterator[tuple[Index, Chart]]:
        """The org as it stands once it is our turn to write."""
        with gate(self.store), open_index(self.store) as index:
            yield index, index.chart(self.store)

    def _save(self, registry: Registry) -> None:
        from tesserae_core.compile.compiler import compile_project

        write_registry(self.store, registry)
        compile_project(self.store)


def _agent(chart: Chart, key: str, depth: int, totals: AgentTotals | None, fresh: Freshness) -> Agent:
    mode: Literal["worker", "manager"] = "manager" if chart.reports(key) else "worker"
    counts = (totals.sessions, totals.findings) if totals else (0, 0)
    return Agent(
        key, chart.label(key), chart.parent(key), depth, mode, key in chart.teammates, *counts, fresh
    )
