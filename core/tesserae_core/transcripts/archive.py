"""The archive: one append-only JSON Lines file for each session, which alone rebuilds the memory.

A line is a header, a `Turn` or a `Fact`. Appending a record twice changes nothing, a line cut short
by a kill is not yet there, and damage costs only the lines it touches.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from tesserae_core.ids import digest
from tesserae_core.store import atomic, documents
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.model import Fact, FactName, Record, Session, Turn

VERSION = 1
_SUFFIX = ".jsonl"


class _Header(Struct, array_like=True, tag="session"):
    version: int
    harness: str
    key: str


class Stamp(NamedTuple):
    size: int
    mtime_ns: int


_decoder = msgspec.json.Decoder(_Header | Turn | Fact)
_encoder = msgspec.json.Encoder()
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Contents:
    """A session's records, merged."""

    def __init__(self, path: Path) -> None:
        self.header: _Header | None = None
        self.turns: dict[str, Turn] = {}
        self.facts: dict[FactName, Fact] = {}
        self.damaged = 0
        try:
            data = path.read_bytes()
        except FileNotFoundError:
            data = b""
        self.whole_bytes = data.rfind(b"\n") + 1
        self.torn = self.whole_bytes < len(data)
        for line in self._decode(data[: self.whole_bytes]):
            if isinstance(line, _Header):
                documents.refuse_newer(path, line.version, VERSION)
                self.header = line
            else:
                self.add(line)

    def add(self, record: Record) -> bool:
        """Merge a record in, and say whether it told us anything."""
        if isinstance(record, Turn):
            earlier = self.turns.get(record.id)
            if (
                earlier
                and _said(earlier) == _said(record)
                and (earlier.at, earlier.seq) <= (record.at, record.seq)
            ):
                return False
            self.turns[record.id] = record
            return True
        known = self.facts.get(record.name)
        if known and (known.rank, record.value) >= (record.rank, known.value):
            return False
        self.facts[record.name] = record
        return True

    def _decode(self, data: bytes) -> list[_Header | Record]:
        try:
            return _decoder.decode_lines(data)
        except _UNREADABLE:
            lines = []
            for line in data.split(b"\n")[:-1]:
                try:
                    lines.append(_decoder.decode(line))
                except _UNREADABLE:
                    self.damaged += 1
            return lines


def folder(store: Store) -> Path:
    return store.archive / "sessions"


def session_name(harness: str, key: str) -> str:
    """Names the session's file, and after `Session:` its node."""
    return digest(harness, key)[:12]


def path_of(sessions: Path, name: str) -> Path:
    return sessions / f"{name}{_SUFFIX}"


def stamps(sessions: Path) -> dict[str, Stamp]:
    """Every session's name, with what tells whether its file has changed."""
    try:
        entries = [
            (entry.name, entry.stat()) for entry in os.scandir(sessions) if entry.name.endswith(_SUFFIX)
        ]
    except FileNotFoundError:
        return {}
    return {name.removesuffix(_SUFFIX): Stamp(stat.st_size, stat.st_mtime_ns) for name, stat in entries}


def load(sessions: Path, name: str) -> Session | None:
    contents = _Contents(path_of(sessions, name))
    if not contents.header:
        return None
    facts = {fact.name: fact.value for fact in contents.facts.values()}
    turns = sorted(contents.turns.values(), key=lambda turn: (turn.at, turn.seq, turn.id))
    # A sub-agent's task is recorded by its parent and by itself, under different ids.
    tasks = {turn.text: turn for turn in reversed(turns) if turn.kind == "task"}
    turns = [turn for turn in turns if turn.kind != "task" or tasks[turn.text] is turn]
    return Session(contents.header.harness, contents.header.key, facts, turns)


def append(sessions: Path, harness: str, key: str, records: Iterable[Record]) -> bool:
    """Add what is new among these redacted records, and say whether anything was. Hold the gate."""
    path = path_of(sessions, session_name(harness, key))
    contents = _Contents(path)
    before = dict(contents.turns)
    lines: list[_Header | Record] = [
        record for record in records if contents.add(record) and isinstance(record, Fact)
    ]
    lines += [turn for id_, turn in contents.turns.items() if before.get(id_) != turn]
    if contents.header != (header := _Header(VERSION, harness, key)):
        lines.insert(0, header)
    if not lines:
        return False
    atomic.make_folder(sessions)
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.truncate(contents.whole_bytes)
        file.write(_encoder.encode_lines(lines))
    return True


def repair(sessions: Path, name: str) -> Path | None:
    """If the file has damaged lines, keep a copy aside, write it again without them, and return the copy."""
    path = path_of(sessions, name)
    contents = _Contents(path)
    if not contents.damaged and not contents.torn and (contents.header or not contents.whole_bytes):
        return None
    aside = atomic.set_aside(path, keep=True)
    # Without its header the session still stands under its file's name, until an import knows it again.
    header = contents.header or _Header(VERSION, "unknown", name)
    atomic.write(path, _encoder.encode_lines([header, *contents.facts.values(), *contents.turns.values()]))
    return aside


def _said(turn: Turn) -> tuple[object, ...]:
    """A turn that is repeated unchanged keeps its first place, whichever copy is read first."""
    return turn.kind, turn.text, turn.ref, turn.failed


def rewrite(sessions: Path, name: str, session: Session) -> None:
    """Replace a session's file, dropping every earlier version of its records. For purges."""
    path = path_of(sessions, name)
    facts = [Fact(one.name, session.facts[one.name], one.rank) for one in _Contents(path).facts.values()]
    header = _Header(VERSION, session.harness, session.key)
    atomic.write(path, _encoder.encode_lines([header, *facts, *session.turns]))
