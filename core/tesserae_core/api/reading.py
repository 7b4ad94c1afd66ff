"""Reading memory: search, context, answers, and the audited way down to the evidence."""

from contextlib import AbstractContextManager

from tesserae_core.api.section import Section
from tesserae_core.errors import InputError
from tesserae_core.events import Report, ignore
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.reader import Reader, checked_limit
from tesserae_core.recall.results import (
    Answer,
    Audited,
    Connection,
    Context,
    Drill,
    Embedded,
    Explanation,
    Found,
    Listing,
    Neighbour,
    NodeContext,
    Turns,
    View,
)
from tesserae_core.recall.scope import Scope, open_scope
from tesserae_core.store.paths import Store

PROJECT = View()


class Reading(Section):
    """Safe to keep and to share between threads: every call sees the memory as it then is.

    Wherever an agent is taken a unique role will do, and wherever an id is, a unique prefix.
    """

    def __init__(self, store: Store, within: str | None = None) -> None:
        super().__init__(store)
        self.within = within
        self._reader = Reader(store)

    def confined(self, agent: str) -> "Reading":
        """Reaches only that agent and those beneath it, the latter as distilled files except by drill."""
        key = self.resolve(agent)
        if self.within is not None and key != self.resolve():
            raise InputError(
                f"This memory is already confined to {self.within}. Pass {key} as a view instead."
            )
        return Reading(self.store, key)

    def resolve(self, agent: str | None = None) -> str | None:
        """The key of the agent that a view would read. Raises where it is unknown or out of reach."""
        with self._scope(View(agent)) as scope:
            return scope.name

    def query(self, text: str, view: View = PROJECT, limit: int = 10, *, record: bool = True) -> Found:
        """Ranked findings, notes and passages. Search as you type passes `record=False`."""
        with self._scope(view) as scope:
            matches = self._reader.search(scope, text).matches(checked_limit(limit))
            return self._reader.found(scope, matches, record=record)

    def context(
        self, text: str, view: View = PROJECT, budget: int = 8000, *, multi_pool: bool = False
    ) -> Context:
        """Cited Markdown for a prompt, of at most `budget` characters."""
        from tesserae_core.recall.context import compile_context

        with self._scope(view) as scope:
            return compile_context(self._reader, scope, text, budget, multi_pool=multi_pool)

    def ask(self, text: str, view: View = PROJECT, *, typed: bool = True) -> Answer:
        """An answer with checked citations. Unless `typed`, an LLM needs consent to automatic calls."""
        from tesserae_core.recall.ask import answer, gather

        with self._scope(view) as scope:
            evidence = gather(self._reader, scope, text)
        return answer(self.store, text, evidence, typed=typed)

    def node(self, node_id: str, view: View = PROJECT, *, record: bool = True) -> NodeContext:
        """A node in full, with its neighbours and links."""
        from tesserae_core.recall.lookup import find
        from tesserae_core.recall.neighbours import neighbours

        with self._scope(view) as scope:
            item, presenter = find(scope, node_id), Presenter(scope)
            edges = [Neighbour(relation, presenter.hit(other)) for relation, other in neighbours(scope, item)]
            if record:
                self._reader.recorder.record(scope, [item])
            return NodeContext(presenter.hit(item, text=item.text), edges, presenter.warnings())

    def ppr(self, seeds: str | list[str], view: View = PROJECT, limit: int = 10) -> Found:
        """What personalised PageRank reaches from these ids, or from the best hits for this text."""
        from tesserae_core.recall.context import reached

        with self._scope(view) as scope:
            return self._reader.found(scope, reached(self._reader, scope, seeds, checked_limit(limit)))

    def explain(self, view: View = PROJECT) -> Explanation:
        """How a view reads, from whose files, and which of them it lacks."""
        with self._scope(view) as scope:
            return Presenter(scope).explanation()

    def browse(self, view: View = PROJECT, *, as_manager: bool = False) -> Listing:
        """A view's table of contents, or what the agent's manager sees of it. It is not a read."""
        from tesserae_core.recall.browse import browse

        with self._scope(view) as scope:
            if as_manager:
                scope.narrow_to_its_file()
            return browse(scope)

    def drill(self, node_id: str, agent: str | None = None, via: str = "api") -> Drill:
        """A note's refs, or the turns behind a finding or passage. Audited, refusals too."""
        from tesserae_core.recall.drill import descend, drill

        with descend(self.store, node_id, agent, self.within, via, "drilled") as (scope, item):
            found = drill(scope, item)
            self._reader.recorder.record(scope, [item])
            return found

    def turns(self, node_id: str, around: int = 3, agent: str | None = None, via: str = "api") -> Turns:
        """The transcript round a finding or passage. Audited like a drill."""
        from tesserae_core.recall.drill import descend
        from tesserae_core.recall.turns import transcript

        with descend(self.store, node_id, agent, self.within, via, "read turns") as (scope, item):
            return transcript(scope, item, around)

    def audit(self, limit: int = 100) -> list[Audited]:
        """Newest first."""
        from tesserae_core.recall.drill import audit

        with self._scope(PROJECT) as scope:
            return audit(scope, limit)

    def links(self, agent: str | None = None, text: str = "") -> list[Connection]:
        """The overlay, closest first: links that touch the agent and whose titles or agents hold `text`."""
        from tesserae_core.recall.links import connections

        key = self.resolve(agent) if agent else None
        with self._scope(PROJECT) as scope:
            return connections(scope, key, text)

    def update_vectors(self, report: Report = ignore) -> Embedded:
        """Embed what lacks a vector and drop the vectors of what is gone."""
        from tesserae_core.providers.configured import configured_embedder
        from tesserae_core.recall.meaning import update_vectors

        return update_vectors(self.store, configured_embedder(), report)

    def _scope(self, view: View) -> AbstractContextManager[Scope]:
        return open_scope(self.store, view, self.within)
