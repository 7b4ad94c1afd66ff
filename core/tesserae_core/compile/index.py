"""Reading L0 through the index."""

import sqlite3
from collections.abc import Iterable

from tesserae_core.compile import schema
from tesserae_core.compile.model import AgentTotals, Finding, SessionInfo
from tesserae_core.org.chart import Chart, read_chart
from tesserae_core.store.database import IN_LIST, listed
from tesserae_core.store.edits import Anchor
from tesserae_core.store.paths import Store

_FINDINGS = """
    SELECT d.id, kind, d.title, text, d.agent, s.id, turn_ids, at, speaker, confidence, fingerprint,
        content_hash, files, status, pinned
    FROM docs AS d LEFT JOIN sessions AS s ON s.no = d.session
    WHERE kind IS NOT NULL AND {} ORDER BY at, position, start, d.id
"""
_SESSIONS = "SELECT id, agent, native, parent, title, started, ended FROM sessions WHERE turns AND {}"


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    @property
    def generation(self) -> str:
        """Changes with every compile that changes anything."""
        return schema.get(self.db, "inputs") or ""

    def agents(self) -> dict[str, AgentTotals]:
        """Those with sessions or memos."""
        return {row[0]: AgentTotals(*row) for row in self.db.execute("SELECT * FROM agents")}

    def chart(self, store: Store) -> Chart:
        return read_chart(store, [key for (key,) in self.db.execute("SELECT key FROM agents")])

    def findings(self, agent: str) -> list[Finding]:
        """Oldest first, whatever their status."""
        return self.findings_where("d.agent = ?", agent)

    def findings_by_id(self, wanted: Iterable[str]) -> dict[str, Finding]:
        return {one.id: one for one in self.findings_where(f"d.id {IN_LIST}", listed(wanted))}

    def findings_where(self, condition: str, *values: object) -> list[Finding]:
        """`condition` is SQL over `docs AS d` and `sessions AS s`."""
        return [
            Finding(*row[:6], _items(row[6]), *row[7:12], _items(row[12]), row[13], bool(row[14]))  # type: ignore[call-arg]
            for row in self.db.execute(_FINDINGS.format(condition), values)
        ]

    def text_of(self, node_id: str) -> str | None:
        """A finding's or passage's words, whatever its status."""
        return next(
            (text for (text,) in self.db.execute("SELECT text FROM docs WHERE id = ?", (node_id,))), None
        )

    def anchors(self, wanted: Iterable[str]) -> dict[str, Anchor]:
        """Where in the archive each finding's or passage's words stand. A memo's stand nowhere."""
        query = "SELECT turn_ids, start, end FROM docs WHERE id = ? AND turn_ids != ''"
        return {
            id_: Anchor(_items(turns)[0], start, end)
            for id_ in wanted
            for turns, start, end in self.db.execute(query, (id_,))
        }

    def sessions(self, agent: str, limit: int = -1) -> list[SessionInfo]:
        """Newest first."""
        query = _SESSIONS.format("agent = ? ORDER BY ended DESC, id LIMIT ?")
        return [SessionInfo(*row) for row in self.db.execute(query, (agent, limit))]

    def session(self, session_id: str) -> SessionInfo | None:
        row = self.db.execute(_SESSIONS.format("id = ?"), (session_id,)).fetchone()
        return SessionInfo(*row) if row else None

    def busiest(self) -> str | None:
        """The agent with the most main sessions."""
        query = (
            "SELECT agent FROM sessions WHERE turns AND subagent = '' GROUP BY 1 ORDER BY count(*) DESC, 1"
        )
        return next((agent for (agent,) in self.db.execute(query)), None)

    def spawns(self) -> dict[tuple[str, str], int]:
        """How often each agent was spawned by another, by (child, parent).

        Where the parent's transcript is gone, its harness's default agent stands in.
        """
        query = """
            SELECT c.agent, coalesce(
                (SELECT agent FROM sessions WHERE id = c.parent AND turns),
                (SELECT agent FROM sessions WHERE (harness, account, subagent) = (c.harness, c.account, '')
                    AND turns ORDER BY started, id)
            ) AS spawner, count(*)
            FROM sessions AS c WHERE turns AND subagent != '' AND spawner != c.agent GROUP BY 1, 2
        """
        return {(child, parent): count for child, parent, count in self.db.execute(query)}


def _items(lines: str) -> list[str]:
    return lines.split("\n") if lines else []
