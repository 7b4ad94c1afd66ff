"""Writing `graph.json`. Each session's lines are kept in the index, so only what changed is encoded."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from tesserae_core import ids
from tesserae_core.compile.index import Index
from tesserae_core.compile.model import Finding
from tesserae_core.compile.rows import MEMOS
from tesserae_core.instants import to_iso
from tesserae_core.org.chart import Chart
from tesserae_core.org.keys import ROOT, agent_id
from tesserae_core.org.registry import Registry
from tesserae_core.store import database, graph
from tesserae_core.store.graph import Edge, Node


def file_id(path: str) -> str:
    return ids.node_id("File", path)


def render_sessions(db: sqlite3.Connection, numbers: Iterable[int]) -> None:
    from zstandard import ZstdCompressor

    index, pack = Index(db), ZstdCompressor(1, write_checksum=True).compress
    for no in numbers:
        if no == MEMOS:
            continue
        session, agent, harness, native, named, started, ended = db.execute(
            "SELECT id, agent, harness, native, named, started, ended FROM sessions WHERE no = ?",
            (no,),
        ).fetchone()
        findings = index.findings_where("session = ?", no)
        title = named or _title(findings)
        metadata = {
            "harness": harness,
            "session_id": native,
            "started_at": to_iso(started),
            "ended_at": to_iso(ended),
        }
        nodes = graph.lines([Node(session, title, "Session", "", metadata), *map(_node, findings)])
        edited = db.execute(
            "SELECT DISTINCT path FROM files WHERE session = ? AND doc = 0 ORDER BY path", (no,)
        )
        edges = graph.lines(
            [
                Edge(session, agent_id(agent), "performed_by"),
                *(Edge(session, file_id(path), "changed") for (path,) in edited),
                *(Edge(finding.id, session, "derived_from") for finding in findings),
                *(
                    Edge(finding.id, file_id(path), "mentions")
                    for finding in findings
                    for path in finding.files
                ),
            ]
        )
        live = [len(finding.text) for finding in findings if finding.status == "live"]
        db.execute("INSERT OR REPLACE INTO lines VALUES (?, ?, ?)", (no, pack(nodes), pack(edges)))
        db.execute(
            "UPDATE sessions SET title = ?, findings = ?, chars = ?, digest = ? WHERE no = ?",
            (title, len(live), sum(live), sha256(nodes).hexdigest()[:16], no),
        )


def total_agents(db: sqlite3.Connection) -> None:
    """An agent's digest leaves out its key, so that a rename makes nothing stale."""
    shares: defaultdict[str, list[tuple[int, int, int, int, str]]] = defaultdict(list)
    query = "SELECT agent, findings, chars, ended, digest FROM sessions WHERE turns ORDER BY id"
    for agent, findings, chars, ended, digest in db.execute(query):
        shares[agent].append((1, findings, chars, ended, digest))
    for memo in _memos(db):
        live = memo.status == "live"
        shares[memo.agent].append((0, live, live * len(memo.text), 0, graph.lines([_node(memo)]).decode()))
    db.execute("DELETE FROM agents")
    for agent, parts in shares.items():
        sessions, findings, chars, ends, digests = zip(*parts, strict=True)
        totals = (agent, sum(sessions), sum(findings), sum(chars), max(ends), ids.digest(*digests))
        db.execute("INSERT INTO agents VALUES (?, ?, ?, ?, ?, ?)", totals)


def pieces(db: sqlite3.Connection, registry: Registry) -> list[bytes]:
    chart = Chart(registry, list(Index(db).agents()))
    memos = _memos(db)
    paths = [path for (path,) in db.execute("SELECT DISTINCT path FROM files ORDER BY path")]
    spawned = db.execute(
        "SELECT c.id, p.id FROM sessions AS c JOIN sessions AS p ON p.id = c.parent "
        "WHERE c.turns AND p.turns ORDER BY 1"
    )
    replaced = db.execute(
        "SELECT * FROM supersedes "
        "WHERE EXISTS (SELECT 1 FROM docs WHERE id = old AND kind IS NOT NULL) ORDER BY 1, 2"
    )
    nodes = [graph.lines(_agent_node(chart, key) for key in (ROOT, *chart.keys))]
    edges = [
        graph.lines(Edge(agent_id(key), agent_id(chart.parent(key)), "reports_to") for key in chart.keys)
    ]
    for own_nodes, own_edges in _kept_lines(db):
        nodes.append(own_nodes)
        edges.append(own_edges)
    nodes += [
        graph.lines(map(_node, memos)),
        graph.lines(Node(file_id(path), path, "File") for path in paths),
    ]
    edges += [
        graph.lines(Edge(memo.id, agent_id(memo.agent), "remembered_by") for memo in memos),
        graph.lines(Edge(child, parent, "spawned_by") for child, parent in spawned),
        graph.lines(Edge(new, old, "supersedes") for new, old in replaced),
    ]
    return graph.assemble(nodes, edges)


def _kept_lines(db: sqlite3.Connection) -> Iterator[tuple[bytes, bytes]]:
    """Their checksums keep a damaged index from reaching `graph.json`."""
    from zstandard import ZstdDecompressor, ZstdError

    unpack = ZstdDecompressor().decompress
    for (no,) in db.execute("SELECT no FROM sessions WHERE turns ORDER BY started, id"):
        try:
            nodes, edges = db.execute("SELECT nodes, edges FROM lines WHERE session = ?", (no,)).fetchone()
            yield unpack(nodes), unpack(edges)
        except (ZstdError, TypeError, MemoryError) as error:
            raise database.damage() from error


def _title(findings: list[Finding]) -> str:
    """Titles reach managers and teammates, so one is never a raw prompt, nor words that were withdrawn."""
    live = (one for one in findings if one.status == "live" and one.kind != "command")
    best = max(live, key=lambda one: one.confidence, default=None)
    return best.title if best else "Untitled session"


def _memos(db: sqlite3.Connection) -> list[Finding]:
    return Index(db).findings_where("session = ?", MEMOS)


def _agent_node(chart: Chart, key: str) -> Node:
    return Node(agent_id(key), key, "Agent", "", {"agent_key": key, "label": chart.label(key)})


def _node(finding: Finding) -> Node:
    metadata: dict[str, Any] = {
        "kind": finding.kind,
        "speaker": finding.speaker,
        "turn_ids": finding.turn_ids,
        "first_seen_at": to_iso(finding.at),
        "confidence": finding.confidence,
        "content_hash": finding.content_hash,
    }
    if finding.status != "live":
        metadata["status"] = finding.status
    if finding.pinned:
        metadata["pinned"] = True
    return Node(finding.id, finding.title, finding.type, finding.text, metadata)
