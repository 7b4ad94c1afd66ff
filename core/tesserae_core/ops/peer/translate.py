"""From the published package's graph files to an index, an archive and distilled files of ours."""

import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import Any, get_args

from tesserae_core.compile import l0, schema, verdicts
from tesserae_core.compile.findings.sameness import fingerprint
from tesserae_core.compile.model import NODE_TYPES, Kind, id_of
from tesserae_core.compile.rows import Rows
from tesserae_core.compile.session import Doc, Episode, content_hash, searchable
from tesserae_core.distill import files
from tesserae_core.distill.model import (
    NOTE,
    PROFILE,
    Distilled,
    Kept,
    Making,
    Members,
    Note,
    NoteKind,
    Profile,
    Quality,
    Ref,
)
from tesserae_core.errors import StoreError
from tesserae_core.ids import node_id
from tesserae_core.instants import from_iso
from tesserae_core.org.keys import ROOT, is_key, role_of
from tesserae_core.org.registry import Entry, Registry, write_registry
from tesserae_core.store import atomic, database, documents, graph
from tesserae_core.store.graph import Graph, Node
from tesserae_core.store.paths import DISTILLED, Store
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.model import Turn
from tesserae_core.transcripts.redaction import redact
from tesserae_core.words import one_line

_KINDS: dict[str, Kind] = {type_.lower(): kind for kind, type_ in NODE_TYPES.items()}
_HARNESS = "peer"


def translate(original: Store, mirror: Store, stamp: str) -> None:
    database.discard(mirror.index)
    for folder in (mirror.agents, mirror.archive):
        shutil.rmtree(folder, ignore_errors=True)
    try:
        source = _Source(original)
        write_registry(mirror, source.registry)
        _write_notes(original, mirror, source)
        with (
            closing(database.open_derived(mirror.index, schema.SCHEMA, schema.VERSION)) as db,
            database.transaction(db),
        ):
            _write_l0(db, mirror, source)
            schema.put(db, "inputs", stamp)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise StoreError(
            f"{original.folder} was written by the published `tesserae` package, in a form that cannot be "
            f"read here ({error!r}). Set TESSERAE_DIR to keep this memory in another folder."
        ) from error


class _Source:
    def __init__(self, store: Store) -> None:
        self.graph = graph.read(store.graph) or Graph([])
        self.nodes = {node.id: node for node in self.graph.nodes}
        self.findings = {node.id: node for node in self.graph.nodes if _is_finding(node)}
        listed = (documents.read(store.registry, dict[str, Any]) or {}).get("agents", {})
        keys = [node.name for node in self.graph.nodes if node.type == "Agent"]
        agents = {key: listed.get(key, {}) for key in (*keys, *listed) if is_key(key)}
        entries = {key: Entry(one.get("label"), one.get("parent")) for key, one in agents.items()}
        self.registry = Registry(documents.VERSION, entries)

    def edges(self, type_: str) -> list[tuple[str, str]]:
        return [(edge.source, edge.target) for edge in self.graph.edges if edge.type == type_]

    def ref(self, stored: dict[str, str]) -> Ref:
        """Their hashes are not ours, so a ref to a finding that is still there takes its hash."""
        node = self.findings.get(stored["node_id"])
        return Ref(stored["node_id"], content_hash(_text(node)) if node else "")


def _write_l0(db: sqlite3.Connection, mirror: Store, source: _Source) -> None:
    """A session there may be several agents' work. Here it is one session for each."""
    performers: defaultdict[str, list[str]] = defaultdict(list)
    for session, agent in source.edges("performed_by"):
        performers[session].append(source.nodes[agent].name)
    shares: dict[tuple[str, str], list[Node]] = {
        (one, key): [] for one, keys in performers.items() for key in keys
    }
    for finding, session in source.edges("derived_from_session"):
        if (node := source.findings.get(finding)) and (keys := performers.get(session)):
            role = node.metadata.get("subagent_type", "default")
            shares[session, next((key for key in keys if role_of(key) == role), keys[0])].append(node)
    rows = Rows(db)
    for no, ((session, agent), findings) in enumerate(shares.items(), 1):
        node, key = source.nodes[session], f"{session} {agent}"
        started, ended = _instant(node, "started_at"), _instant(node, "ended_at")
        db.execute(
            "INSERT INTO sessions"
            "(no, id, harness, key, native, subagent, named, agent, started, ended, turns) "
            "VALUES (?, ?, ?, ?, ?, '', ?, ?, ?, ?, 1)",
            (
                *(no, id_of(archive.session_name(_HARNESS, key)), _HARNESS, key),
                *(
                    str(node.metadata.get("session_id", session)).rpartition(":")[2],
                    redact(node.name),
                    agent,
                    started,
                    ended,
                ),
            ),
        )
        docs = [_doc(one, place) for place, one in enumerate(findings)]
        rows.insert(no, agent, Episode(0, "", docs, [searchable(doc.title, doc.text) for doc in docs], []))
        turns = [Turn(doc.id, doc.at, doc.position, "summary", doc.text) for doc in docs]
        archive.append(archive.folder(mirror), _HARNESS, key, turns)
    db.executemany("INSERT OR IGNORE INTO supersedes VALUES (?, ?)", source.edges("supersedes"))
    verdicts.weigh_recurrence(rows)
    verdicts.mark(rows, [])
    l0.render_sessions(db, rows.sessions)
    l0.total_agents(db)


def _write_notes(original: Store, mirror: Store, source: _Source) -> None:
    for key, entry in source.registry.agents.items():
        path = original.agents / key / DISTILLED
        if "/" in key or (file := graph.read(path)) is None:
            continue
        notes = [_note(node, key, source) for node in file.nodes if node.type == NOTE]
        kept = [
            Kept(doc.id, node.type, doc.title, doc.text, key, content_hash(doc.text), doc.at)
            for node in filter(_is_finding, file.nodes)
            for doc in [_doc(node, 0)]
        ]
        label = entry.label or role_of(key)
        profile = Profile(node_id(PROFILE, key), label, "Distilled by the published `tesserae` package.")
        clock = max((_instant(node, "distilled_through") for node in file.nodes), default=0)
        notes.sort(key=lambda note: not note.is_knowledge)
        whole = Distilled(key, label, entry.parent or ROOT, clock, profile, notes, kept)
        members = {note.id: Members.named_by(note) for note in notes}
        atomic.write(mirror.members(key), files.encode_members(members, Making()), durable=False)
        atomic.write(mirror.distilled(key), files.encode_distilled(whole), durable=False)


def _note(node: Node, key: str, source: _Source) -> Note:
    fields, body = node.metadata, redact(node.description)
    kind: NoteKind = fields["kind"] if fields.get("kind") in get_args(NoteKind) else "note"
    quality: Quality = (
        fields["distill_quality"] if fields.get("distill_quality") in get_args(Quality) else "structural"
    )
    members, absorbed = (
        [source.ref(ref) for ref in fields.get(name, [])] for name in ("member_refs", "absorbed_refs")
    )
    return Note(
        *(node.id, redact(node.name), body, fields.get("agent", key), kind, fields.get("lineage_key", "")),
        *(content_hash(body), fields.get("member_count", len(members)), members, absorbed, quality),
        *(_instant(node, "first_seen_at"), _instant(node, "distilled_through")),
    )


def _doc(node: Node, position: int) -> Doc:
    text, kind = _text(node), _KINDS.get(node.type.lower(), "conclusion")
    return Doc(
        *(node.id, position, 0, len(text), _instant(node, "first_seen_at"), "summary", node.id, text, kind),
        *(
            one_line(text, 80),
            float(node.metadata.get("confidence", 0.5)),
            fingerprint(kind, text),
            content_hash(text),
        ),
    )


def _is_finding(node: Node) -> bool:
    return node.type.startswith("Session") and node.type != "Session"


def _text(node: Node) -> str:
    return redact(f"{node.name}\n{node.description}".strip())


def _instant(node: Node, name: str) -> int:
    return from_iso(node.metadata[name]) if node.metadata.get(name) else 0
