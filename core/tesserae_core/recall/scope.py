"""What one view may see. Every read takes its nodes from here, so this is where leaks are prevented."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

from tesserae_core.compile.index import Index
from tesserae_core.compile.model import AgentTotals
from tesserae_core.compile.opening import open_index
from tesserae_core.errors import InputError
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import ORG, ROOT
from tesserae_core.recall.items import DOCS, NODES, Item
from tesserae_core.recall.results import Mode, View
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.overlay import Overlay, open_overlay
from tesserae_core.store.paths import Store

_OF_THE_WHOLE_FILE = "('profile', 'index', 'activity', 'arbitration')"


class Scope:
    def __init__(
        self, store: Store, index: Index, held: ExitStack, view: View, within: str | None, descending: bool
    ) -> None:
        self.store = store
        self.index = index
        self.db = index.db
        self._held = held
        self._descending = descending
        self.include_superseded = view.include_superseded
        self.warnings: list[str] = []
        self.top = ROOT if within is None else self.chart.resolve(within, root=True)
        self.key: str | None = None
        self.mode: Mode = "project"
        if view.agent is not None or within is not None:
            self.key = self.top if view.agent is None else self._reachable(view.agent)
            from_above = within is not None and self.key != self.top and not descending
            if self.key == ROOT:
                self.mode = "org"
            elif from_above or (self.chart.reports(self.key) and not view.own):
                self.mode = "manager"
            else:
                self.mode = "worker"

    @property
    def name(self) -> str | None:
        return ORG if self.key == ROOT else self.key

    @property
    def raw(self) -> bool:
        """Whether it reaches L0 at all."""
        return self._descending or self.mode in ("project", "worker")

    @property
    def worker(self) -> str | None:
        """The one agent whose raw memory it reaches, if there is just one."""
        return self.key if self.mode == "worker" else None

    @cached_property
    def chart(self) -> Chart:
        return self.index.chart(self.store)

    @cached_property
    def totals(self) -> dict[str, AgentTotals]:
        return self.index.agents()

    @cached_property
    def members(self) -> list[str]:
        """The agents whose distilled files it reads. The project's view searches none, but can open any."""
        if self.key in (None, ROOT):
            return self.chart.beneath(ROOT)
        beneath = self.chart.beneath if self._descending else self.chart.reports
        return [self.key, *(beneath(self.key) if self.mode == "manager" else ())]

    @cached_property
    def shelf(self) -> sqlite3.Connection:
        from tesserae_core.recall.shelf import open_shelf

        return self._held.enter_context(open_shelf(self.store, self.members))

    @cached_property
    def overlay(self) -> Overlay:
        return self._held.enter_context(open_overlay(self.store))

    @cached_property
    def bridges(self) -> bool:
        from tesserae_core.store.config import read_project_config

        return not self.raw and read_project_config(self.store).bridges

    @cached_property
    def through(self) -> dict[str, int]:
        """The `distilled_through` of each member that has a file."""
        query = f"SELECT key, through FROM files WHERE through IS NOT NULL AND key {IN_LIST}"
        return dict(self.shelf.execute(query, (listed(self.members),)))

    @cached_property
    def shelved(self) -> set[int]:
        """The numbers of the distilled nodes in view. Where files repeat one, its author's copy counts.

        A view that reaches L0 takes a finding from there, and not from the file that carries it.
        """
        condition = f"file {IN_LIST}"
        if self.mode == "worker":
            condition += f" AND agent = file AND NOT (mixed AND kind IN {_OF_THE_WHOLE_FILE})"
        rows = self.shelf.execute(
            f"SELECT id, -no, quality IS NULL, max(agent = file) FROM nodes JOIN files ON key = file "
            f"WHERE {condition} AND NOT id {IN_LIST} GROUP BY id",
            (listed(self.members), self._withdrawn),
        ).fetchall()
        carried = listed(id_ for id_, _, no_note, _ in rows if no_note and self.raw)
        in_l0 = {id_ for (id_,) in self.db.execute(f"SELECT id FROM docs WHERE id {IN_LIST}", (carried,))}
        return {no for id_, no, _, _ in rows if id_ not in in_l0}

    @cached_property
    def overtaken(self) -> set[int]:
        """A worker's notes that still quote what has since been replaced. Their findings answer instead."""
        if self.mode != "worker":
            return set()
        query = f"SELECT -note FROM refs WHERE member {IN_LIST} AND state != 'demoted'"
        return {no for (no,) in self.shelf.execute(query, (self._withdrawn,))}

    @cached_property
    def _withdrawn(self) -> str:
        rows = self.db.execute(
            "SELECT id FROM docs INDEXED BY docs_marked WHERE (status != 'live' OR pinned) "
            "AND kind IS NOT NULL AND status IN ('hidden', ?)",
            ("hidden" if self.include_superseded else "superseded",),
        )
        return listed(id_ for (id_,) in rows)

    @cached_property
    def absorbed(self) -> dict[str, int]:
        """The findings that a worker's notes stand in for, with the note's number."""
        if self.mode != "worker":
            return {}
        query = (
            "SELECT member, -no FROM nodes JOIN refs ON note = no "
            "WHERE file = ? AND quality = 'llm' AND state = 'absorbed'"
        )
        return {member: no for member, no in self.shelf.execute(query, (self.key,)) if no in self.shelved}

    def narrow_to_its_file(self) -> None:
        """Become what the agent's manager sees of it. Call it before anything is read."""
        if self.key not in (None, ROOT):
            self.mode, self.members = "manager", [self.key]

    def docs(self, condition: str, *values: object, absorbed: bool = False) -> list[Item]:
        """The findings and passages in view that meet a condition over `docs AS d`."""
        if not self.raw:
            return []
        found = (Item(*row) for row in self.db.execute(DOCS + condition, values))
        return [item for item in found if self.admits(item) and (absorbed or not self.is_absorbed(item))]

    def admits(self, doc: Item) -> bool:
        standing = doc.status == "live" or (doc.status == "superseded" and self.include_superseded)
        return standing and self.reaches(doc.agent)

    def reaches(self, agent: str) -> bool:
        """Whether that agent's raw memory is in view."""
        return self.raw and (self.key in (None, ROOT, agent) or (self._descending and agent in self.members))

    def is_absorbed(self, doc: Item) -> bool:
        return not self.include_superseded and doc.id in self.absorbed and not doc.pinned

    def nodes(self, condition: str, *values: object) -> list[Item]:
        """The distilled nodes in view that meet a condition over `nodes`."""
        shelved = self.shelved
        return [Item(*row) for row in self.shelf.execute(NODES + condition, values) if row[0] in shelved]

    def by_id(self, ids: Iterable[str]) -> dict[str, Item]:
        wanted = listed(ids)
        return {
            one.id: one for one in self.nodes(f"id {IN_LIST}", wanted) + self.docs(f"id {IN_LIST}", wanted)
        }

    def _reachable(self, typed: str) -> str:
        if self.top == ROOT:
            return self.chart.resolve(typed, root=True)
        try:
            key = self.chart.resolve(typed, root=True)
        except InputError:
            key = None
        if key is None or (key != self.top and key not in self.chart.beneath(self.top)):
            reach = ", ".join([self.top, *self.chart.beneath(self.top)][:20])
            raise InputError(f"That agent is unknown or out of reach. This memory reaches only: {reach}.")
        return key


@contextmanager
def open_scope(
    store: Store, view: View, within: str | None = None, *, descending: bool = False
) -> Iterator[Scope]:
    """`within` confines the view to that agent and, as distilled files, those beneath it.

    Only a drill is `descending`: it reaches the raw memory of all beneath the view's agent.
    """
    with ExitStack() as held:
        yield Scope(store, held.enter_context(open_index(store)), held, view, within, descending)
