"""Which recorded paths are the project's: its checkouts and `--also-cwd` folders, by whole components."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

from tesserae_core.store.project import main_checkout

_WORKTREE = r"^(?:\.claude/worktrees|\.worktrees)/[^/]+/?"


class ProjectScope:
    def __init__(self, root: Path, also_cwd: Iterable[str], never: Path) -> None:
        """`never` is the folder in which Tesserae's own LLM calls run."""
        self._root, self._never = root, _clean(str(never))
        folders = {_clean(folder) for folder in (str(root), *_worktrees(root), *also_cwd)}
        self._folders = sorted(folders, key=lambda folder: (-len(folder), folder))
        self._known: dict[str, str | None] = {}

    def folders(self) -> list[str]:
        return self._folders

    def relative(self, path: str) -> str | None:
        if path not in self._known:
            found = None
            if "\0" not in path:
                found = self._inside(_clean(path))
                if found is None and os.path.isabs(path):
                    found = self._inside(_clean(os.path.realpath(path)))
            self._known[path] = found
        return self._known[path]

    def _inside(self, path: str) -> str | None:
        top = next((folder for folder in self._folders if _is_under(path, folder)), None)
        if top is None or _is_under(path, self._never):
            return None
        place = path
        while len(place) > len(top):
            if os.path.lexists(f"{place}/.git") and not self._is_worktree(place, top):
                return None
            place = os.path.dirname(place)
        rest = path[len(top) :].lstrip("/")
        return (re.sub(_WORKTREE, "", rest) if "worktrees/" in rest else rest) or "."

    def _is_worktree(self, place: str, top: str) -> bool:
        """As opposed to a nested repository. One that git has lost track of is known by where it lies."""
        if _clean(str(main_checkout(Path(place)))) in (top, _clean(str(self._root))):
            return True
        return os.path.isfile(f"{place}/.git") and bool(re.match(_WORKTREE, place[len(top) + 1 :]))


def _worktrees(root: Path) -> list[str]:
    links = sorted((root / ".git" / "worktrees").glob("*/gitdir"))
    listed = (os.path.dirname(link.parent / os.fsdecode(link.read_bytes()).strip()) for link in links)
    # Git goes on listing a deleted worktree, also when another repository has taken its place.
    return [folder for folder in listed if not os.path.isdir(f"{folder}/.git")]


def _clean(path: str) -> str:
    return normalize("NFC", os.path.normpath(path).replace(os.sep, "/"))


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
