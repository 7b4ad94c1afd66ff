"""The transcript round a finding or a passage, from the archive."""

from collections import defaultdict

from tesserae_core.compile.model import name_of
from tesserae_core.compile.turns import standing
from tesserae_core.errors import InputError
from tesserae_core.instants import to_iso
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.items import Item
from tesserae_core.recall.lookup import sessions
from tesserae_core.recall.results import Turns, TurnShown
from tesserae_core.recall.scope import Scope
from tesserae_core.transcripts import archive

_MASK = "[hidden]"


def transcript(scope: Scope, item: Item, around: int) -> Turns:
    presenter = Presenter(scope)
    if item.no <= 0 and (item.is_note or item.kind == "profile" or not item.is_distilled):
        raise InputError(f"{item.id} has no turns of its own. Give a finding or a passage.")
    turns = turns_around(scope, item, max(0, around))
    if not turns:
        why = (
            "It was written with `remember` or `correct`"
            if item.kind == "memo"
            else "It was not recorded here"
        )
        scope.warnings.append(f"{why}, so it has no transcript.")
    title = "".join(session.title for session in sessions(scope, "no = ?", item.session))
    return Turns(presenter.hit(item, text=item.text), title, turns, presenter.warnings())


def turns_around(scope: Scope, doc: Item, around: int) -> list[TurnShown]:
    """Its source turns, with so many before and after each. What the user hid is masked."""
    row = scope.db.execute(
        "SELECT s.id, turn_ids FROM docs AS d JOIN sessions AS s ON s.no = session WHERE d.no = ?", (doc.no,)
    ).fetchone()
    session = row and archive.load(archive.folder(scope.store), name_of(row[0]))
    if not session:
        return []
    sources: list[str] = row[1].split("\n")
    turns = [turn for turn in standing(session.turns) if turn.text or turn.failed]
    places = {
        near
        for place, turn in enumerate(turns)
        if turn.id in sources
        for near in range(max(0, place - around), min(len(turns), place + around + 1))
    }
    hidden = _hidden_spans(scope)
    found = []
    for turn in (turns[place] for place in sorted(places)):
        text = turn.text
        for start, end in hidden.get(turn.id, ()):
            text = (
                text[:start] + _MASK.ljust(end - start)[: end - start] + text[end:]
            )  # spans keep their places
        span = (doc.start, min(doc.end, len(text))) if turn.id == sources[0] else None
        found.append(
            TurnShown(turn.id, turn.kind, to_iso(turn.at), text, turn.failed, turn.id in sources, span)
        )
    return found


def _hidden_spans(scope: Scope) -> dict[str, list[tuple[int, int]]]:
    spans = defaultdict(list)
    rows = scope.db.execute(
        "SELECT turn_ids, start, end FROM docs INDEXED BY docs_marked "
        "WHERE (status != 'live' OR pinned) AND status = 'hidden'"
    )
    for turn_ids, start, end in rows:
        spans[turn_ids.partition("\n")[0]].append((start, end))
    return spans
