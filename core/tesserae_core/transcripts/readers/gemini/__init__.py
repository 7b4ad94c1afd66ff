"""Gemini CLI: a file for each chat, in a folder for each project. The parsing is loaded only for news."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope

HARNESS = "gemini"


def usual_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("HOME") or Path.home(), ".gemini")


def override_home(env: Mapping[str, str]) -> Path | None:
    return Path(env["GEMINI_CLI_HOME"], ".gemini") if env.get("GEMINI_CLI_HOME") else None


def watched(home: Path) -> list[Path]:
    return [home / "tmp"]


def sources(home: Path) -> Iterator[str]:
    top, projects, _ = next(os.walk(home / "tmp"), ("", [], []))
    for project in projects:
        for folder, _, names in os.walk(os.path.join(top, project, "chats")):
            yield from (f"{folder}{os.sep}{name}" for name in names if name.endswith((".json", ".jsonl")))


def companions(source: str) -> list[str]:
    return []


def working_directories(source: str) -> list[str]:
    from tesserae_core.transcripts.readers.gemini.projects import recorded_folder

    return [cwd] if (cwd := recorded_folder(source)) else []


def read(source: str, cursor: Cursor, scope: Scope) -> Batch:
    from tesserae_core.transcripts.readers.gemini.chat import read_chat

    return read_chat(source, cursor, scope)
