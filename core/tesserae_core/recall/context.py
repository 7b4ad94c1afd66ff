"""Context for a prompt: the best hits and what the graph ties to them, packed into a budget."""

from msgspec import structs

from tesserae_core.errors import InputError
from tesserae_core.limits import HIT_CHARS
from tesserae_core.recall import tuning
from tesserae_core.recall.excerpts import best_lines
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.items import Item
from tesserae_core.recall.lookup import find
from tesserae_core.recall.pagerank import pagerank
from tesserae_core.recall.reader import Reader
from tesserae_core.recall.results import Context
from tesserae_core.recall.scope import Scope
from tesserae_core.recall.search import Match, Search, Wording
from tesserae_core.recall.served import cited, served
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.words import clip

MOST_CHARS = 1_000_000
_SHORTEST = 120
"""A cut that leaves less of a text is not worth its heading."""
_CHARS_A_HIT = 400


def compile_context(reader: Reader, scope: Scope, text: str, budget: int, *, multi_pool: bool) -> Context:
    if not 1 <= budget <= MOST_CHARS:
        raise InputError(f"The budget must be from 1 to {MOST_CHARS:,} characters.")
    search = reader.search(scope, text)
    limit = min(max(8, budget // _CHARS_A_HIT), 200)
    ranked = grown(scope, search, search.matches(limit, across_turns=False))
    page = _Page(Presenter(scope), search, budget)
    if multi_pool:
        shelved = reader.search(scope, text, only_distilled=True).matches(limit)
        agents = list(dict.fromkeys(one.item.agent for one in (*ranked, *shelved)))
        profiles = scope.nodes(f"kind = 'profile' AND agent {IN_LIST}", listed(agents))
        profiles.sort(key=lambda one: agents.index(one.agent))
        page.fill([one for one in shelved if one.item.is_note], int(budget * tuning.NOTES_SHARE))
        page.fill([Match(one, 0.0, one.text) for one in profiles], int(budget * tuning.PROFILES_SHARE))
    page.fill(ranked, budget)
    reader.record(scope, page.matches)
    if ranked and not page.matches:
        scope.warnings.append("Nothing fits in so few characters. Raise the budget.")
    body = served("\n\n".join(page.sections)) if page.sections else ""
    return Context(body, [one.item.id for one in page.matches], page.presenter.warnings())


def grown(scope: Scope, search: Search, matches: list[Match]) -> list[Match]:
    """The hits, and the findings and notes that PageRank reaches from them, best first."""
    if not matches:
        return []
    best = matches[0].score
    ranks = [pair for pair in pagerank(scope, _seeds(matches), notes=scope.mode != "project") if pair[0].no]
    known = {one.item.id: structs.replace(one, score=one.score / best) for one in matches}
    for item, rank in ranks:
        if item.id not in known and not item.is_passage and search.may_answer(item):
            text = best_lines(item.text, search.weights)
            known[item.id] = Match(item, tuning.GROWN * (1 + search.coverage(text)), text)
        if item.id in known:
            known[item.id].score += tuning.RANKED * (rank / ranks[0][1]) ** 0.5
    return sorted(known.values(), key=lambda one: -one.score)


def reached(reader: Reader, scope: Scope, seeds: str | list[str], limit: int) -> list[Match]:
    """PageRank alone, from ids or from the best hits for a text."""
    if isinstance(seeds, str):
        weighted = _seeds(reader.search(scope, seeds).matches(tuning.SEEDS))
    elif len(seeds) > tuning.MOST_PUSHES:
        raise InputError(f"Give at most {tuning.MOST_PUSHES} seeds.")
    else:
        weighted = [(find(scope, seed), 1.0) for seed in seeds]
    ranks = pagerank(scope, weighted, notes=scope.mode != "project")
    return [Match(item, rank, clip(item.text.strip(), HIT_CHARS)) for item, rank in ranks[:limit]]


def _seeds(matches: list[Match]) -> list[tuple[Item, float]]:
    """Scores lie close together, so a power of them keeps the walk near the very best."""
    return [(item, one.score**4) for one in matches[: tuning.SEEDS] for item in (one.item, *one.also[:1])]


class _Page:
    def __init__(self, presenter: Presenter, search: Search, budget: int) -> None:
        self.presenter = presenter
        self.sections: list[str] = []
        self.matches: list[Match] = []
        self._weights = search.weights
        self._room = budget - len(served("")) + 2
        self._wording = Wording()

    def fill(self, matches: list[Match], most: int) -> None:
        """Add what fits in `most` more characters."""
        room = min(most, self._room)
        taken = {one.item.id for one in self.matches}
        for match in matches:
            if room < _SHORTEST:
                break
            if match.item.id in taken or self._wording.share(match.text) >= tuning.REPEAT:
                continue
            if section := self._section(match, room - 2):
                self._wording.adds(match.text)
                self.sections.append(section)
                self.matches.append(match)
                room -= len(section) + 2
                self._room -= len(section) + 2

    def _section(self, match: Match, room: int) -> str:
        hit = self.presenter.hit(match.item, match.score, match.text)
        limit = HIT_CHARS
        while (excess := len(section := cited(hit)) - room) > 0:
            limit = min(limit, len(hit.text)) - excess
            if limit < _SHORTEST // (1 if self.sections else 3):
                return ""
            hit.text = best_lines(match.text, self._weights, limit)
        return section
