"""A view's table of contents, for the explorer. Listing a node is not reading it."""

from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.items import Item
from tesserae_core.recall.results import Entry, Label, Listing
from tesserae_core.recall.scope import Scope
from tesserae_core.store.database import IN_LIST, listed

_ORDER = ("profile", "arbitration", "gotcha", "runbook", "note", "index", "activity")
_HELD = f"""
    SELECT member, kind = 'index' FROM nodes JOIN refs ON note = no
    WHERE no {IN_LIST} AND (kind != 'index' OR state = 'demoted')
"""


def browse(scope: Scope) -> Listing:
    presenter = Presenter(scope)

    def entry(node: Item) -> Entry:
        labels = tuple(presenter.labels(node))
        return Entry(
            node.id, node.type, node.kind, node.agent, node.title, node.at, node.members, node.quality, labels
        )

    nodes = scope.nodes(f"no {IN_LIST} ORDER BY no", listed(-no for no in scope.shelved))
    notes = sorted((node for node in nodes if node.kind in _ORDER), key=lambda node: _ORDER.index(node.kind))
    kept = sorted((node for node in nodes if node.kind not in _ORDER), key=lambda node: (-node.at, node.id))
    findings = [*(_loose(scope, notes) if scope.raw else ()), *map(entry, kept)]
    return Listing(scope.name, scope.mode, list(map(entry, notes)), findings, presenter.warnings())


def _loose(scope: Scope, notes: list[Item]) -> list[Entry]:
    """The findings in no note. Those that only the index names are among them, as demoted."""
    held: set[str] = set()
    demoted: set[str] = set()
    for member, only_indexed in scope.shelf.execute(_HELD, (listed(-note.no for note in notes),)):
        (demoted if only_indexed else held).add(member)
    statuses = "('live', 'superseded')" if scope.include_superseded else "('live')"
    rows = scope.db.execute(
        "SELECT id, kind, agent, title, at, pinned, status != 'live' FROM docs WHERE kind IS NOT NULL "
        f"AND status IN {statuses} AND {'agent = ?' if scope.worker else '? IS NULL'}",
        (scope.worker,),
    )
    found = []
    for id_, kind, agent, title, at, pinned, superseded in rows:
        if superseded or id_ not in held:
            labels: tuple[Label, ...] = ()
            if superseded or pinned or id_ in demoted:
                labels = ("superseded" if superseded else "pinned" if pinned else "demoted",)
            found.append(Entry(id_, NODE_TYPES[kind], kind, agent, title, at, 0, None, labels))
    found.sort(key=lambda one: -one.at)
    return found
