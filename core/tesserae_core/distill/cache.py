"""Accepted replies, shared between agents and found by what was asked: evidence, prompt, model, guidance."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from tesserae_core.distill import tuning
from tesserae_core.distill.clusters import Statement
from tesserae_core.events import Notice, Report
from tesserae_core.ids import digest
from tesserae_core.store import atomic, documents
from tesserae_core.store.paths import Store

VERSION = 1


class Summary(Struct):
    kind: Literal["runbook", "gotcha", "note"]
    title: str
    body: str
    cited: list[str]
    """Content hashes, which hold for any agent that has the same statements."""
    base: int
    """How many statements the model last read in full. Folds are measured from there."""
    evidence: list[str] = []
    """The content hashes of all the statements."""
    version: int = VERSION


class _Versioned(Struct):
    version: int


def key_of(recipe: str, statements: Sequence[Statement]) -> str:
    """A repeat adds no statement, and so costs no call."""
    return digest(recipe, *(f"{one.lead.kind} {one.lead.content_hash}" for one in statements))[:32]


class Cache:
    def __init__(self, store: Store, report: Report, *, writable: bool) -> None:
        self.folder = store.cache
        self.report = report
        self.writable = writable

    def get(self, key: str) -> Summary | None:
        path = self.folder / f"{key}.json"
        summary = self._read(path) if path.is_file() else None
        if summary and self.writable:
            os.utime(path)
        return summary

    def put(self, key: str, summary: Summary) -> None:
        atomic.write(self.folder / f"{key}.json", msgspec.json.encode(summary) + b"\n")

    def prune(self, in_use: Callable[[], Collection[str]]) -> None:
        """Drop what no file rests on and no run has asked for in a long time."""
        cutoff = time.time() - tuning.CACHE_DISUSE_DAYS * 86_400
        if old := [path for path in self._entries() if path.stat().st_mtime < cutoff]:
            spared = in_use()
            for path in old:
                if path.stem not in spared:
                    self._read(path)  # a newer format is refused here too
                    path.unlink(missing_ok=True)

    def purge(self, is_gone: Callable[[Summary], bool]) -> None:
        """A damaged entry goes too, since nobody can tell what it holds."""
        for path in self._entries():
            if (summary := self._read(path)) and is_gone(summary):
                path.unlink()
        for path in self.folder.glob("*.damaged-*"):
            path.unlink()

    def _entries(self) -> Iterator[Path]:
        return (path for path in sorted(self.folder.glob("*.json")) if path.is_file())

    def _read(self, path: Path) -> Summary | None:
        data = path.read_bytes()
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            documents.refuse_newer(path, msgspec.json.decode(data, type=_Versioned).version, VERSION)
            return msgspec.json.decode(data, type=Summary)
        if self.writable:
            aside = atomic.set_aside(path)
            self.report(Notice(f"{path} is damaged. It is set aside as {aside.name}.", "warning"))
        return None
