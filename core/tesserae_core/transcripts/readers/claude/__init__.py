"""Claude Code: a file for each session and each sub-agent. The parsing is loaded only for news."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope

HARNESS = "claude-code"


def usual_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("HOME") or Path.home(), ".claude")


def override_home(env: Mapping[str, str]) -> Path | None:
    return Path(env["CLAUDE_CONFIG_DIR"]) if env.get("CLAUDE_CONFIG_DIR") else None


def watched(home: Path) -> list[Path]:
    return [home / "projects"]


def sources(home: Path) -> Iterator[str]:
    top = str(home / "projects")
    for folder, folders, names in os.walk(top):
        depth = folder.count(os.sep, len(top))
        if depth == 2:
            folders[:] = [name for name in folders if name == "subagents"]
        prefix = "" if depth == 1 else "agent-"
        for name in names:
            if name.endswith(".jsonl") and name.startswith(prefix) and not name.startswith("agent-acompact"):
                yield f"{folder}{os.sep}{name}"


def companions(source: str) -> list[str]:
    return [source.removesuffix("jsonl") + "meta.json"] if f"{os.sep}subagents{os.sep}" in source else []


def working_directories(source: str) -> list[str]:
    from tesserae_core.transcripts.readers.claude.records import first_cwd

    return [cwd] if (cwd := first_cwd(source)) else []


def read(source: str, cursor: Cursor, scope: Scope) -> Batch:
    from tesserae_core.transcripts.readers.claude.session import read_file

    return read_file(source, cursor, scope, companions(source))
