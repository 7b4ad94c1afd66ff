"""Finding a project's archive again, after `git clean` or a move, and the settings kept with it."""

import os
import re
from pathlib import Path

from msgspec import Struct

from tesserae_core.errors import StoreError
from tesserae_core.ids import digest
from tesserae_core.store import atomic, documents, spared, user

_CARD = "project.json"
_MARKER = "tesserae-archive-id"


class Card(Struct, forbid_unknown_fields=True):
    """What this user said about a project. It lies outside the project, so a clone cannot set it."""

    version: int = documents.VERSION
    root: str = ""
    secret: str = ""
    also_cwd: list[str] = []
    auto_distill: bool = False
    """Consent to LLM calls that the user did not type."""
    shared_as: str = ""
    """The account under which this user's files go into git."""


def read_card(archive: Path, *, mend: bool = True) -> Card:
    holds = "your consent to automatic calls and the --also-cwd folders"
    return spared.read(archive / _CARD, Card, holds, mend=mend) or Card()


def write_card(archive: Path, card: Card) -> None:
    spared.write(archive / _CARD, card)


def seal(archive: Path) -> str:
    """A value that no other machine knows, for files in the project that must not come from a clone."""
    return digest(archive.name, read_card(archive, mend=False).secret)


def marked_seals(root: Path) -> list[str]:
    """The seal as `.git`, which no clone can write to, has it. It is quicker than finding the archive."""
    return [digest(*marker) for marker in _read_markers([root / ".git" / _MARKER])]


def locate(root: Path, folder: Path) -> Path:
    """The archive that a marker in the project names, else the one that records this root, else a new one."""
    shelf = user.data_folder() / "projects"
    for name, secret in _marked(root, folder):
        card = read_card(shelf / name, mend=False)
        if card.secret == secret and (card.root == str(root) or not _still_marked(Path(card.root), name)):
            return shelf / name
    for name, _ in _read_markers([root / ".git" / _MARKER]):
        if (shelf / name).is_dir() and not spared.exists(shelf / name / _CARD):
            return shelf / name  # its card is lost, and no clone can have written this marker
    usual = shelf / digest(str(root))[:16]
    if read_card(usual, mend=False).root == str(root):
        return usual
    for archive in sorted(shelf.glob("*")):
        if _root_of(archive) == str(root):
            return archive
    while read_card(usual, mend=False).root:  # the archive of a project that has moved away from here
        usual = shelf / digest(usual.name)[:16]
    return usual


def claim(archive: Path, root: Path, folder: Path) -> None:
    """Record where the project now lies, and mark it so that the archive is found from there."""
    if not folder.is_relative_to(root):
        for name, _ in _read_markers([folder / _MARKER]):
            owner = _root_of(archive.with_name(name))
            if name != archive.name and owner and os.path.isdir(owner):
                raise StoreError(
                    f"{folder} holds the memory of {owner}. Give each project its own TESSERAE_DIR."
                )
    card = read_card(archive)
    if card.root != str(root) or not card.secret:
        card.root, card.secret = str(root), card.secret or os.urandom(16).hex()
        write_card(archive, card)
    for marker in _markers(root, folder):
        if marker.parent.is_dir():
            atomic.write(marker, f"{archive.name} {card.secret}\n".encode(), durable=False)


def is_claimed(archive: Path, folder: Path) -> bool:
    """Whether this user has written to the folder before."""
    return (archive.name, read_card(archive).secret) in _read_markers([folder / _MARKER])


def _markers(root: Path, folder: Path) -> list[Path]:
    """One marker survives a move; the one in `.git` survives `git clean` as well."""
    return [root / ".git" / _MARKER, folder / _MARKER]


def _marked(root: Path, folder: Path) -> list[tuple[str, str]]:
    return _read_markers(_markers(root, folder))


def _read_markers(paths: list[Path]) -> list[tuple[str, str]]:
    """A link could lead to another project's marker, and so to its archive."""
    plain = (path for path in paths if path.is_file() and not (path.is_symlink() or path.parent.is_symlink()))
    texts = (path.read_text(encoding="ascii", errors="replace") for path in plain)
    return [(found[1], found[2]) for text in texts if (found := re.match(r"([0-9a-f]{16}) (\w+)", text))]


def _still_marked(old_root: Path, name: str) -> bool:
    """Tells a copied project, whose original keeps the archive, from a moved one."""
    if not old_root.is_dir():
        return False
    return not (old_root / ".git").is_dir() or name in dict(_marked(old_root, old_root / ".tesserae"))


def _root_of(archive: Path) -> str:
    """Another project's damaged card must not stop this one."""
    try:
        return read_card(archive, mend=False).root
    except StoreError:
        return ""
