"""Which notes and links the last run brought, found by comparing what is shown before and after."""

from tesserae_core.distill.model import NOTE
from tesserae_core.recall.results import Connection, Entry

MOVES = ("added", "folded", "absorbed", "demoted", "promoted")


class News:
    def __init__(self) -> None:
        self.title = ""
        self.counts: dict[str, int] = {}
        self.failures: list[str] = []
        self.notes: list[Entry] = []
        self.links: list[Connection] = []
        self.link_keys: set[str] = set()
        self._seen: tuple[set[str], set[str]] | None = None

    def ran(self, title: str, counts: dict[str, int], failures: list[str]) -> None:
        self.title, self.counts, self.failures = title, counts, failures

    def compare(self, notes: list[Entry], links: list[Connection]) -> None:
        """The first comparison finds nothing: it is what the next is held against."""
        notes = [one for one in notes if one.type == NOTE and one.kind not in ("index", "activity")]
        if self._seen:
            self.notes = [note for note in notes if note.id not in self._seen[0]]
            self.links = [link for link in links if link_key(link) not in self._seen[1]]
            self.link_keys = {link_key(link) for link in self.links}
        self._seen = {note.id for note in notes}, {link_key(link) for link in links}


def link_key(link: Connection) -> str:
    return link.source + link.target
