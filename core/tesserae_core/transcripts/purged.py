"""What was purged, kept as salted hashes so that it is not imported again."""

import os
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from tesserae_core.ids import digest
from tesserae_core.store import documents, spared
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.model import Turn
from tesserae_core.transcripts.secrets import scanning

MARK = "[purged]"


class _Text(Struct, frozen=True, forbid_unknown_fields=True):
    """The first character is hashed apart, which tells a search where to try the whole."""

    length: int
    first: str
    whole: str


class Purged(Struct, forbid_unknown_fields=True):
    version: int
    salt: str
    sessions: list[str] = []
    turns: set[str] = set()
    """The purged sessions' turns, which a fork may bring back under another session."""
    texts: list[_Text] = []
    checksum: str = ""
    """One changed digit of a hash would let the text back in, and nothing else would show it."""

    def __post_init__(self) -> None:
        if self.checksum not in ("", self._sum()):
            raise ValueError("it fails its checksum")

    @classmethod
    def load(cls, store: Store) -> "Purged":
        saved = spared.read(_path(store), cls, "your purges, whose text the transcripts may then bring back")
        return saved or cls(documents.VERSION, os.urandom(16).hex())

    def save(self, store: Store) -> None:
        self.checksum = self._sum()
        spared.write(_path(store), self)

    def add_session(self, harness: str, key: str, turns: list[Turn]) -> None:
        """Another session may reuse an id, so the words count too, unless some were taken out of them."""
        self.sessions = sorted({*self.sessions, self._hash(f"{harness} {key}")})
        for turn in turns:
            keys = [turn.id] if _is_altered(turn) else [f"{turn.id} {turn.text}", f"{turn.id} {MARK}"]
            self.turns.update(self._hash(key)[:16] for key in keys)

    def add_text(self, text: str) -> None:
        self.texts = [*dict.fromkeys([*self.texts, _Text(len(text), self._hash(text[0]), self._hash(text))])]

    def has_session(self, harness: str, key: str) -> bool:
        """A Claude Code sub-agent's key begins with its parent's."""
        return any(self._hash(f"{harness} {one}") in self.sessions for one in {key, key.partition("/")[0]})

    def has_turn(self, turn: Turn) -> bool:
        if not self.turns:
            return False
        keys = turn.id, f"{turn.id} {MARK if _is_altered(turn) else turn.text}"
        return any(self._hash(key)[:16] in self.turns for key in keys)

    def scrub(self, text: str) -> str:
        for found in sorted(self.found_in(text), key=lambda one: (-len(one), one)):
            text = text.replace(found, MARK)
        return text

    def found_in(self, text: str) -> set[str]:
        return {found for purged in self.texts if (found := self._find(text, purged))}

    def _find(self, text: str, purged: _Text) -> str:
        if purged not in _FIRSTS:
            _FIRSTS.update((purged, char) for char in set(text) if self._hash(char) == purged.first)
        first = _FIRSTS.get(purged)
        place = text.find(first) if first else -1
        while first and 0 <= place <= len(text) - purged.length:
            if self._hash(candidate := text[place : place + purged.length]) == purged.whole:
                return candidate
            place = text.find(first, place + 1)
        return ""

    def _sum(self) -> str:
        texts = (f"{text.length} {text.first} {text.whole}" for text in self.texts)
        return digest(self.salt, *self.sessions, *sorted(self.turns), *texts)[:16]

    def _hash(self, text: str) -> str:
        return blake2b(f"{self.salt}{text}".encode(errors="replace"), digest_size=16).hexdigest()


_FIRSTS: dict[_Text, str] = {}


def _is_altered(turn: Turn) -> bool:
    return MARK in turn.text or scanning.MARK in turn.text


def _path(store: Store) -> Path:
    return store.archive / "purged.json"
