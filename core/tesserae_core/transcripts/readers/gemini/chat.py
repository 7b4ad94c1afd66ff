"""One chat's messages: each once, though the file repeats, copies and withdraws them."""

import re
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from tesserae_core.transcripts.model import Turn, TurnKind
from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope
from tesserae_core.transcripts.readers.gemini import calls, projects, records
from tesserae_core.transcripts.readers.gemini.records import Entry, texts
from tesserae_core.transcripts.readers.writer import Writer, instant, turn_id

_TURNS_IN_MESSAGE = 2**12
_UNIQUE_ID_CHARS = 32
_INJECTED = (
    *("<session_context>", "<hook_context>", "This is the Gemini CLI. We are setting up"),
    *("System: Please continue", "System: Potential loop"),
)
_ATTACHMENTS = "--- Content from referenced files ---"
_SNAPSHOT = "<state_snapshot>"
_ACKNOWLEDGEMENT = "Got it. Thanks for the "
_COMMAND = re.compile(r"/[\w:-]+(?=\s|$)")


class _State(Struct, omit_defaults=True):
    session: str = ""
    cwd: str = ""
    subagent: bool = False
    at: int = 0
    titles: int = 0
    prompted: bool = False
    places: dict[str, int] = {}
    """Each message's number, which a repeat keeps and a copy shares."""
    first_turns: list[str] = []
    """By number. Empty for a message that gave no turn or has been withdrawn."""
    said: dict[str, int] = {}
    """The number of the message that each hash of a text belongs to."""


def read_chat(source: str, cursor: Cursor, scope: Scope) -> Batch:
    growing = source.endswith(".jsonl")
    state = msgpack.decode(cursor.state, type=_State) if cursor.state else _State()
    chat = _Chat(source, state, scope)
    recorded = state.cwd or projects.recorded_folder(source)
    if recorded and scope.relative(recorded) is None:
        chat.batch.foreign = True
    elif growing:
        for _, entry in lines.records(source, cursor, records.entry, chat.batch.skipped):
            chat.take(entry, recorded)
            if chat.batch.foreign:
                cursor.offset = 0
                break
        cursor.state = msgpack.encode(state)
    elif data := Path(source).read_bytes():
        if document := lines.decode(data, records.entry):
            chat.take(document, recorded)
        else:
            chat.batch.skipped[lines.DAMAGED] += 1
    return chat.batch


class _Chat:
    def __init__(self, source: str, state: _State, scope: Scope) -> None:
        self.source, self.state, self.scope = source, state, scope
        self.batch = Batch()
        self.out = Writer(self.batch, scope, state.session, state.cwd)

    def take(self, entry: Entry, recorded: str | None) -> None:
        if not self.state.session and not self._open(entry, recorded):
            self.batch.foreign = True
        elif entry.update:
            self._update(entry.update, synced=True)
        elif entry.rewind_to:
            self._rewind(entry.rewind_to)
        elif entry.id:
            self._message(entry, entry.id)
        elif entry.session_id:
            self._update(entry, synced=False)
        else:
            self.batch.skipped["unknown record type"] += 1

    def _open(self, header: Entry, recorded: str | None) -> bool:
        state, out = self.state, self.out
        cwd = recorded or projects.hashed_folder(self.source, header.project_hash, self.scope.folders())
        if not cwd:
            return False
        parent, name = projects.parent_session(self.source), Path(self.source).stem
        out.key = state.session = name if parent else header.session_id or name
        out.cwd = state.cwd = cwd
        state.subagent = bool(parent) or header.kind == "subagent"
        state.at = instant(header.start_time, 0)
        out.place()
        if state.subagent:
            out.role(None, calls.DEFAULT_ROLE)
            out.fact("parent", parent)
        return True

    def _update(self, update: Entry, synced: bool) -> None:
        if update.summary:
            self.state.titles += 1
            # A resumed chat goes on in the growing file, whose title is therefore the later one.
            self.out.fact("title", update.summary, self.state.titles + self.source.endswith(".jsonl"))
        for raw in update.messages or []:
            message = lines.decode(raw, records.entry)
            if not message or not message.id:
                self.batch.skipped[lines.DAMAGED] += 1
            elif not (synced and self._is_known(message, message.id)):
                self._message(message, message.id)

    def _is_known(self, message: Entry, id_: str) -> bool:
        """The model's history repeats messages in a poorer form, after a compaction under new ids."""
        state = self.state
        if id_ not in state.places and (original := state.said.get(_content_hash(message))) is not None:
            state.places[id_] = original
        return id_ in state.places

    def _message(self, message: Entry, id_: str) -> None:
        state, out = self.state, self.out
        number = state.places.setdefault(id_, len(state.first_turns))
        if number == len(state.first_turns):
            state.first_turns.append("")
        state.said[_content_hash(message)] = number
        out.at = state.at = instant(message.timestamp, state.at)
        out.seq = number * _TURNS_IN_MESSAGE
        own = turn_id(id_ if len(id_) >= _UNIQUE_ID_CHARS else f"{state.session} {id_}")
        written = self.batch.sessions[state.session]
        before = len(written)
        if message.type == "user":
            self._asked(own, message)
        elif message.type == "gemini":
            self._replied(own, message)
        elif message.type not in ("info", "warning", "error"):
            self.batch.skip_unknown(message.type)
        elif texts(message.content) == ["Request cancelled."]:
            out.turn(own, "interrupt")
        if first := next((turn for turn in written[before:] if isinstance(turn, Turn)), None):
            state.first_turns[number] = first.id

    def _asked(self, id_: str, message: Entry) -> None:
        state = self.state
        text = _typed(message.display_content) or _typed(message.content)
        if _is_snapshot(text):
            snapshot = text.rpartition(_SNAPSHOT)[2].partition("</state_snapshot>")[0]
            self.out.say(id_, "summary", snapshot if _SNAPSHOT in text else "")
        elif text:
            if not state.prompted and (command := _COMMAND.match(text)):
                self.out.fact("command", command[0])
            state.prompted = True
            self.out.say(id_, "task" if state.subagent else "user", text)

    def _replied(self, id_: str, message: Entry) -> None:
        self.batch.quiet = False
        text = "".join(texts(message.content))
        # A reply is first written without its calls, and then again with them, which corrects the kind.
        kind: TurnKind = "report" if self.state.subagent and not message.tool_calls else "assistant"
        if not text.startswith(_ACKNOWLEDGEMENT):
            self.out.say(id_, kind, text)
        for number, call in enumerate(message.tool_calls or []):
            calls.take(call, turn_id(id_, call.id or str(number)), self.out)

    def _rewind(self, id_: str) -> None:
        state = self.state
        start = state.places.get(id_, len(state.first_turns))
        if first := next(filter(None, state.first_turns[start:]), None):
            self.out.at, self.out.seq = state.at, len(state.first_turns) * _TURNS_IN_MESSAGE - 1
            self.out.turn(turn_id(first, "rewind"), "rewind", ref=first)
            state.first_turns[start:] = [""] * (len(state.first_turns) - start)


def _typed(content: Raw) -> str:
    own = (text for text in texts(content) if not text.lstrip().startswith(_INJECTED))
    return "\n".join(own).partition(_ATTACHMENTS)[0].partition("<hook_context>")[0].strip()


def _is_snapshot(text: str) -> bool:
    return text.startswith((_SNAPSHOT, "<scratchpad>")) or text.endswith("</state_snapshot>")


def _content_hash(message: Entry) -> str:
    text = _typed(message.content) if message.type == "user" else "".join(texts(message.content)).strip()
    return turn_id(message.type, text or "".join(call.id for call in message.tool_calls or []))
