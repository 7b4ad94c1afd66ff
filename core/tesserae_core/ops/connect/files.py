"""The change to one settings file: worked out first, shown, and only then made."""

import json
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tesserae_core.errors import StoreError
from tesserae_core.limits import SETTINGS_BYTES
from tesserae_core.ops.connect.entries import Entry
from tesserae_core.ops.connect.json_settings import JsonSettings
from tesserae_core.store import atomic

_BOM = "\ufeff"


class Origin(Struct):
    """What undoing cannot tell from the file itself. It holds none of the file's content."""

    existed: bool = False
    empties: dict[str, str] = {}


class FileChange(Struct):
    """`before` or `after` is None where there is no file."""

    name: str
    before: str | None
    after: str | None
    origin: Origin

    def diff(self) -> str:
        from difflib import unified_diff

        old, new = ((text or "").removeprefix(_BOM).splitlines() for text in (self.before, self.after))
        names = ("/dev/null" if text is None else self.name for text in (self.before, self.after))
        return "\n".join(unified_diff(old, new, next(names), next(names), lineterm=""))


def adding(root: Path, name: str, wanted: Sequence[Entry], known: Origin | None = None) -> FileChange:
    before = _read(root, name)
    origin = Origin(before is not None)
    if known and before is not None and _edited(root, name, before, wanted, known, remove=True) != before:
        origin = known  # still connected, so the first connection's notes hold
    return FileChange(name, before, _edited(root, name, before or "", wanted, origin, remove=False), origin)


def removing(root: Path, name: str, wanted: Sequence[Entry], known: Origin | None) -> FileChange:
    origin = known or Origin()
    before = after = _read(root, name)
    if before is not None:
        after = _edited(root, name, before, wanted, origin, remove=True)
        if after != before and not origin.existed and after.strip() in ("", "{}"):
            after = None
    return FileChange(name, before, after, origin)


def make(root: Path, changes: Sequence[FileChange]) -> None:
    """Every file is checked before the first is written."""
    for change in changes:
        path = _target(root, change.name)
        if _read(root, change.name) != change.before:
            raise StoreError(f"{path} changed meanwhile, so nothing was written. Run the command again.")
        folder = next(parent for parent in path.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise StoreError(f"{folder} is not a folder that you may write to. Fix it, then retry.")
        if path.exists() and not os.access(path, os.W_OK):
            raise StoreError(f"{path} is read-only, so nothing was written. Make it writable, then retry.")
    for change in changes:
        path = _target(root, change.name)
        if change.after is None:
            path.unlink()
        elif change.before is None:
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.write(path, change.after.encode(), mode=0o666)
        else:
            mode = stat.S_IMODE(path.stat().st_mode)
            atomic.write(path, change.after.encode(), mode=mode)
            path.chmod(mode)  # the umask may have narrowed it


def _edited(root: Path, name: str, text: str, wanted: Sequence[Entry], origin: Origin, remove: bool) -> str:
    from tesserae_core.ops.connect.toml_settings import TomlSettings

    bare = text.removeprefix(_BOM)
    settings = TomlSettings(bare) if name.endswith(".toml") else JsonSettings(bare, origin.empties)
    try:
        return text[: len(text) - len(bare)] + (settings.remove if remove else settings.add)(wanted)
    except json.JSONDecodeError as error:
        raise StoreError(
            f"{root / name}, line {error.lineno}, column {error.colno}: not valid JSON "
            f"({error.msg.lower()}). Nothing was changed. Fix it, then retry."
        ) from error
    except (ValueError, RecursionError) as error:
        raise StoreError(f"{root / name}: {error}. Nothing was changed. Fix it, then retry.") from error


def _target(root: Path, name: str) -> Path:
    """A link is followed only to something in the project, since a cloned repository can aim one anywhere."""
    path = root
    for part in Path(name).parts:
        path /= part
        if path.is_symlink() and not (os.path.exists(path) and path.resolve().is_relative_to(root.resolve())):
            raise StoreError(
                f"{path} is a symbolic link that leads out of {root} or nowhere. "
                "Nothing was changed. Replace the link, then retry."
            )
    return path.resolve()


def _read(root: Path, name: str) -> str | None:
    path = _target(root, name)
    if not path.exists():
        return None
    if not path.is_file() or path.stat().st_size > SETTINGS_BYTES:
        raise StoreError(f"{path} is not a file of at most {SETTINGS_BYTES // 2**20} MB. Fix it, then retry.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise StoreError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error
