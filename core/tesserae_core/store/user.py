"""This user's own folders, outside every project."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tesserae_core.errors import InputError

if TYPE_CHECKING:
    from platformdirs import PlatformDirsABC


def home() -> Path:
    try:
        return Path.home()
    except RuntimeError as error:
        raise InputError("Your home folder cannot be told. Set HOME.") from error


def expanded(path: str | Path) -> Path:
    """With `~` spelt out. An unknown `~name` is just a name, as in a shell."""
    return Path(os.path.expanduser(path))


def data_folder() -> Path:
    return _folders().user_data_path


def config_folder() -> Path:
    return _folders().user_config_path


def cache_folder() -> Path:
    return _folders().user_cache_path


def _folders() -> "PlatformDirsABC":
    from platformdirs import PlatformDirs

    home()  # without one, the folders would land under a `~` in the current one
    return PlatformDirs("tesserae", appauthor=False)
