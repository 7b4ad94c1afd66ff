"""Codex CLI: a rollout file for each thread, sub-agents included. The parsing is loaded only for news."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope

HARNESS = "codex"

_FOLDERS = ("sessions", "archived_sessions")


def usual_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("HOME") or Path.home(), ".codex")


def override_home(env: Mapping[str, str]) -> Path | None:
    return Path(env["CODEX_HOME"]) if env.get("CODEX_HOME") else None


def watched(home: Path) -> list[Path]:
    return [home / folder for folder in _FOLDERS]


def sources(home: Path) -> Iterator[str]:
    for top in watched(home):
        for folder, _, names in os.walk(top):
            for name in names:
                if name.startswith("rollout-") and name.endswith((".jsonl", ".jsonl.zst")):
                    yield f"{folder}{os.sep}{name}"


def companions(source: str) -> list[str]:
    return [os.path.join(_home_of(source), "session_index.jsonl")]


def working_directories(source: str) -> list[str]:
    from tesserae_core.transcripts.readers.codex.rollout import first_cwd

    return [cwd] if (cwd := first_cwd(source)) else []


def read(source: str, cursor: Cursor, scope: Scope) -> Batch:
    from tesserae_core.transcripts.readers.codex.thread import read_thread

    return read_thread(source, cursor, scope, companions(source)[0], sources(Path(_home_of(source))))


def _home_of(source: str) -> str:
    return source[: max(source.rfind(f"{os.sep}{folder}{os.sep}") for folder in _FOLDERS)]
