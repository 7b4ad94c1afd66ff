"""Run one reader over a scratch home, and merge what it finds as the archive does."""

import json
import os
from collections import Counter, defaultdict

from tesserae_core.transcripts.model import Turn
from tesserae_core.transcripts.readers.base import Cursor

CWD = "/work/shop"


class Folder:
    def __init__(self, top):
        self.top = top

    def relative(self, path):
        return os.path.relpath(path, self.top) if f"{path}/".startswith(f"{self.top}/") else None

    def folders(self):
        return [self.top]


class Reading:
    def __init__(self, reader, home, top=CWD):
        self.reader, self.scope = reader, Folder(top)
        self.home = reader.usual_home({"HOME": str(home)})
        self.cursors = defaultdict(Cursor)
        self.records = defaultdict(dict)
        self.skipped = Counter()
        self.foreign = set()
        self.refresh()

    def refresh(self):
        """Read on, and return how many records came."""
        count = 0
        for source in sorted(self.reader.sources(self.home)):
            batch = self.reader.read(source, self.cursors[source], self.scope)
            self.skipped += batch.skipped
            if batch.foreign:
                self.foreign.add(source)
            for key, records in batch.sessions.items():
                count += len(records)
                for record in records:
                    self._merge(self.records[key], record)
        return count

    @staticmethod
    def _merge(known, record):
        if isinstance(record, Turn):
            known[record.id] = record
        else:
            known[record.name] = max(known.get(record.name, record), record, key=lambda f: (f.rank, f.value))

    def facts(self, key):
        return {name: fact.value for name, fact in self.records[key].items() if not isinstance(fact, Turn)}

    def turns(self, key):
        turns = (turn for turn in self.records[key].values() if isinstance(turn, Turn))
        return sorted(turns, key=lambda turn: (turn.at, turn.seq, turn.id))

    def said(self, key):
        """Kinds and texts, without what was rewound. A failed result has the kind `failure`."""
        kept = []
        for turn in self.turns(key):
            if turn.kind == "rewind":
                del kept[[each.id for each in kept].index(turn.ref) :]
            else:
                kept.append(turn)
        return [("failure" if turn.failed else turn.kind, turn.text) for turn in kept]

    def roles(self):
        return Counter(self.facts(key).get("subagent") for key in self.records)

    def everything(self):
        return {key: (self.facts(key), self.turns(key)) for key in self.records}


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def stamp(second):
    return f"2026-05-01T10:{second // 60:02}:{second % 60:02}.000Z"


def in_pieces(reader, home, path, cuts):
    """The reading of a file that grew to each fraction of its size in turn."""
    data = path.read_bytes()
    path.write_bytes(b"")
    reading = Reading(reader, home)
    for cut in [*sorted(cuts), 1]:
        path.write_bytes(data[: int(cut * len(data))])
        reading.refresh()
    return reading
