"""The early generation: a JSON file for each session, message and part."""

from collections import Counter
from pathlib import Path

from msgspec import Raw
from msgspec.json import Decoder

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.opencode import records
from tesserae_core.transcripts.readers.opencode.records import Listed, Message, Session

_session = Decoder(Session)


class Files:
    """The storage as seen from one session's file."""

    def __init__(self, source: str, skipped: Counter[str]) -> None:
        self.source, self.skipped = Path(source), skipped
        self.top = self.source.parents[2]

    def sessions(self) -> list[Session]:
        session = lines.decode(self.source.read_bytes(), _session)
        if not session:
            self.skipped[lines.DAMAGED] += 1
        return [session] if session else []

    def listing(self, session: str) -> list[Listed]:
        listed = []
        for path in self._messages().glob("*.json"):
            message = lines.decode(path.read_bytes(), records.message) or Message()
            updated = max(file.stat().st_mtime_ns for file in (path, *self._parts(path.stem)))
            listed.append(Listed(path.stem, int(message.time.created), updated))
        return sorted(listed, key=lambda each: (each.created, each.id))

    def message(self, session: str, id_: str) -> Message | None:
        if message := lines.decode((self._messages() / f"{id_}.json").read_bytes(), records.message):
            message.content = [Raw(path.read_bytes()) for path in self._parts(id_)]
        return message

    def _messages(self) -> Path:
        return self.top / "message" / self.source.stem

    def _parts(self, message: str) -> list[Path]:
        return sorted((self.top / "part" / message).glob("*.json"))
