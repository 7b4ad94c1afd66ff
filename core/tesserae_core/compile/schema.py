"""The tables of the derived index, from which `graph.json` is written and all reads are served."""

import sqlite3

VERSION = 4
"""Raise it whenever the tables or the terms change. A new release compiles afresh in any case."""

SCHEMA = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- One row for each archive file. `turns` is 0 where it is no session, such as a copied sub-agent run.
-- `named` is the harness's title for it.
CREATE TABLE sessions(
    no INTEGER PRIMARY KEY, id TEXT UNIQUE, size INTEGER, mtime_ns INTEGER, first_at INTEGER,
    harness TEXT, key TEXT, account TEXT, native TEXT, parent TEXT, subagent TEXT, cwd TEXT, folder TEXT,
    command TEXT, named TEXT, title TEXT, agent TEXT, started INTEGER, ended INTEGER, turns INTEGER DEFAULT 0,
    findings INTEGER DEFAULT 0, chars INTEGER DEFAULT 0, digest TEXT
);
CREATE INDEX sessions_agent ON sessions(agent);

-- Which sessions hold a copy of each turn.
CREATE TABLE claims(turn INTEGER, session INTEGER, said INTEGER, PRIMARY KEY (turn, session)) WITHOUT ROWID;

-- A session is compiled in runs of turns, so that a new turn costs only its own run.
-- Its docs are numbered in a row from `first`: the passages in order, then the findings.
CREATE TABLE episodes(
    session INTEGER, no INTEGER, digest TEXT, first INTEGER, passages INTEGER, docs INTEGER,
    PRIMARY KEY (session, no)
) WITHOUT ROWID;

-- Findings, and passages, whose `kind` is NULL. A memo's `session` is 0.
-- `position` counts the session's turns that have passages; `start` and `end` are a span of that turn.
-- `turn_ids` and `files` hold one item a line.
CREATE TABLE docs(
    no INTEGER PRIMARY KEY, id TEXT, kind TEXT, agent TEXT, session INTEGER, episode INTEGER,
    position INTEGER, start INTEGER, end INTEGER, at INTEGER, speaker TEXT, status TEXT DEFAULT 'live',
    pinned INTEGER DEFAULT 0, weight REAL, confidence REAL, fingerprint INTEGER, content_hash TEXT,
    turn_ids TEXT, files TEXT, title TEXT, text TEXT
);
CREATE INDEX docs_id ON docs(id);
CREATE INDEX docs_place ON docs(session, position);
CREATE INDEX findings_agent ON docs(agent) WHERE kind IS NOT NULL;
CREATE INDEX findings_fingerprint ON docs(fingerprint) WHERE kind IS NOT NULL;
CREATE INDEX findings_kind ON docs(kind, confidence) WHERE kind IS NOT NULL;
CREATE INDEX docs_marked ON docs(status) WHERE status != 'live' OR pinned;

-- `words.terms` of each doc, by its `no`.
CREATE VIRTUAL TABLE search USING fts5(terms, content='', columnsize=0, tokenize='ascii');
CREATE VIRTUAL TABLE occurrences USING fts5vocab(search, instance);

CREATE TABLE supersedes(new TEXT, old TEXT, PRIMARY KEY (new, old)) WITHOUT ROWID;

-- Files that a session changed (`doc` is 0) or a finding names.
CREATE TABLE files(session INTEGER, episode INTEGER, doc INTEGER, path TEXT);
CREATE INDEX files_place ON files(session, episode);
CREATE INDEX files_path ON files(path);

-- Each session's lines of graph.json, compressed.
CREATE TABLE lines(session INTEGER PRIMARY KEY, nodes BLOB, edges BLOB);

CREATE TABLE agents(
    key TEXT PRIMARY KEY, sessions INTEGER, findings INTEGER, chars INTEGER, clock INTEGER, digest TEXT
) WITHOUT ROWID;
"""


def get(db: sqlite3.Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def put(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
