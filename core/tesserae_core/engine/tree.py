"""The part of a project in which an edit is activity: all that git does not ignore."""

import os
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from tesserae_core.engine import tuning

IGNORE_FILE = ".gitignore"
_NEVER = (".git", ".hg", ".jj", ".tesserae")

_Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""Ignore files with the folders that they govern, the strongest first."""


class Tree:
    """One walk, which never enters an ignored folder, a nested repository or one of `apart`."""

    def __init__(self, root: Path, apart: Collection[Path]) -> None:
        self._apart = set(map(str, apart))
        self._rules: dict[str, _Rules] = {}
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        top = str(root)
        rules = _read(top, root / ".git" / "info" / "exclude") + _read(top, config / "git" / "ignore")
        waiting = deque([(top, rules)])
        while waiting and len(self._rules) < tuning.MOST_FOLDERS:
            folder, above = waiting.popleft()
            with suppress(OSError), os.scandir(folder) as entries:
                rules = self._rules[folder] = _read(folder, Path(folder, IGNORE_FILE)) + above
                inner = (entry.path for entry in entries if entry.is_dir(follow_symlinks=False))
                waiting.extend((path, rules) for path in inner if self.counts(path, is_folder=True))

    @property
    def folders(self) -> list[str]:
        return list(self._rules)

    def counts(self, path: str, *, is_folder: bool) -> bool:
        parent, name = os.path.split(path)
        if parent not in self._rules or name in _NEVER or path in self._apart:
            return False
        for folder, spec in self._rules[parent]:
            ignored = spec.check_file(path[len(folder) + 1 :] + "/" * is_folder).include
            if ignored is not None:
                if ignored:
                    return False
                break
        return not (is_folder and os.path.isdir(os.path.join(path, ".git")))


def _read(folder: str, file: Path) -> _Rules:
    """Like git, it passes over a line that is no pattern."""
    if not os.path.isfile(file):
        return ()
    lines = []
    with suppress(OSError):
        for line in file.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            with suppress(ValueError):
                GitIgnoreSpec.from_lines([line])
                lines.append(line)
    return ((folder, GitIgnoreSpec.from_lines(lines)),)
