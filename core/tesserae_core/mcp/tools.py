"""What each tool asks of the façade. A method's docstring is its description."""

from collections.abc import Callable, Sequence

import msgspec

from tesserae_core.api.memory import Memory
from tesserae_core.errors import InputError
from tesserae_core.recall.results import View
from tesserae_core.words import clip

ANSWER_CHARS = 24_000
"""No answer is longer, which keeps it inside what harnesses accept in any script."""

_MOST_HITS = 50
_NODE_CHARS = 12_000
_REF_CHARS = 2_000


class Tools:
    def __init__(self, memory: Memory, agent: str | None) -> None:
        self._memory = memory
        self._read = memory.read if agent is None else memory.read.confined(agent)
        self.reading: list[Callable[..., str]] = [
            self.search_nodes,
            self.node_context,
            self.graph_ppr,
            self.compile_context,
            self.ask,
            self.agent_view_explain,
            self.drill_down,
            self.agent_topics,
        ]

    def search_nodes(
        self,
        query: str,
        limit: int = 10,
        agent: str | None = None,
        own: bool = False,
        include_superseded: bool = False,
    ) -> str:
        """Search past sessions' findings, notes and passages.

        Words, error text, paths and identifiers all work.
        """
        found = self._read.query(query, View(agent or None, own, include_superseded), min(limit, _MOST_HITS))
        return _bounded("hits", found.hits, found.warnings)

    def node_context(
        self, node_id: str, agent: str | None = None, own: bool = False, include_superseded: bool = False
    ) -> str:
        """One node in full, with its neighbours. A unique prefix of an id will do."""
        found = self._read.node(node_id, View(agent or None, own, include_superseded))
        node = msgspec.structs.replace(found.node, text=clip(found.node.text, _NODE_CHARS))
        return _bounded("neighbours", found.neighbours, found.warnings, node=node)

    def graph_ppr(
        self,
        seeds: list[str] | None = None,
        query: str = "",
        limit: int = 10,
        agent: str | None = None,
        own: bool = False,
        include_superseded: bool = False,
    ) -> str:
        """Nodes related to the given ids, or to the best hits for a query, by personalised PageRank."""
        if not seeds and not query:
            raise InputError("Give `seeds`, a list of node ids, or a `query`.")
        found = self._read.ppr(
            seeds or query, View(agent or None, own, include_superseded), min(limit, _MOST_HITS)
        )
        return _bounded("hits", found.hits, found.warnings)

    def compile_context(
        self,
        query: str,
        budget: int = 8000,
        multi_pool: bool = False,
        agent: str | None = None,
        own: bool = False,
        include_superseded: bool = False,
    ) -> str:
        """Cited Markdown on a task, within `budget` characters.

        `multi_pool` reserves room for notes and profiles.
        """
        view, budget = View(agent or None, own, include_superseded), min(budget, ANSWER_CHARS)
        context = self._read.context(query, view, budget, multi_pool=multi_pool)
        parts = [context.text or "Nothing known.", *context.warnings]
        return clip("\n".join(parts), budget) if len(parts[0]) + 40 < budget else parts[0][:budget]

    def ask(
        self, question: str, agent: str | None = None, own: bool = False, include_superseded: bool = False
    ) -> str:
        """Answer a question from memory, with citations, or say that nothing is known."""
        answer = self._read.ask(question, View(agent or None, own, include_superseded), typed=False)
        citations = [hit.id for hit in answer.citations]
        return _bounded("citations", citations, answer.warnings, answer=clip(answer.text, _NODE_CHARS))

    def agent_view_explain(self, agent: str | None = None, own: bool = False) -> str:
        """Which agents a view holds, and how fresh each one's notes are."""
        view = self._read.explain(View(agent or None, own))
        return _bounded("members", view.members, view.warnings, agent=view.agent, mode=view.mode)

    def drill_down(self, node_id: str, agent: str | None = None) -> str:
        """The evidence behind a note, or the transcript turns behind a finding. Each call is audited."""
        drill = self._read.drill(node_id, agent or None, via="mcp")
        refs = [
            {
                "node_id": ref.node_id,
                "status": ref.status,
                "timestamp": ref.timestamp,
                "text": clip(ref.text, _REF_CHARS),
            }
            for ref in drill.refs
        ]
        return _bounded("refs", refs, drill.warnings, node_id=drill.node.id)

    def agent_topics(self, agent: str | None = None) -> str:
        """An agent's table of contents."""
        return clip(self._memory.notes.topics(self._agent(agent)).markdown, ANSWER_CHARS)

    def remember(self, text: str, agent: str | None = None) -> str:
        """Save one lasting fact for later sessions, in words that stand alone. The user can undo it."""
        edit = self._memory.edits.remember(text, self._read.resolve(agent or None), author="agent")
        return msgspec.json.encode({"id": edit.id, "agent": edit.agent}).decode()

    def _agent(self, typed: str | None) -> str:
        return self._read.resolve(typed or None) or self._memory.agents.main()


def _bounded(name: str, items: Sequence[object], warnings: list[str], **rest: object) -> str:
    """A JSON object with as many of the items as fit, and a count of those left out."""
    if warnings:
        rest["warnings"] = [clip(warning, 500) for warning in warnings[:5]]
    room, kept = ANSWER_CHARS - len(_json(rest)) - 100, 0
    while kept < len(items) and (room := room - len(_json(items[kept])) - 1) >= 0:
        kept += 1
    if kept < len(items):
        rest["left_out"] = len(items) - kept
    return _json({**rest, name: items[:kept]})


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
