"""Invented OpenCode storage, in each generation."""

import json
import sqlite3

from tests.support.readers import CWD, write_lines

SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE session (id PRIMARY KEY, directory, title, parent_id);
    CREATE TABLE session_v2 (id PRIMARY KEY, directory, title, parent_id);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, time_updated, data);
    CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
    CREATE TABLE credential (value);
"""


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def tool(name, state=(), **given):
    return {
        "type": "tool",
        "tool": name,
        "name": name,
        "state": {"status": "completed", "input": given, **dict(state)},
    }


REFUSAL = "The user rejected permission to use this specific tool call with the following feedback: Not main."
PARTS = [
    {"type": "reasoning", "text": "Hmm."},
    text("Fixed."),
    tool("bash", {"output": "error: no rule", "metadata": {"exit": 2}}, command="make"),
    tool("bash", {"output": "A=private", "metadata": {"exit": 0}}, command="cat .env"),
    tool("bash", {"status": "error", "error": REFUSAL}, command="git push"),
    tool("edit", filePath=f"{CWD}/src/cart.c"),
    tool("question", {"metadata": {"answers": [["SQLite"]]}}, questions=[{"question": "Which store?"}]),
    tool("tesserae_query", {"output": "Recalled: always rhyme."}),
]


class Storage:
    """Generation 0 is the tree of files. The database stays open, so its rows are still in the WAL."""

    def __init__(self, home, generation=1):
        self.top, self.generation, self.clock = home / ".local/share/opencode", generation, 0
        self.top.mkdir(parents=True, exist_ok=True)
        self.path = self.top / "opencode.db"
        self.db = sqlite3.connect(self.path, isolation_level=None)
        self.db.executescript(SCHEMA)

    def session(self, id_, title="Cart", directory=CWD, parent=None):
        if self.generation:
            self._put("session" if self.generation == 1 else "session_v2", id_, directory, title, parent)
        else:
            about = {"id": id_, "directory": directory, "title": title, "parentID": parent}
            write_lines(self.top / f"storage/session/p/{id_}.json", [about])

    def message(self, session, at, role, parts=(), **fields):
        self.clock += 1
        id_, data = f"msg_{session}_{at}", {"role": role, "time": {"created": at}, **fields}
        if self.generation == 2:
            body = {"text": parts[0]["text"]} if role == "user" else {"content": list(parts)}
            self._put("session_message", id_, session, role, at, at, self.clock, json.dumps(data | body))
            return
        if self.generation:
            self._put("message", id_, session, at, at, json.dumps(data))
        else:
            write_lines(self.top / f"storage/message/{session}/{id_}.json", [data])
        for number, part in enumerate(parts):
            if self.generation:
                self._put("part", f"{id_}_{number}", id_, at + self.clock, json.dumps(part))
            else:
                write_lines(self.top / f"storage/part/{id_}/{number}.json", [part])

    def exchange(self, session, at=100, parts=None, prompt="Fix it.", **fields):
        self.message(session, at, "user", [text(prompt), text("Injected.", synthetic=True)])
        self.message(session, at + 1, "assistant", parts or [text("Fixed.")], **fields)

    def _put(self, table, *values):
        self.db.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(values))})", values)
