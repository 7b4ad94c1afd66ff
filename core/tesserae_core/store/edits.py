"""The user's last word, kept with the archive. Compile applies it to L0."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from tesserae_core.store import documents, spared
from tesserae_core.store.paths import Store

Author = Literal["user", "agent"]


class Anchor(Struct, array_like=True):
    """The words that a target quoted. Another release's rules may cut them into other findings."""

    turn: str
    start: int
    end: int


class Edit(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`remember` and `correct` become a finding whose id is the edit's own."""

    id: str
    action: Literal["remember", "pin", "hide", "correct"]
    at: int
    targets: list[str] = []
    """The findings that are pinned, hidden or corrected."""
    text: str = ""
    agent: str = ""
    """Whose memory the text joins. Aliases carry it through renames."""
    author: Author = "user"
    anchors: dict[str, Anchor] = {}
    """By target."""


class _File(Struct, forbid_unknown_fields=True):
    version: int
    edits: list[Edit]


def edits_path(store: Store) -> Path:
    return store.archive / "edits.json"


def read_edits(store: Store) -> list[Edit]:
    """Oldest first."""
    file = spared.read(edits_path(store), _File, "what you remembered, pinned, hid and corrected")
    return file.edits if file else []


def write_edits(store: Store, edits: list[Edit]) -> None:
    spared.write(edits_path(store), _File(documents.VERSION, edits))
