"""Large made-up histories in every harness's format, with text as varied as real work's.

Turns are drawn from the real corpora, with a sixth of their words swapped for made-up ones, so that
nothing repeats. Tool output makes up the bulk, as it does in real transcripts.
"""

import json
import random
import re
import sqlite3
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks import workspace
from tesserae_core.transcripts import archive

_START = datetime(2025, 1, 6, tzinfo=UTC)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Exchange(NamedTuple):
    id: str
    at: datetime
    user: str
    command: str
    output: str
    code: int
    assistant: str

    @property
    def stamp(self) -> str:
        return self.at.isoformat().replace("+00:00", "Z")


class Author:
    def __init__(self, seed: int = 0) -> None:
        self.dice = random.Random(seed)
        self.pools: dict[str, list[str]] = {"user": [], "assistant": [], "command": []}
        for name in ("entire-cli", "git-sync"):
            with workspace.corpus(name) as memory:
                folder = archive.folder(memory.store)
                for session in sorted(archive.stamps(folder)):
                    for turn in archive.load(folder, session).turns:
                        self.pools.get("assistant" if turn.kind == "report" else turn.kind, []).append(
                            turn.text
                        )
        self.words = ["".join(self.dice.choices(_SYLLABLES, k=3)) for _ in range(100_000)]
        self.weights = list(accumulate(1 / rank for rank in range(20, len(self.words) + 20)))

    def text(self, kind: str) -> str:
        words = self.dice.choice(self.pools[kind]).split(" ")
        for word in self.dice.choices(self.words, cum_weights=self.weights, k=len(words) // 6 + 1):
            words[self.dice.randrange(len(words))] = word
        return " ".join(words)

    def exchanges(self, number: int, count: int, output_chars: int) -> Iterator[Exchange]:
        for step in range(count):
            at = _START + timedelta(hours=2 * number, seconds=20 * step)
            output = "ok  \tpackage/name\t0.01s\n" * (output_chars // 27)
            asked = self.text("user") if step % 6 == 0 else ""
            failed = self.dice.random() < 0.08
            yield Exchange(
                self.id(), at, asked, self.text("command"), output, int(failed), self.text("assistant")
            )

    def id(self) -> str:
        return str(uuid.UUID(int=self.dice.getrandbits(128)))


def claude(home: Path, cwd: Path, session: str, exchanges: Iterator[Exchange], role: str = "") -> Path:
    """With a role, the session is a sub-agent's."""
    path = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd)) / f"{session}.jsonl"
    if role:
        path = path.with_suffix("") / "subagents" / f"agent-{session[:8]}.jsonl"
        _append(path.with_suffix(".meta.json"), [{"agentType": role}])

    def records(one: Exchange) -> Iterator[dict]:
        call = {"type": "tool_use", "id": one.id, "name": "Bash", "input": {"command": one.command}}
        result = {
            "type": "tool_result",
            "tool_use_id": one.id,
            "content": one.output,
            "is_error": bool(one.code),
        }
        parts = [("user", one.user), ("assistant", [call]), ("user", [result]), ("assistant", one.assistant)]
        for place, (kind, content) in enumerate(parts):
            if content:
                head = {"type": kind, "uuid": f"{one.id}-{place}", "sessionId": session, "cwd": str(cwd)}
                yield head | {"timestamp": one.stamp, "message": {"role": kind, "content": content}}

    return _append(path, (record for one in exchanges for record in records(one)))


def codex(home: Path, cwd: Path, session: str, exchanges: Iterator[Exchange]) -> Path:
    def records(one: Exchange) -> Iterator[dict]:
        arguments, output = (
            json.dumps({"cmd": one.command}),
            f"Process exited with code {one.code}\nOutput:\n{one.output}",
        )
        payloads = [
            *[("event_msg", {"type": "user_message", "message": one.user})] * bool(one.user),
            (
                "response_item",
                {"type": "function_call", "name": "exec_command", "call_id": one.id, "arguments": arguments},
            ),
            ("response_item", {"type": "function_call_output", "call_id": one.id, "output": output}),
            ("event_msg", {"type": "agent_message", "message": one.assistant}),
        ]
        return ({"timestamp": one.stamp, "type": kind, "payload": payload} for kind, payload in payloads)

    path = home / ".codex" / "sessions" / "2025" / session[0] / session[1] / f"rollout-2025-{session}.jsonl"
    _append(path, [{"type": "session_meta", "payload": {"id": session, "cwd": str(cwd), "source": "cli"}}])
    return _append(path, (record for one in exchanges for record in records(one)))


def gemini(home: Path, cwd: Path, session: str, exchanges: Iterator[Exchange]) -> Path:
    def records(one: Exchange) -> Iterator[dict]:
        if one.user:
            yield {"id": f"{one.id}-u", "timestamp": one.stamp, "type": "user", "content": one.user}
        result = [{"functionResponse": {"response": {"output": f"{one.output}Exit Code: {one.code}"}}}]
        call = {
            "id": one.id,
            "name": "run_shell_command",
            "args": {"command": one.command},
            "status": "success",
        }
        reply = {"id": one.id, "timestamp": one.stamp, "type": "gemini", "content": one.assistant}
        yield reply | {"toolCalls": [call | {"result": result}]}

    path = home / ".gemini" / "tmp" / cwd.name / "chats" / f"session-{session}.jsonl"
    _append(path, [{"sessionId": session, "projectHash": "", "kind": "main"}])
    (path.parent.parent / ".project_root").write_text(str(cwd))
    return _append(path, (record for one in exchanges for record in records(one)))


def opencode(home: Path, cwd: Path, session: str, exchanges: Iterator[Exchange]) -> Path:
    path = home / ".local" / "share" / "opencode" / "opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path)
    db.executescript("""
        PRAGMA synchronous=OFF;
        CREATE TABLE IF NOT EXISTS session(
            id PRIMARY KEY, parent_id, directory, title, time_created, time_updated
        );
        CREATE TABLE IF NOT EXISTS message(id PRIMARY KEY, session_id, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS part(
            id PRIMARY KEY, message_id, session_id, time_created, time_updated, data
        );
        CREATE INDEX IF NOT EXISTS message_session ON message(session_id, time_created, id);
        CREATE INDEX IF NOT EXISTS part_message ON part(message_id, id);
        CREATE INDEX IF NOT EXISTS part_session ON part(session_id);
    """)
    for one in exchanges:
        at = int(one.at.timestamp() * 1000)
        state = {
            "status": "completed",
            "input": {"command": one.command},
            "output": one.output,
            "metadata": {"exit": one.code},
        }
        reply = [{"type": "tool", "tool": "bash", "state": state}, {"type": "text", "text": one.assistant}]
        for role, parts in [
            *[("user", [{"type": "text", "text": one.user}])] * bool(one.user),
            ("assistant", reply),
        ]:
            message, at = f"{one.id}-{role}", at + 1
            db.execute(
                "INSERT INTO message VALUES (?, ?, ?, ?, ?)",
                (message, session, at, at, json.dumps({"role": role})),
            )
            rows = [
                (f"{message}-{n}", message, session, at, at, json.dumps(part)) for n, part in enumerate(parts)
            ]
            db.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", rows)
    db.execute(
        "INSERT OR REPLACE INTO session VALUES (?, NULL, ?, 'Work', ?, ?)", (session, str(cwd), at, at)
    )
    db.commit()
    db.close()
    return path


def _append(path: Path, records) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path
