"""The one way down from a note to its raw evidence. Every attempt goes into the audit log."""

from collections.abc import Iterator
from contextlib import contextmanager

from tesserae_core import instants
from tesserae_core.distill.status import decay
from tesserae_core.errors import InputError
from tesserae_core.instants import to_iso
from tesserae_core.limits import HIT_CHARS
from tesserae_core.org.keys import ROOT, account_of
from tesserae_core.recall import lookup
from tesserae_core.recall.hits import Presenter
from tesserae_core.recall.items import Item
from tesserae_core.recall.results import Audited, Drill, Evidence, RefStatus, View
from tesserae_core.recall.scope import Scope, open_scope
from tesserae_core.recall.turns import turns_around
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import AuditEntry, open_sidecar
from tesserae_core.words import clip, one_line


@contextmanager
def descend(
    store: Store, typed: str, agent: str | None, within: str | None, via: str, action: str
) -> Iterator[tuple[Scope, Item]]:
    """The node, in a scope that reaches the raw memory of the agent and of all beneath it."""
    who, what, outcome = agent or within, typed, "failed"
    try:
        with open_scope(store, View(agent, include_superseded=True), within, descending=True) as scope:
            who = scope.top if within else scope.name
            item = lookup.find(scope, typed)
            what = item.id
            yield scope, item
        outcome = action
    except InputError as error:
        outcome = f"refused: {error}"
        raise
    finally:
        if not store.foreign and store.folder.is_dir():
            entry = AuditEntry(
                instants.now(), _logged(via), who and _logged(who), _logged(what), _logged(outcome)
            )
            with open_sidecar(store, write=True) as sidecar:
                sidecar.append_audit(entry)


def drill(scope: Scope, item: Item) -> Drill:
    presenter = Presenter(scope)
    if item.is_note:
        refs = _refs(presenter, item)
    elif item.no > 0:
        refs = _sources(scope, item)
    elif item.is_distilled and item.kind != "profile":
        refs = [Evidence(item.id, "gone", _elsewhere(scope, item), agent=item.agent)]
    else:
        raise InputError(f"{item.id} has no evidence beneath it. Drill into a note, a finding or a passage.")
    if item.is_distilled and (remark := _elsewhere(scope, item)):
        scope.warnings.append(remark)
    return Drill(presenter.hit(item, text=item.text), refs, presenter.warnings())


def audit(scope: Scope, limit: int) -> list[Audited]:
    """A confined reader sees only its own drills."""
    with open_sidecar(scope.store) as sidecar:
        entries = sidecar.audit(min(limit, 2**31) if scope.top == ROOT else -1)
    own = [entry for entry in entries if scope.top in (ROOT, entry.agent)]
    return [Audited(to_iso(one.at), one.via, one.agent, one.node_id, one.outcome) for one in own[:limit]]


def _refs(presenter: Presenter, note: Item) -> list[Evidence]:
    scope = presenter.scope
    refs = scope.shelf.execute(
        "SELECT member, content_hash, state FROM refs WHERE note = ? ORDER BY place", (-note.no,)
    ).fetchall()
    members = [member for member, _, _ in refs]
    findings = scope.index.findings_by_id(members)
    sessions = {one.id: one for one in lookup.sessions(scope, f"id {IN_LIST}", listed(members))}
    elsewhere = _elsewhere(scope, note)
    found = []
    with open_sidecar(scope.store) as sidecar:
        for member, content_hash, state in refs:
            type_, one = member.partition(":")[0], findings.get(member)
            if session := sessions.get(member):
                facts = type_, session.kind, session.agent, session.title, to_iso(session.at)
                found.append(Evidence(member, "alive", session.title, *facts))
            elif one is None or one.status == "hidden":
                found.append(Evidence(member, "gone", "" if one else elsewhere, type_))
            elif not scope.reaches(one.agent):
                found.append(Evidence(member, "gone", "It now belongs to an agent out of reach.", type_))
            else:
                access = sidecar.access(member)
                changed = one.content_hash != content_hash or one.status != "live"
                status: RefStatus = "changed" if changed else "absorbed" if state == "absorbed" else "alive"
                ref = Evidence(
                    member, status, one.text, type_, one.kind, one.agent, one.title, to_iso(one.at)
                )
                ref.decay = decay(one, scope.totals[one.agent].clock, access)
                if access:
                    ref.last_used, ref.reads = to_iso(access.last_accessed_at), access.access_count
                ref.labels += ["pinned"] if one.pinned else ["superseded"] if one.status != "live" else []
                ref.labels += ["demoted"] if state == "demoted" else []
                found.append(ref)
    return found


def _sources(scope: Scope, doc: Item) -> list[Evidence]:
    found = []
    for turn in turns_around(scope, doc, 0):
        start = max(0, turn.span[0] - HIT_CHARS) if turn.span else 0
        text = "…" * bool(start) + clip(turn.text[start:], 4 * HIT_CHARS)
        found.append(
            Evidence(turn.id, "alive", text, "Turn", turn.kind, doc.agent, one_line(text, 80), turn.timestamp)
        )
    facts = doc.type, doc.kind, doc.agent, doc.title, to_iso(doc.at)
    return found or [Evidence(doc.id, "alive", doc.text, *facts)]  # a memo is its own source


def _elsewhere(scope: Scope, node: Item) -> str:
    if node.agent not in scope.chart.teammates:
        return ""
    return f"The evidence is on a teammate's machine ({account_of(node.agent)}). Only notes are shared."


def _logged(text: str) -> str:
    return one_line(text, 500).encode(errors="replace").decode()
