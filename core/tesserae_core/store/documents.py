"""Kept JSON and text files, which people may edit: errors give the file, the place and the cause."""

from pathlib import Path
from typing import TypeVar

import msgspec

from tesserae_core.errors import StoreError
from tesserae_core.limits import SETTINGS_BYTES
from tesserae_core.store import atomic

T = TypeVar("T")

VERSION = 1


class InvalidError(StoreError):
    """The file is not what its format says. One of a newer format is not invalid."""


def read_text(path: Path, limit: int | None = SETTINGS_BYTES) -> str | None:
    """The file's text with plain line ends, or None where there is no file."""
    try:
        if limit and path.stat().st_size > limit:
            raise InvalidError(f"{path} is larger than the limit of {limit // 2**20} MB. Shorten it.")
        return path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError as error:
        raise InvalidError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error


def read(path: Path, schema: type[T], limit: int | None = SETTINGS_BYTES) -> T | None:
    text = read_text(path, limit)
    if text is None:
        return None
    import json

    try:
        raw = json.loads(text, object_pairs_hook=_without_repeats)
        if isinstance(raw, dict) and isinstance(version := raw.get("version"), int):
            refuse_newer(path, version)
        if "\\u" in text:
            msgspec.json.encode(raw)  # refuses half a surrogate pair, which could never be saved again
        return msgspec.convert(raw, schema)
    except json.JSONDecodeError as error:
        cause = _cause(text[: error.pos].rstrip(), text[error.pos : error.pos + 2]) or error.msg.lower()
        raise InvalidError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({cause}). "
            "Fix it, then retry."
        ) from error
    except RecursionError as error:
        raise InvalidError(f"{path} is nested too deeply. Fix it, then retry.") from error
    except msgspec.ValidationError as error:
        from tesserae_core.store.misfits import describe

        raise InvalidError(f"{path}: {describe(raw, schema)}. Fix it, then retry.") from error
    except ValueError as error:
        raise InvalidError(f"{path}: {error}. Fix it, then retry.") from error


def write(path: Path, document: object) -> bool:
    return atomic.write(path, msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n")


def refuse_newer(path: Path, version: int, known: int = VERSION) -> None:
    if version > known:
        raise StoreError(
            f"{path} has format version {version}, and this Tesserae reads up to {known}. "
            "It was left untouched. Upgrade Tesserae."
        )


def _cause(before: str, after: str) -> str | None:
    """The slips that people make, for which the parser has no name."""
    if not before and not after:
        return "the file is empty"
    if before.endswith(",") and after.startswith(("}", "]")):
        return "a comma before the closing bracket"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if after.startswith(("'", "“", "”", "‘")):
        return 'text needs straight double quotes, "like this"'
    return "a Markdown fence" if after == "``" else None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key `{key}` appears twice in one object")
        found[key] = value
    return found
