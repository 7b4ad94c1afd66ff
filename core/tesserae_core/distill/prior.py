"""An agent's files as they stand, and what in them this machine could not make again."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from tesserae_core.compile.index import Index
from tesserae_core.distill import files
from tesserae_core.distill.minting import Entry
from tesserae_core.distill.model import Distilled, Kept, Making, Members, Note, Ref
from tesserae_core.distill.watermarks import last_watermark
from tesserae_core.events import Notice, Report
from tesserae_core.store import atomic
from tesserae_core.store.database import listed
from tesserae_core.store.paths import Store

T = TypeVar("T")


class Prior(Struct):
    file: Distilled | None = None
    members: dict[str, Members] = {}
    making: Making = field(default_factory=Making)

    def knowledge(self) -> list[Entry]:
        """Its topic notes and findings, best first. Without member lists, a node's own refs must do."""
        notes = self.file.notes if self.file else []
        nodes: list[Note | Kept] = [one for one in notes if one.is_knowledge and one.kind != "arbitration"]
        return [self._entry(node) for node in [*nodes, *(self.file.findings if self.file else [])]]

    def sessions(self) -> set[str]:
        notes = self.file.notes if self.file else []
        return {
            ref.node_id for one in notes if one.kind == "activity" for ref in self._entry(one).lists.members
        }

    def is_from_elsewhere(self, index: Index, purged: Collection[str]) -> bool:
        """Whether it was made from sessions that this machine never had."""
        query = "SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT id FROM sessions) LIMIT 1"
        return bool(index.db.execute(query, (listed(self.sessions().difference(purged)),)).fetchone())

    def was_made_here(self, store: Store, index: Index, purged: Collection[str]) -> bool:
        """A file that names no session, such as a manager's, is known by its watermark."""
        if not self.file or self.making.inherited or self.is_from_elsewhere(index, purged):
            return False
        return bool(self.sessions() or last_watermark(store, self.file.key))

    def inheritance(self, key: str, index: Index, purged: Collection[str]) -> list[Entry]:
        """The agent's own knowledge whose evidence lies on another machine. It is carried as it is."""
        if not self.file:
            return []
        elsewhere, inherited = self.is_from_elsewhere(index, purged), set(self.making.inherited)
        own = [one for one in self.knowledge() if one.node.agent == self.file.key]
        own = [one for one in own if elsewhere or one.node.id in inherited]
        here = index.findings_by_id(ref.node_id for one in own for ref in one.lists.members).keys()
        return [
            Entry(msgspec.structs.replace(one.node, agent=key), one.lists)
            for one in own
            if here.isdisjoint(ref.node_id for ref in one.lists.members)
        ]

    def _entry(self, node: Note | Kept) -> Entry:
        if lists := self.members.get(node.id):
            return Entry(node, lists)
        if isinstance(node, Kept):
            return Entry(node, Members([Ref(node.id, node.content_hash)]))
        return Entry(node, Members(node.member_refs))


def load_prior(store: Store, key: str, report: Report, *, mend: bool) -> Prior:
    """A damaged file is named and counts as missing. With `mend`, it is also set aside."""

    def load(read: Callable[[Path], T], path: Path) -> T | None:
        try:
            return read(path)
        except files.DamagedError as error:
            outcome = f"It is set aside as {atomic.set_aside(path).name}." if mend else "It is left out."
            report(Notice(f"{error} {outcome}", "warning", key))
            return None

    file = load(files.load_distilled, store.distilled(key))
    return Prior(file, *(load(files.load_members, store.members(key)) or ({}, Making())))
