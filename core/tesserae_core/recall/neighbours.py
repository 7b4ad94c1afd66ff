"""The edges of one node, in L0, the distilled files and the overlay, as far as a view may follow them."""

from collections.abc import Iterator

from tesserae_core.recall import lookup, tuning
from tesserae_core.recall.items import Item
from tesserae_core.recall.links import linked_notes
from tesserae_core.recall.scope import Scope
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.overlay import EDGE_TYPE

Edge = tuple[str, Item]
_BEST = f"ORDER BY confidence DESC, at DESC, d.id LIMIT {tuning.NEIGHBOURS}"
_OWN = "(?2 IS NULL OR agent = ?2)"


def neighbours(scope: Scope, item: Item, *, notes: bool = True) -> list[Edge]:
    """Each with its relation. There are at most a few of each, so a hub costs no more than any node."""
    if item.is_distilled:
        edges = _of_distilled(scope, item)
    elif item.no:
        edges = _of_doc(scope, item, notes)
    else:
        edges = _of_hub(scope, item)
    return list({other.id: (relation, other) for relation, other in edges if other.id != item.id}.values())


def _of_doc(scope: Scope, doc: Item, notes: bool) -> Iterator[Edge]:
    if doc.is_finding:
        if notes:
            yield from _holders(scope, doc)
        for relation, this, that in (("supersedes", "new", "old"), ("superseded_by", "old", "new")):
            condition = f"id IN (SELECT {that} FROM supersedes WHERE {this} = ?) {_BEST}"
            yield from _as(relation, scope.docs(condition, doc.id))
        paths = scope.db.execute("SELECT files FROM docs WHERE no = ?", (doc.no,)).fetchone()[0]
        yield from _as("mentions", [lookup.file_item(path) for path in paths.split("\n") if path])
    if not doc.session:
        return
    nearby = scope.docs(
        "session = ?1 AND position BETWEEN ?2 - 2 AND ?2 + 2 AND (kind IS NOT NULL OR ?4 AND position = ?2) "
        f"ORDER BY abs(position - ?2), abs(start - ?3) LIMIT {tuning.NEIGHBOURS}",
        *(doc.session, doc.position, doc.start, doc.is_finding),
    )
    for other in nearby:
        if other.position == doc.position and other.overlaps(doc.start, doc.end):
            yield "quoted_from" if other.is_passage else "quoted_by", other
        elif other.is_finding:
            yield "said_near", other
    yield from _as("derived_from", lookup.sessions(scope, "no = ?", doc.session))


def _of_distilled(scope: Scope, node: Item) -> Iterator[Edge]:
    if node.kind == "profile":
        condition = f"agent = ? AND quality IS NOT NULL ORDER BY no LIMIT {tuning.NEIGHBOURS * 4}"
        yield from _as("knows", scope.nodes(condition, node.agent)[: tuning.NEIGHBOURS])
    elif node.is_note:
        rows = scope.shelf.execute(
            "SELECT member FROM refs WHERE note = ? ORDER BY place LIMIT ?", (-node.no, tuning.NEIGHBOURS)
        )
        members = [member for (member,) in rows]
        found = scope.by_id(members)
        yield from _as("distilled_from", [found[member] for member in members if member in found])
        yield from _as(EDGE_TYPE, [other for other, _ in linked_notes(scope, node)])
    else:
        yield from _holders(scope, node)


def _of_hub(scope: Scope, hub: Item) -> Iterator[Edge]:
    if hub.type == "Session":
        yield "performed_by", lookup.agent_item(scope, hub.agent)
        yield from _as("yielded", scope.docs(f"session = ? AND kind IS NOT NULL {_BEST}", hub.session))
        changed = scope.db.execute(
            "SELECT DISTINCT path FROM files WHERE session = ? AND doc = 0 ORDER BY 1 LIMIT ?",
            (hub.session, tuning.NEIGHBOURS),
        )
        yield from _as("changed", [lookup.file_item(path) for (path,) in changed])
    elif hub.type == "File":
        mentions = f"no IN (SELECT doc FROM files WHERE path = ?1) AND {_OWN} {_BEST}"
        yield from _as("mentioned_by", scope.docs(mentions, hub.text, scope.worker))
        changers = scope.db.execute("SELECT session FROM files WHERE path = ? AND doc = 0", (hub.text,))
        condition = f"no {IN_LIST} ORDER BY ended DESC, id"
        found = lookup.sessions(scope, condition, listed(no for (no,) in changers))
        yield from _as("changed_by", found[: tuning.NEIGHBOURS])
    else:
        yield from _as("described_by", scope.nodes("agent = ? AND kind = 'profile'", hub.agent))
        newest = f"agent = ? ORDER BY ended DESC, id LIMIT {tuning.NEIGHBOURS}"
        yield from _as("performed", lookup.sessions(scope, newest, hub.agent))


def _holders(scope: Scope, finding: Item) -> list[Edge]:
    condition = "no IN (SELECT note FROM refs WHERE member = ?) AND kind != 'index'"
    return _as("distilled_into", scope.nodes(condition, finding.id))


def _as(relation: str, items: list[Item]) -> list[Edge]:
    return [(relation, item) for item in items]
