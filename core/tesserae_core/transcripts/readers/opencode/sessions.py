"""The project's sessions. Their rows change in place, so each is followed by its time of last change."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec import Struct, msgpack

from tesserae_core.transcripts.model import TurnKind
from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope
from tesserae_core.transcripts.readers.opencode import calls, database, records
from tesserae_core.transcripts.readers.opencode.files import Files
from tesserae_core.transcripts.readers.opencode.records import (
    Listed,
    Message,
    Part,
    Problem,
    Session,
    Storage,
)
from tesserae_core.transcripts.readers.writer import Writer, turn_id

_TURNS_IN_PART = 2**8
_TURNS_IN_MESSAGE = 2**20
_LAST_INSTANT = 2**47
_QUIET_MESSAGES = ("synthetic", "system", "skill", "shell", "idle", "agent-switched", "model-switched")
_QUIET_PARTS = (
    *("reasoning", "step-start", "step-finish", "patch", "snapshot", "file", "agent", "retry", "subtask"),
    "compaction",
)
_UNTITLED = ("New session - ", "Child session - ")
_ROLE_IN_TITLE = re.compile(r" ?\(@([^()@]+) subagent\)$")


class _Seen(Struct, array_like=True):
    about: str = ""
    """A hash of the session's own row."""
    revisions: int = 0
    """The title's rank."""
    lineage: str = ""
    """A hash of the opening prompt. A fork copies messages under new ids, but shares this and their times."""
    updated: dict[str, int] = {}
    prompts: dict[str, tuple[str, int]] = {}
    """The turn and time of each message from the user, which a revert deletes with all that followed."""
    latest: int = 0
    moves: dict[str, str] = {}
    """The folder to which each change of location led."""
    undated: dict[str, int] = {}
    """The instant given to each message that has none."""


def directories(source: str) -> list[str]:
    with _opened(source, Counter()) as storage:
        return [session.directory for session in storage.sessions() if not session.parent]


def read_sessions(source: str, cursor: Cursor, scope: Scope) -> Batch:
    batch = Batch()
    seen = msgpack.decode(cursor.state, type=dict[str, _Seen]) if cursor.state else {}
    with _opened(source, batch.skipped) as storage:
        for session in storage.sessions():
            if scope.relative(session.directory) is None:
                batch.foreign = isinstance(storage, Files)
                continue
            out = Writer(batch, scope, session.id, session.directory)
            try:
                _Reading(storage, session, seen.setdefault(session.id, _Seen()), out).read()
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                batch.skipped[lines.DAMAGED] += 1
    cursor.state = msgpack.encode(seen)
    return batch


@contextmanager
def _opened(source: str, skipped: Counter[str]) -> Iterator[Storage]:
    """A locked or ruined database fails as any unreadable file does, and is tried again later."""
    if source.endswith(".json"):
        yield Files(source, skipped)
        return
    try:
        with closing(database.connect(source)) as connection:
            yield database.Database(connection, skipped)
    except sqlite3.DatabaseError as error:
        raise OSError(str(error)) from error


class _Reading:
    def __init__(self, storage: Storage, session: Session, seen: _Seen, out: Writer) -> None:
        self.storage, self.session, self.seen, self.out = storage, session, seen, out
        self.skipped = out.batch.skipped

    def read(self) -> None:
        seen, out = self.seen, self.out
        listing = list(self._dated(self.storage.listing(self.session.id)))
        self._withdraw_deleted(listing)
        if listing:
            self._describe()
        same_instant: Counter[int] = Counter()
        for number, listed in enumerate(listing):
            same_instant[listed.created] += 1
            if seen.updated.get(listed.id) != listed.updated:
                out.seq = number * _TURNS_IN_MESSAGE
                self._take(listed, same_instant[listed.created])
                seen.updated[listed.id] = listed.updated
            out.cwd = seen.moves.get(listed.id, out.cwd)

    def _dated(self, listing: list[Listed]) -> Iterator[Listed]:
        """A message with no time comes just after all that was seen before it, reverted messages included."""
        at = max(self.seen.undated.values(), default=0)
        for listed in listing:
            created = listed.created or self.seen.undated.setdefault(listed.id, at + 1)
            at = max(at, created)
            yield listed if listed.created else listed._replace(created=created)

    def _describe(self) -> None:
        session, seen, out = self.session, self.seen, self.out
        title = session.title or ""
        about = turn_id(session.directory, title, session.parent or "")
        if about == seen.about:
            return
        seen.about = about
        seen.revisions += 1
        out.place()
        if not title.startswith(_UNTITLED):
            out.fact("title", _ROLE_IN_TITLE.sub("", title), seen.revisions)
        if session.parent:
            named = _ROLE_IN_TITLE.search(title)
            out.role(named[1] if named else None, calls.DEFAULT_ROLE)
            out.fact("parent", session.parent)

    def _withdraw_deleted(self, listing: list[Listed]) -> None:
        seen, out = self.seen, self.out
        present = {listed.id for listed in listing}
        for id_ in [id_ for id_ in seen.prompts if id_ not in present]:
            first, at = seen.prompts.pop(id_)
            surviving = (listed.created - 1 for listed in listing if listed.created > at)
            out.at, out.seq = min(seen.latest, next(surviving, seen.latest)), _LAST_INSTANT
            out.turn(turn_id(first, "rewind"), "rewind", ref=first)

    def _take(self, listed: Listed, nth_of_instant: int) -> None:
        seen, out = self.seen, self.out
        message = self.storage.message(self.session.id, listed.id)
        if not message or not 0 <= (message.time.created or listed.created) < _LAST_INSTANT:
            self.skipped[lines.DAMAGED] += 1
            return
        if message.role == "location-switched":
            seen.moves[listed.id] = (message.location and message.location.directory) or out.cwd
            return
        if message.role in _QUIET_MESSAGES or out.locate(message.path.cwd if message.path else None) is None:
            return
        out.at = int(message.time.created or listed.created)
        seen.latest = max(seen.latest, out.at)
        parts = list(self._parts(message))
        prose = [part.text for part in parts if part.type == "text" and not (part.synthetic or part.ignored)]
        typed = "\n".join(filter(None, [message.text, *prose])).strip()
        if not seen.lineage and (typed or message.role != "user"):
            seen.lineage = self.session.id if self.session.parent else turn_id(str(out.at), typed)
        id_ = turn_id(seen.lineage, str(out.at), str(nth_of_instant))
        if message.role == "user":
            if typed:
                out.turn(id_, "task" if self.session.parent else "user", typed)
                seen.prompts[listed.id] = id_, out.at
        elif message.role == "assistant":
            self._replied(id_, message, parts)
        elif message.role == "compaction":
            out.say(id_, "summary", message.summary if isinstance(message.summary, str) else "")
        else:
            self.out.batch.skip_unknown(message.role)

    def _parts(self, message: Message) -> Iterator[Part]:
        for raw in message.content:
            part = lines.decode(raw, records.part)
            if not part:
                self.skipped[lines.DAMAGED] += 1
            elif part.type in ("text", "tool"):
                yield part
            elif part.type not in _QUIET_PARTS:
                self.out.batch.skip_unknown(part.type)

    def _replied(self, id_: str, message: Message, parts: list[Part]) -> None:
        out, agent = self.out, message.agent or message.mode
        out.batch.quiet = False
        kind: TurnKind = "assistant"
        if message.summary is True or agent == "compaction":
            kind = "summary"
        elif self.session.parent:
            out.fact("subagent", agent, rank=2)
            if not message.error and all(part.type == "text" for part in parts):
                kind = "report"
        start = out.seq
        for number, part in enumerate(parts):
            # Each part has its own range, so that a call which ends late moves no other turn.
            out.seq = start + number * _TURNS_IN_PART
            if part.type == "tool" and part.state:
                calls.take(part.tool or part.name, part.state, turn_id(id_, str(number)), out)
            elif not (part.synthetic or part.ignored):
                out.say(turn_id(id_, str(number)), kind, part.text)
        if (
            isinstance(message.error, Problem)
            and "abort" in (message.error.name + message.error.type).lower()
        ):
            out.seq = start + _TURNS_IN_MESSAGE - 1
            out.turn(turn_id(id_, "interrupt"), "interrupt")
