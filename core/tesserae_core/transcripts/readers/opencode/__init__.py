"""OpenCode: one database for all projects, or in early versions a tree of JSON files.

The parsing is loaded only for news.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope

HARNESS = "opencode"


def usual_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("XDG_DATA_HOME") or Path(env.get("HOME") or Path.home(), ".local/share"), "opencode")


def override_home(env: Mapping[str, str]) -> Path | None:
    """`OPENCODE_DB` names a database, which stands in for the folder unless it is found there anyway."""
    if not env.get("OPENCODE_DB"):
        return None
    named = usual_home(env) / env["OPENCODE_DB"]
    return None if named.parent == usual_home(env) and _is_database(named.name) else named


def watched(home: Path) -> list[Path]:
    """Not the whole folder, which also holds a git object store for every project."""
    databases = [home] if home.is_file() else [path for path in home.glob("*.db") if _is_database(path.name)]
    logs = [Path(f"{path}-wal") for path in databases]
    return [*sorted(databases + logs), home / "storage" / "session", home / "storage" / "message"]


def sources(home: Path) -> Iterator[str]:
    if home.is_file():
        yield str(home)
        return
    _, _, names = next(os.walk(home), ("", [], []))
    yield from (str(home / name) for name in names if _is_database(name))
    for folder, _, names in os.walk(home / "storage" / "session"):
        yield from (f"{folder}{os.sep}{name}" for name in names if name.endswith(".json"))


def companions(source: str) -> list[str]:
    if not source.endswith(".json"):
        return [f"{source}-wal"]
    # A new message changes the folder, and the latest one is written again when it is complete.
    messages = os.path.normpath(os.path.join(source, "../../../message", Path(source).stem))
    _, _, names = next(os.walk(messages), ("", [], []))
    return [messages, *(os.path.join(messages, name) for name in sorted(names)[-1:])]


def working_directories(source: str) -> list[str]:
    from tesserae_core.transcripts.readers.opencode.sessions import directories

    return directories(source)


def read(source: str, cursor: Cursor, scope: Scope) -> Batch:
    from tesserae_core.transcripts.readers.opencode.sessions import read_sessions

    return read_sessions(source, cursor, scope)


def _is_database(name: str) -> bool:
    return name.startswith("opencode") and name.endswith(".db")
