"""The demo's sessions, as they are told in `story.toml`."""

from datetime import datetime, timedelta
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

_BETWEEN_TURNS = timedelta(minutes=3)


class Beat(Struct, forbid_unknown_fields=True):
    """One turn. The fields that are set say which kind it is."""

    user: str = ""
    say: str = ""
    run: str = ""
    error: str = ""
    edit: str = ""
    agent: str = ""
    task: str = ""
    report: str = ""


class Scene(Struct, forbid_unknown_fields=True):
    title: str
    start: datetime
    turns: list[Beat]
    harness: Literal["claude-code", "codex"] = "claude-code"
    later: bool = False

    def timestamp(self, turn: int) -> str:
        return (self.start + turn * _BETWEEN_TURNS).strftime("%Y-%m-%dT%H:%M:%S.000Z")


class _Story(Struct):
    sessions: list[Scene]


def read_story() -> list[Scene]:
    return msgspec.toml.decode((files(__package__) / "story.toml").read_bytes(), type=_Story).sessions
