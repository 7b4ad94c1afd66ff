"""Documents that nothing could make again, so each has a spare copy that mends it.

The spare is written first and so is never behind: mending brings back no consent that was withdrawn,
and forgets no purge.
"""

from pathlib import Path
from typing import TypeVar

from tesserae_core.errors import StoreError
from tesserae_core.store import atomic, documents
from tesserae_core.store.documents import InvalidError

T = TypeVar("T")


def read(path: Path, schema: type[T], holds: str, *, mend: bool = True) -> T | None:
    """A damaged file is set aside and restored, which raises once so that it is heard of.

    Where it is not to be mended or cannot be written, the spare serves. `holds` says what a loss would cost.
    """
    try:
        return documents.read(path, schema, limit=None) or documents.read(_spare(path), schema, limit=None)
    except InvalidError as error:
        try:
            sound = documents.read(_spare(path), schema, limit=None)
        except InvalidError:
            sound = None
        if sound is None:
            raise InvalidError(
                f"{error} No sound spare copy is left. To go on without {holds}, "
                f"move {path.name} and {_spare(path).name} out of that folder."
            ) from error
        if not mend or not atomic.is_writable(path):
            return sound
    with atomic.steady(path.parent):
        try:
            return documents.read(path, schema, limit=None)  # another process was quicker
        except InvalidError:
            aside = _restore(path)
    raise StoreError(
        f"{path} was damaged. It is set aside as {aside.name}, and restored whole from its spare copy. "
        "Run the command again."
    )


def write(path: Path, document: object) -> None:
    atomic.make_folder(path.parent)
    with atomic.steady(path.parent):
        documents.write(_spare(path), document)
        documents.write(path, document)


def exists(path: Path) -> bool:
    return path.exists() or _spare(path).exists()


def _restore(path: Path) -> Path:
    aside = atomic.set_aside(path)
    atomic.write(path, _spare(path).read_bytes())
    return aside


def _spare(path: Path) -> Path:
    return path.with_name(f"{path.name}.spare")
