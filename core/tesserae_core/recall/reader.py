"""What a long-lived reader keeps between reads: the vectors, and the open sidecar."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tesserae_core.errors import InputError, TesseraeError
from tesserae_core.recall.access import Recorder
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.question import parse
from tesserae_core.recall.results import Found
from tesserae_core.recall.scope import Scope
from tesserae_core.recall.search import Match, Search
from tesserae_core.store.paths import Store

if TYPE_CHECKING:
    from tesserae_core.recall.meaning import Meaning

MOST_HITS = 1_000


class Reader:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.recorder = Recorder(store)
        self._meaning: Meaning | None = None

    def search(self, scope: Scope, text: str, *, only_distilled: bool = False) -> Search:
        question = parse(text)
        raw, distilled = scope.raw and not only_distilled, only_distilled or scope.mode != "project"
        if not distilled and scope.chart.teammates:
            scope.warnings.append("Teammates' notes are not in this view. The agent `org` has them.")
        search = Search(scope, question, raw=raw, distilled=distilled)
        try:
            if question.terms and (meaning := self._current_meaning()):
                found = meaning.closeness(scope, search.gist(), raw=raw, distilled=distilled)
                search.closeness, search.cosine = found.scaled, found.best
        except TesseraeError as error:
            scope.warnings.append(f"Searched by words alone. {error}")
        return search

    def found(self, scope: Scope, matches: list[Match], *, record: bool = True) -> Found:
        if record:
            self.record(scope, matches)
        presenter = Presenter(scope)
        return Found([presenter.hit(one.item, one.score, one.text) for one in matches], presenter.warnings())

    def record(self, scope: Scope, matches: Iterable[Match]) -> None:
        self.recorder.record(scope, (item for one in matches for item in (one.item, *one.also)))

    def _current_meaning(self) -> "Meaning | None":
        if not (self.store.folder / "vectors.db").exists():
            return None
        from tesserae_core.providers.configured import configured_embedder
        from tesserae_core.recall.meaning import Meaning

        if (embedder := configured_embedder()) is None:
            return None
        if self._meaning is None or self._meaning.embedder.name != embedder.name:
            self._meaning = Meaning(self.store, embedder)
        self._meaning.embedder = embedder
        return self._meaning


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= MOST_HITS:
        raise InputError(f"The limit must be from 1 to {MOST_HITS:,}.")
    return limit
