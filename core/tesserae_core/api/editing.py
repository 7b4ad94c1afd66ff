"""The user's last word on what is remembered."""

import builtins
from typing import TYPE_CHECKING, Literal

from tesserae_core.api.agents import Agents
from tesserae_core.api.reading import Reading
from tesserae_core.api.section import Section
from tesserae_core.compile.model import NODE_TYPES, PASSAGE
from tesserae_core.compile.opening import chart_of, open_index
from tesserae_core.distill.files import read_members
from tesserae_core.distill.model import NOTE
from tesserae_core.errors import InputError
from tesserae_core.events import Report, ignore
from tesserae_core.ops import edits
from tesserae_core.org.keys import ROOT
from tesserae_core.recall.results import Hit, View
from tesserae_core.store.edits import Author, Edit, read_edits

if TYPE_CHECKING:
    from tesserae_core.ops.purge import Purge


class Editing(Section):
    """All but `purge` can be undone. Each shows at once in every view, note and brief, with no LLM call."""

    def list(self) -> builtins.list[Edit]:
        """Oldest first."""
        return read_edits(self.store)

    def subjects(self) -> dict[str, str]:
        """What each edit is about, by its id: its own text, or that of its first target."""
        with open_index(self.store) as index:
            return {
                one.id: one.text or index.text_of(one.targets[0]) or one.targets[0] for one in self.list()
            }

    def remember(self, text: str, agent: str | None = None, *, author: Author = "user") -> Edit:
        """Keep the text word for word, in the agent's memory or else the main agent's."""
        agents = Agents(self.store)
        key = ROOT if agent is None else agents.resolve(agent, root=True)
        key = agents.main() if key == ROOT else self._own(key)
        return edits.record(
            self.store, Edit("", "remember", 0, [], edits.clean(self.store, text), key, author)
        )

    def pin(self, node_id: str) -> Edit:
        """A finding, or those that a note quotes."""
        return self._mark("pin", node_id)

    def hide(self, node_id: str) -> Edit:
        """A finding and its repeats, a passage, or all of a note's findings."""
        return self._mark("hide", node_id)

    def correct(self, node_id: str, text: str) -> Edit:
        """The text supersedes a finding or passage, or all of a note's findings."""
        return self._mark("correct", node_id, edits.clean(self.store, text))

    def undo(self, edit_id: str | None = None) -> Edit:
        """By the edit's id or a target's; with neither, the latest."""
        return edits.undo(self.store, edit_id)

    def plan_purge(self, *, session: str | None = None, text: str | None = None) -> "Purge":
        """What `purge` would reach. Nothing is written."""
        from tesserae_core.ops.purge import plan

        return plan(self.store, session, text)

    def purge(
        self, *, session: str | None = None, text: str | None = None, report: Report = ignore
    ) -> "Purge":
        """Delete a session with its sub-agents, or a string wherever it occurs. This cannot be undone."""
        from tesserae_core.ops.purge import purge

        return purge(self.store, session, text, report)

    def _mark(self, action: Literal["pin", "hide", "correct"], node_id: str, text: str = "") -> Edit:
        self.store.refuse_unsafe()
        node = self._node(node_id)
        self._own(node.agent)
        if node.type == NOTE and node.kind not in ("index", "activity"):
            lists = read_members(self.store, node.agent).get(node.id)
            left_out = set(lists.demoted) if lists and action == "pin" else set()
            targets = [ref.node_id for ref in lists.members if ref not in left_out] if lists else []
        elif node.type in NODE_TYPES.values() or (node.type == PASSAGE and action != "pin"):
            targets = [node.id]
        else:
            targets = []
        if not targets:
            raise InputError(
                f"{node.id} is not something to {action}. Choose a finding, or a note on a topic."
            )
        return edits.record(
            self.store, Edit("", action, 0, sorted(targets), text, node.agent if text else "")
        )

    def _node(self, node_id: str) -> Hit:
        return Reading(self.store).node(node_id, View(include_superseded=True), record=False).node

    def _own(self, key: str) -> str:
        if key in chart_of(self.store).teammates:
            raise InputError(f"{key} is a teammate's agent. Its memory can be edited only on their machine.")
        return key
