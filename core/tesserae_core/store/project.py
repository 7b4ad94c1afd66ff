"""Which folder is the project."""

import os
from pathlib import Path

from tesserae_core.errors import InputError, NothingToReadError
from tesserae_core.store import user


class NoProjectError(NothingToReadError):
    """The folder is the home folder or above it, so it would take in every project."""


def find_root(given: str | Path | None = None) -> Path:
    """`given`, else the nearest folder above with `.tesserae/` or `.git`, else the current one."""
    home = user.home().resolve()
    try:
        start = Path.cwd() if given is None else Path(os.path.realpath(user.expanded(given)))
    except FileNotFoundError as error:
        raise InputError("The current folder has been deleted. Change to one that exists.") from error
    if given is not None:
        if not os.path.isdir(start):
            raise InputError(f"The project {given} is not a folder. Check the path given to --project.")
        root = main_checkout(start)
    else:
        root = enclosing_project(start)
    if home.is_relative_to(root):
        raise NoProjectError(
            f"{root} is your home folder or above it, not a project. "
            "Change to a project, pass --project DIR, or run `tesserae` to pick one."
        )
    return root


def enclosing_project(here: Path) -> Path:
    home = Path.home().resolve()
    below_home = (folder for folder in (here, *here.parents) if not home.is_relative_to(folder))
    return main_checkout(next((folder for folder in below_home if _is_marked(folder)), here))


def main_checkout(folder: Path) -> Path:
    """The main checkout of a linked git worktree; any other folder is its own."""
    try:
        link = (folder / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        private = folder / link
        common = (private / (private / "commondir").read_text(encoding="utf-8").strip()).resolve()
    except (OSError, ValueError):
        return folder
    return common.parent if common.name == ".git" else folder


def _is_marked(folder: Path) -> bool:
    return (folder / ".tesserae").is_dir() or (folder / ".git").exists()
