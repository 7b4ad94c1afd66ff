"""Where the harnesses keep their transcripts on this machine, and for which projects."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tesserae_core.errors import StoreError
from tesserae_core.store.config import read_user_config, user_config_path
from tesserae_core.store.project import enclosing_project
from tesserae_core.store.user import expanded
from tesserae_core.transcripts.readers import claude, codex, gemini, opencode
from tesserae_core.transcripts.readers.base import Reader

_MODULES: tuple[Reader, ...] = (claude, codex, gemini, opencode)
READERS = {reader.HARNESS: reader for reader in _MODULES}


class Home(Struct):
    harness: str
    account: str
    path: Path

    @property
    def exists(self) -> bool:
        return self.path.exists()


class FoundProject(Struct):
    root: Path
    sessions: int
    """Counted in transcript files."""
    last_activity: int
    harnesses: list[str]
    exists: bool


def homes() -> list[Home]:
    """Each harness's usual folder, the one that its variable names, and those in the user's config."""
    config, env = read_user_config(), os.environ
    found = [Home(name, config.account or "me", reader.usual_home(env)) for name, reader in READERS.items()]
    for extra in config.homes:
        if extra.harness not in READERS:
            raise StoreError(
                f'{user_config_path()}: "{extra.harness}" in `homes` is none of {", ".join(READERS)}. '
                "Fix it, then retry."
            )
        path = expanded(extra.path)
        found.append(Home(extra.harness, extra.account or _named_after(path), path))
    for name, reader in READERS.items():
        if override := reader.override_home(env):
            found.append(Home(name, _named_after(override), expanded(override).absolute()))
    distinct: dict[tuple[str, str], Home] = {}
    for home in found:
        home.account = home.account.replace(":", "-")
        distinct.setdefault((home.harness, os.path.realpath(home.path)), home)
    return list(distinct.values())


def watched_folders() -> list[Path]:
    """Whether they exist yet or not."""
    return [folder for home in homes() for folder in READERS[home.harness].watched(home.path)]


def find_projects() -> list[FoundProject]:
    """Most recently used first. Subfolders and worktrees count towards their repository."""
    roots: dict[str, Path] = {}
    found: dict[Path, FoundProject] = {}
    for home in homes():
        reader = READERS[home.harness]
        for source in reader.sources(home.path):
            with suppress(OSError, ValueError):
                changed = os.stat(source).st_mtime_ns // 1_000_000
                for cwd in filter(os.path.isabs, reader.working_directories(source)):
                    root = roots.get(cwd) or roots.setdefault(cwd, enclosing_project(Path(cwd)))
                    one = found.get(root) or found.setdefault(
                        root, FoundProject(root, 0, 0, [], root.is_dir())
                    )
                    one.sessions += not os.path.basename(source).startswith("agent-")
                    one.last_activity = max(one.last_activity, changed)
                    one.harnesses = sorted({*one.harnesses, home.harness})
    projects = (
        one for one in found.values() if one.sessions and not Path.home().resolve().is_relative_to(one.root)
    )
    return sorted(projects, key=lambda one: (not one.exists, -one.last_activity, one.root))


def _named_after(folder: Path) -> str:
    """A harness's own folder inside the chosen one, such as `work/.gemini`, says nothing of the account."""
    names = [part.lstrip(".") for part in folder.absolute().parts[1:]]
    return next((name for name in reversed(names) if name and name not in ("gemini", "opencode")), "other")
