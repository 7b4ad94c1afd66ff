"""Putting docs into the index and taking them out, with a record of what that disturbed."""

import sqlite3

from tesserae_core.compile.session import Doc, Episode, searchable

MEMOS = 0
"""Stands for a session's number in the rows of memos."""

_INSERT = (
    f"INSERT INTO docs(no, agent, session, episode, {', '.join(Doc._fields)}) "
    f"VALUES (?, ?, ?, ?{', ?' * len(Doc._fields)})"
)


class Rows:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.sessions: set[int] = set()
        """Those whose lines of graph.json must be written again."""
        self.fingerprints: set[int] = set()
        """Those that may now recur more or less often."""
        self._next: int = db.execute("SELECT coalesce(max(no), 0) + 1 FROM docs").fetchone()[0]

    def insert(self, session: int, agent: str, episode: Episode) -> None:
        numbered = list(enumerate(episode.docs, self._next))
        self.db.executemany(_INSERT, [(no, agent, session, episode.no, *doc) for no, doc in numbered])
        self.db.executemany(
            "INSERT INTO search(rowid, terms) VALUES (?, ?)", enumerate(episode.terms, self._next)
        )
        files = [(0, path) for path in episode.edited]
        files += [(no, path) for no, doc in numbered if doc.files for path in doc.files.split("\n")]
        self.db.executemany(
            "INSERT INTO files VALUES (?, ?, ?, ?)", [(session, episode.no, *row) for row in files]
        )
        run = (self._next, sum(doc.kind is None for doc in episode.docs), len(numbered))
        self.db.execute(
            "INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?)", (session, episode.no, episode.digest, *run)
        )
        self._next += len(numbered)
        self.sessions.add(session)
        self.fingerprints.update(doc.fingerprint for doc in episode.docs if doc.fingerprint is not None)

    def delete(self, session: int, episode: int) -> None:
        place = (session, episode)
        gone = self.db.execute(
            "DELETE FROM docs WHERE session = ? AND episode = ? RETURNING no, title, text, fingerprint", place
        ).fetchall()
        self.db.executemany(
            "INSERT INTO search(search, rowid, terms) VALUES ('delete', ?, ?)",
            [(no, searchable(title, text)) for no, title, text, _ in sorted(gone)],
        )
        self.db.execute("DELETE FROM files WHERE session = ? AND episode = ?", place)
        self.db.execute("DELETE FROM episodes WHERE session = ? AND no = ?", place)
        self.sessions.add(session)
        self.fingerprints.update(fingerprint for *_, fingerprint in gone if fingerprint is not None)

    def digests(self, session: int) -> dict[int, str]:
        return dict(self.db.execute("SELECT no, digest FROM episodes WHERE session = ?", (session,)))
