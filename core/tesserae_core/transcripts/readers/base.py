"""What a reader is given and what it gives back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from tesserae_core.transcripts.model import Record


class Scope(Protocol):
    """The folders whose sessions belong to the project."""

    def relative(self, path: str) -> str | None:
        """A recorded path from the top of its checkout (`.` for the top), or None if it is not ours."""

    def folders(self) -> list[str]:
        """The checkouts and `--also-cwd` folders, for harnesses that record only a hash of the path."""


class Cursor(Struct):
    """Where reading stopped. A fresh one starts at the beginning."""

    offset: int = 0
    state: bytes = b""
    """What the reader must recall to go on: ids, roles and hashes, never transcript text."""


class Batch:
    """What one reading of a source found. Reading in pieces must give the same records as at once."""

    def __init__(self) -> None:
        self.sessions: defaultdict[str, list[Record]] = defaultdict(list)
        """By session key. The importer redacts the text, and adds the `account` fact."""
        self.skipped: Counter[str] = Counter()
        """Damaged, oversized and unknown records, by reason. Known bookkeeping is not counted."""
        self.foreign = False
        """The source is wholly another project's, and need never be opened again."""
        self.quiet = True
        """No conversation was met, so a lack of turns is no sign of an unknown format."""

    def skip_unknown(self, type_: str) -> None:
        self.skipped[f"unknown record type {type_[:40]}"] += 1


class Reader(Protocol):
    """A module in this package is a reader when it has these names."""

    HARNESS: str

    def usual_home(self, env: Mapping[str, str]) -> Path:
        """The folder of the account `me`."""

    def override_home(self, env: Mapping[str, str]) -> Path | None:
        """The folder that the harness's environment variable names, if set."""

    def watched(self, home: Path) -> list[Path]:
        """The folders in which sources appear, or the files in which they grow."""

    def sources(self, home: Path) -> Iterator[str]:
        """The paths of every project's transcripts, found without opening any."""

    def companions(self, source: str) -> list[str]:
        """Other files whose change means that the source has news, such as a database's WAL."""

    def working_directories(self, source: str) -> list[str]:
        """Where the source's sessions began, from as little of it as will tell."""

    def read(self, source: str, cursor: Cursor, scope: Scope) -> Batch:
        """Read on from the cursor, and advance it. No record from outside the scope is returned."""
