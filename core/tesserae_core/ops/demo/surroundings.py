"""Keeping the demo apart from its user's transcripts, settings, providers and keys."""

import os
import site
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tesserae_core.errors import StoreError
from tesserae_core.providers import local_embedder
from tesserae_core.providers.tuning import LOCAL_MODEL
from tesserae_core.store import atomic
from tesserae_core.store.config import read_user_config

_WITHHELD = ("CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_", "TESSERAE_", "ANTHROPIC_", "OPENAI_", "GIT_")
_FOLDERS = {
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_CACHE_HOME": ".cache",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "AppData",
    "HOME": "",
    "USERPROFILE": "",
}


def environment_for(home: Path) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_WITHHELD) and not name.endswith("_API_KEY")
    }
    # After `pip install --user`, a child finds this package by the real home.
    packages = {"PYTHONUSERBASE": site.getuserbase()}
    return kept | packages | {name: str(home / folder) for name, folder in _FOLDERS.items()}


@contextmanager
def living_in(environment: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    _become(environment)
    try:
        yield
    finally:
        _become(before)


def own_model() -> Path | None:
    """The folder of the local embedding model, if this user has one. A server is never borrowed."""
    try:
        chosen = read_user_config().embeddings
    except StoreError:
        return None
    models = (chosen.model if chosen.provider == "onnx" else None, LOCAL_MODEL)
    return next(
        (local_embedder.folder_of(one) for one in models if one and local_embedder.is_present(one)), None
    )


def keep_model(environment: Mapping[str, str]) -> None:
    """Hand over the model that the user fetched inside the demo, so that it is downloaded once."""
    with living_in(environment):
        fetched, whole = local_embedder.folder_of(LOCAL_MODEL), local_embedder.is_present(LOCAL_MODEL)
    if whole and not local_embedder.is_present(LOCAL_MODEL):
        for path in filter(Path.is_file, fetched.rglob("*")):
            atomic.write(local_embedder.folder_of(LOCAL_MODEL) / path.relative_to(fetched), path.read_bytes())


def _become(environment: Mapping[str, str]) -> None:
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment)
