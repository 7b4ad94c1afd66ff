"""Which folder a chat belongs to. Its messages do not say, so the place of its file must."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.json import Decoder

from tesserae_core.ids import digest
from tesserae_core.transcripts.readers.lines import decode


class _Registry(Struct):
    projects: dict[str, str] = {}


_registry = Decoder(_Registry)


def recorded_folder(source: str) -> str | None:
    project = Path(source.rpartition(f"{os.sep}chats{os.sep}")[0])
    with suppress(OSError):
        if root := (project / ".project_root").read_text("utf-8", errors="replace").strip():
            return root
    with suppress(OSError):
        registry = decode((project.parent.parent / "projects.json").read_bytes(), _registry) or _Registry()
        for folder, name in registry.projects.items():
            if project.name in (name, digest(folder)):
                return folder
    return None


def hashed_folder(source: str, project_hash: str | None, candidates: Iterable[str]) -> str | None:
    """Older versions keep only the SHA-256 of the path, in the header and as the folder's name."""
    hashes = (project_hash, *Path(source).parts)
    return next((folder for folder in candidates if digest(folder) in hashes), None)


def parent_session(source: str) -> str | None:
    """A sub-agent's chat lies in a folder named after the session that ran it."""
    folder = Path(source).parent.name
    return None if folder == "chats" else folder
