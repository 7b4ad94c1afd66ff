"""Where one project's memory lies."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tesserae_core.errors import StoreError
from tesserae_core.ids import digest
from tesserae_core.store import archives, atomic, user

DISTILLED = "distilled.graph.json"
MEMBERS = "members.json"
IGNORE_ALL = b"*\n"


class Store:
    """The paths of a project's `.tesserae/` folder and of its archive. Making one touches nothing."""

    def __init__(self, root: Path, folder: Path | None = None) -> None:
        self.root = root
        elsewhere = folder or os.environ.get("TESSERAE_DIR")
        self.folder = (root / user.expanded(elsewhere)).resolve() if elsewhere else root / ".tesserae"
        self.graph = self.folder / "graph.json"
        self.index = self.folder / "index.db"
        self.config = self.folder / "config.json"
        self.sidecar = self.folder / "sidecar.db"
        self.overlay = self.folder / "overlay.db"
        self.cache = self.folder / "distill_cache"
        self.agents = self.folder / "agents"
        self.registry = self.agents / "registry.json"
        self.project_guidance = self.folder / "distill-guidance.md"
        self.ignore_file = self.folder / ".gitignore"
        self.brief = self.folder / "brief.md"
        self.editing = self.folder / "editing"
        self.purging = self.folder / "purging.json"
        self.renaming = self.folder / "renaming.json"
        self._free_of_links = False

    def agent_folder(self, key: str) -> Path:
        return self.agents / folder_name(key)

    def distilled(self, key: str) -> Path:
        return self.agent_folder(key) / DISTILLED

    def members(self, key: str) -> Path:
        return self.agent_folder(key) / MEMBERS

    def guidance(self, key: str) -> Path:
        """The agent's guidance: named after the key as typed if such a file is there, else escaped."""
        typed = f"extraction-guidance-{key}.md"
        if os.path.basename(typed) == typed and os.path.isfile(self.folder / typed):
            return self.folder / typed
        return self.folder / f"extraction-guidance-{folder_name(key)}.md"

    @cached_property
    def archive(self) -> Path:
        """The project's folder in the user's data folder. It may not exist yet."""
        return archives.locate(self.root, self.folder)

    @property
    def seal(self) -> str:
        return archives.seal(self.archive)

    def vouches_for(self, seal: str | None) -> bool:
        """Whether a file that bears this seal was made here."""
        return seal in archives.marked_seals(self.root) or (self.archive.is_dir() and seal == self.seal)

    def refuse_links(self) -> None:
        """For readers: a link that came with a clone could pass any file off as memory."""
        if not self._free_of_links:
            if self.folder.is_symlink():
                raise linked(self.folder)
            for _ in files_in(self.folder, but=self.cache.name):
                pass
            self._free_of_links = True

    @property
    def foreign(self) -> bool:
        """Whether the published `tesserae` package wrote this folder."""
        if (self.folder / "manifest.json").exists() or (self.folder / "sqlite.db").exists():
            return True
        return self.config.is_file() and b'"graph_path"' in self.config.read_bytes()

    def refuse_unsafe(self) -> None:
        """Raise unless a write to the folder stays in it and the folder is ours."""
        if self.folder.is_symlink():
            raise linked(self.folder)
        if self.foreign:
            raise StoreError(
                f"{self.folder} was written by the published `tesserae` package, so it is read-only here. "
                "Set TESSERAE_DIR to keep this memory in another folder."
            )
        if self.folder.name != ".tesserae" and (other := self._other_file()):
            raise StoreError(
                f"{self.folder} holds other files, such as {other}, which Tesserae could overwrite. "
                "Set TESSERAE_DIR to a new or empty folder."
            )

    def _other_file(self) -> str | None:
        """What shows that a folder never used as a store is in use for something else."""
        names = os.listdir(self.folder) if self.folder.is_dir() else []
        ours = self.ignore_file.is_file() and self.ignore_file.read_bytes().startswith(IGNORE_ALL)
        if ours or "gate.lock" in names:
            return None
        prepared = r"config\.json|agents|.*guidance.*\.md|\.DS_Store|\..*\.tmp"
        return min((name for name in names if not re.fullmatch(prepared, name)), default=None)

    def create(self) -> None:
        """Make the folder, hidden from git."""
        self.refuse_unsafe()
        atomic.make_folder(self.folder)
        if not self.ignore_file.exists():
            atomic.write(self.ignore_file, IGNORE_ALL)


def folder_name(key: str) -> str:
    """A key as a file name that is readable, safe, and distinct even where case is ignored."""
    if re.fullmatch(r"[a-z0-9_-]+(:[a-z0-9_-]+)+", key) and len(key) <= 100:
        return key.replace(":", "+")
    readable = re.sub(r"[^a-z0-9_:-]+", "_", key.lower()).replace(":", "+")
    return f"{readable[:100]}~{digest(key)[:10]}"


def files_in(folder: Path | str, but: str = "") -> Iterator[os.DirEntry[str]]:
    """Every file beneath the folder. A link, which a cloned repository could aim anywhere, is refused."""
    pending = [folder]
    while pending:
        try:
            entries = list(os.scandir(pending.pop()))
        except FileNotFoundError:
            continue
        for entry in entries:
            if entry.is_symlink():
                raise linked(Path(entry.path))
            if not entry.is_dir():
                yield entry
            elif entry.name != but:
                pending.append(entry.path)


def linked(path: Path) -> StoreError:
    return StoreError(
        f"{path} is a symbolic link, and Tesserae never follows one in its store. "
        "Remove it; TESSERAE_DIR keeps the store in another place."
    )
