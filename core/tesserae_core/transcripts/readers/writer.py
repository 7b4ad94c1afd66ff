"""Puts one session's turns and facts into a batch, for readers whose records map onto the same acts."""

import os
import re

from tesserae_core.ids import digest
from tesserae_core.instants import from_iso
from tesserae_core.transcripts.model import Fact, FactName, Turn, TurnKind
from tesserae_core.transcripts.readers.base import Batch, Scope
from tesserae_core.transcripts.readers.output import failure_excerpt

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def turn_id(*parts: str) -> str:
    return digest(*parts)[:16]


def instant(timestamp: str | None, otherwise: int) -> int:
    try:
        return from_iso(timestamp or "")
    except ValueError:
        return otherwise


def patched_files(patch: str) -> list[str]:
    """The paths in an `apply_patch` envelope."""
    return [path.strip() for path in _PATCHED.findall(patch)]


class Writer:
    """The reader moves `at` and `seq` to each record. The turns of one record count up from there."""

    def __init__(self, batch: Batch, scope: Scope, key: str, cwd: str) -> None:
        self.batch, self.scope, self.key, self.cwd = batch, scope, key, cwd
        self.at = self.seq = 0

    def fact(self, name: FactName, value: str | None, rank: int = 1) -> None:
        if value:
            self.batch.sessions[self.key].append(Fact(name, value, rank))

    def place(self, rank: int = 1) -> None:
        self.fact("native", self.key, rank)
        self.fact("cwd", self.cwd, rank)
        self.fact("folder", self.scope.relative(self.cwd), rank)

    def turn(self, id_: str, kind: TurnKind, text: str = "", ref: str = "", failed: bool = False) -> None:
        self.batch.sessions[self.key].append(Turn(id_, self.at, self.seq, kind, text, ref, failed))
        self.seq += 1

    def say(self, id_: str, kind: TurnKind, text: str) -> None:
        if text := text.strip():
            self.turn(id_, kind, text)

    def ended(self, call: str, failed: bool, output: str = "") -> None:
        self.turn(f"{call}.r", "result", failure_excerpt(output) if failed else "", call, failed)

    def refused(self, call: str, reason: str = "") -> None:
        self.turn(f"{call}.r", "refusal", reason.strip(), call)

    def answered(self, call: str, answers: list[tuple[str, str]]) -> None:
        for number, (question, answer) in enumerate(answers):
            if question and answer:
                self.turn(f"{call}.{number}", "answer", f"{' '.join(question.split())}\n{answer}")

    def edited(self, call: str, paths: list[str]) -> None:
        for path in sorted(set(paths)):
            if path and (relative := self.locate(path)):
                self.turn(turn_id(call, relative), "edit", relative)

    def locate(self, path: str | None) -> str | None:
        """A path that may be relative to the working directory, from the top of the checkout."""
        return self.scope.relative(os.path.normpath(os.path.join(self.cwd, path)) if path else self.cwd)

    def beside(self, key: str) -> "Writer":
        """A writer for that session, at the same record."""
        other = Writer(self.batch, self.scope, key, self.cwd)
        other.at, other.seq = self.at, self.seq
        return other

    def child(self, key: str, role: str | None, default_role: str) -> "Writer":
        """A sub-agent as its parent saw it. Whatever its own transcript says outranks this."""
        child = self.beside(key)
        child.place(rank=0)
        child.fact("parent", self.key, rank=0)
        child.role(role, default_role, rank=0)
        return child

    def role(self, role: str | None, default: str, rank: int = 1) -> None:
        self.fact("subagent", role or default, rank if role else -1)
