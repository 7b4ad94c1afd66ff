"""Finding a node by the start of its id. What a view may not see is simply not there."""

from tesserae_core.compile.l0 import file_id
from tesserae_core.compile.model import NODE_TYPES, PASSAGE
from tesserae_core.errors import InputError
from tesserae_core.ids import begins
from tesserae_core.org.keys import agent_id
from tesserae_core.recall.items import Item
from tesserae_core.recall.scope import Scope
from tesserae_core.words import one_line

_LONGEST_ID = 200
_SESSIONS = "SELECT no, id, agent, title, started FROM sessions"
_FROM = "BETWEEN ?1 AND ?1 || char(1114111)"


def find(scope: Scope, typed: str) -> Item:
    """The prefix may leave out the type."""
    prefix = typed[:_LONGEST_ID].encode(errors="replace").decode().strip().strip("[]")
    found = {item.id: item for item in _starting_with(scope, prefix)} if prefix else {}
    if prefix in found:
        return found[prefix]
    # A finding that opens a passage has the passage's hash.
    hashes = {item.id.partition(":")[2] for item in found.values() if not item.is_passage}
    items = [one for one in found.values() if not (one.is_passage and one.id.partition(":")[2] in hashes)]
    if len(items) > 1:
        some = ", ".join(sorted(item.id for item in items)[:3])
        raise InputError(f'"{one_line(prefix, 60)}" starts several ids, such as {some}. Give more of it.')
    if not items:
        if scope.mode == "project" and prefix and _is_hidden(scope, prefix):
            raise InputError(f'"{prefix}" is hidden. To see it again, undo that edit: tesserae edits')
        whose = f"the view of {scope.name}" if scope.key else "this memory"
        raise InputError(
            f'No node in {whose} has the id "{one_line(prefix, 60)}". Find one: tesserae query TEXT'
        )
    return items[0]


def sessions(scope: Scope, condition: str, *values: object) -> list[Item]:
    if not scope.raw:
        return []
    rows = scope.db.execute(f"{_SESSIONS} WHERE turns AND {condition}", values)
    return [
        Item(0, id_, "Session", "session", agent, title, title, started, session=no)
        for no, id_, agent, title, started in rows
        if scope.reaches(agent)
    ]


def file_item(path: str) -> Item:
    return Item(0, file_id(path), "File", "file", "", path, path)


def agent_item(scope: Scope, key: str) -> Item:
    return Item(0, agent_id(key), "Agent", "agent", key, scope.chart.label(key), key)


def _is_hidden(scope: Scope, prefix: str) -> bool:
    rows = scope.db.execute("SELECT id FROM docs WHERE (status != 'live' OR pinned) AND status = 'hidden'")
    return any(begins(id_, prefix) for (id_,) in rows)


def _starting_with(scope: Scope, prefix: str) -> list[Item]:
    def typed(type_: str) -> str:
        return prefix if ":" in prefix else f"{type_}:{prefix}"

    found = scope.nodes(f"id {_FROM} OR substr(id, instr(id, ':') + 1) {_FROM}", prefix)
    for start in {typed(type_) for type_ in (PASSAGE, *NODE_TYPES.values())}:
        found += scope.docs(f"id {_FROM} AND (?2 IS NULL OR agent = ?2) LIMIT 50", start, scope.worker)
    found += sessions(scope, f"id {_FROM}", typed("Session"))
    if found:
        return found
    others = [agent_item(scope, key) for key in scope.members]
    if scope.raw:
        rows = scope.db.execute("SELECT DISTINCT path, agent FROM files JOIN sessions ON no = session")
        others += [file_item(path) for path, agent in rows if scope.reaches(agent)]
    return [item for item in others if item.id.startswith(typed(item.type))]
