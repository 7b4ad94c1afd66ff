"""What only the whole project can tell of a finding: whether it recurs, was replaced, or was edited."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from tesserae_core import ids
from tesserae_core.compile import schema
from tesserae_core.compile.findings.changes import supersessions
from tesserae_core.compile.findings.sameness import fingerprint
from tesserae_core.compile.model import PASSAGE, Status
from tesserae_core.compile.rows import MEMOS, Rows
from tesserae_core.compile.session import Doc, Episode, content_hash, searchable
from tesserae_core.org.roles import Assigner
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.edits import Edit
from tesserae_core.words import one_line, terms

_DOUBT_LEFT = 0.65
"""Each further session that repeats a finding leaves this share of the doubt."""
_MOST_WITNESSES = 5
_ACKNOWLEDGING_TERMS = 4
_MEMO_WEIGHTS = {"user": 1.0, "agent": 0.8}


def anchored(db: sqlite3.Connection, edits: Sequence[Edit]) -> list[Edit]:
    """The edits, with each target that is gone replaced by whatever now holds its words."""
    found = []
    for edit in edits:
        targets = list(edit.targets)
        for target, anchor in edit.anchors.items():
            if not db.execute(_ITSELF, (target,)).fetchone():
                first = ids.node_id(PASSAGE, anchor.turn, "0")
                holders = db.execute(_HOLDERS, (first, anchor.start, anchor.end))
                targets += [id_ for id_, kind in holders if kind or edit.action != "pin"]
        found.append(msgspec.structs.replace(edit, targets=targets))
    return found


def add_memos(rows: Rows, edits: Sequence[Edit], assigner: Assigner) -> None:
    """Each memo is an episode of its own, numbered by its id."""
    stale = rows.digests(MEMOS)
    for edit in edits:
        if edit.text:
            agent, no = assigner.current(edit.agent), ids.number(edit.id)
            digest = ids.digest(agent, edit.text)
            if (known := stale.pop(no, None)) != digest:
                if known:
                    rows.delete(MEMOS, no)
                doc = _memo(edit)
                rows.insert(MEMOS, agent, Episode(no, digest, [doc], [searchable(doc.title, doc.text)], []))
    for no in stale:
        rows.delete(MEMOS, no)


def weigh_recurrence(rows: Rows) -> None:
    found = rows.db.execute(
        "SELECT no, session, fingerprint, weight, confidence FROM docs "
        f"WHERE kind IS NOT NULL AND fingerprint {IN_LIST}",
        (listed(sorted(rows.fingerprints)),),
    ).fetchall()
    witnesses: defaultdict[int, set[int]] = defaultdict(set)
    for _, session, print_, _, _ in found:
        witnesses[print_].add(session)
    updates = []
    for no, session, print_, weight, before in found:
        repeats = min(len(witnesses[print_]), _MOST_WITNESSES) - 1
        if (confidence := round(1 - (1 - weight) * _DOUBT_LEFT**repeats, 3)) != before:
            updates.append((confidence, no))
            rows.sessions.add(session)
    rows.db.executemany("UPDATE docs SET confidence = ? WHERE no = ?", updates)


def link_changes(rows: Rows, edits: Sequence[Edit]) -> None:
    """Later rules replace earlier ones, and corrections their targets. No rule replaces a pinned one."""
    db = rows.db
    rules = db.execute("SELECT id, at, text FROM docs WHERE kind = 'rule' ORDER BY at, start, id").fetchall()
    digest = ids.digest(msgspec.json.encode((rules, edits)).decode())
    if schema.get(db, "rules") == digest:
        return
    pinned = {target for edit in edits if edit.action == "pin" for target in edit.targets}
    pairs = [(new, old) for new, old in supersessions(rules) if old not in pinned]
    pairs += [(edit.id, target) for edit in edits if edit.action == "correct" for target in edit.targets]
    db.execute("DELETE FROM supersedes")
    db.executemany("INSERT OR IGNORE INTO supersedes VALUES (?, ?)", pairs)
    schema.put(db, "rules", digest)


def mark(rows: Rows, edits: Sequence[Edit]) -> None:
    """Set each doc's status and pin. Words that are withdrawn take their repeats and their passages along."""
    db = rows.db
    wanted: dict[int, tuple[Status, bool]] = {}
    for (no,) in db.execute("SELECT no FROM supersedes JOIN docs ON id = old"):
        wanted[no] = ("superseded", False)
    for edit in edits:
        for target in edit.targets:
            if edit.action == "pin":
                wanted.update({no: ("live", True) for (no,) in db.execute(_ITSELF, (target,))})
            else:
                status: Status = "hidden" if edit.action == "hide" else "superseded"
                wanted.update({no: (status, False) for (no,) in db.execute(_WITH_REPEATS, (target,))})
    for no, (status, _) in sorted(wanted.items(), key=lambda item: item[1][0] == "hidden"):
        if status != "live":
            wanted.update({passage: (status, False) for (passage,) in db.execute(_PASSAGES, (no,))})
            wanted.update({echo: (status, False) for echo in _echoes(db, no) if echo not in wanted})
    marked = db.execute("SELECT no, status, pinned FROM docs WHERE status != 'live' OR pinned")
    before = {no: (status, bool(pinned)) for no, status, pinned in marked}
    for no in wanted.keys() | before.keys():
        if (now := wanted.get(no, ("live", False))) != before.get(no):
            changed = db.execute(
                "UPDATE docs SET status = ?, pinned = ? WHERE no = ? RETURNING session", (*now, no)
            )
            rows.sessions.add(changed.fetchall()[0][0])


_ITSELF = "SELECT no FROM docs WHERE id = ?"
_WITH_REPEATS = """
    SELECT no FROM docs WHERE id = ?1 UNION SELECT other.no FROM docs AS one JOIN docs AS other
    ON other.fingerprint = one.fingerprint AND other.kind IS NOT NULL AND other.session WHERE one.id = ?1
"""
_PASSAGES = """
    SELECT p.no FROM docs AS f JOIN docs AS p USING (session, position)
    WHERE f.no = ? AND f.kind IS NOT NULL AND p.kind IS NULL AND p.start < f.end AND f.start < p.end
"""
_HOLDERS = """
    SELECT d.id, d.kind FROM docs AS p JOIN docs AS d USING (session, position)
    WHERE p.id = ?1 AND d.start < ?3 AND ?2 < d.end ORDER BY d.id
"""
_REPLIES = """
    SELECT f.text, p.no, p.text FROM docs AS f JOIN docs AS p
    ON p.session = f.session AND p.position = f.position + 1
    WHERE f.no = ? AND f.kind = 'rule' AND p.speaker = 'assistant'
"""


def _echoes(db: sqlite3.Connection, no: int) -> list[int]:
    """Where the agent's short reply says a user's rule back, as in "Understood, I will use npm"."""
    found = []
    for rule, echo, reply in db.execute(_REPLIES, (no,)):
        said, again = set(terms(rule)), set(terms(reply))
        if len(said & again) * 2 >= max(len(said), len(again) - _ACKNOWLEDGING_TERMS, 1):
            found.append(echo)
    return found


def _memo(edit: Edit) -> Doc:
    return Doc(
        *(edit.id, 0, 0, 0, edit.at, edit.author, "", edit.text, "memo", one_line(edit.text, 80)),
        *(_MEMO_WEIGHTS[edit.author], fingerprint("memo", edit.text), content_hash(edit.text)),
    )
