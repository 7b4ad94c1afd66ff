"""One file's records, each sent to the session or sub-agent that it belongs to."""

import os
import re
from pathlib import Path

from msgspec import msgpack

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope
from tesserae_core.transcripts.readers.claude import prompts
from tesserae_core.transcripts.readers.claude.calls import FORK, UNTYPED, Calls
from tesserae_core.transcripts.readers.claude.records import (
    ATTACHMENT,
    RECORD,
    SIDECAR,
    Block,
    Content,
    Message,
    Origin,
    Record,
    Sidecar,
    first_cwd,
    text_of,
)
from tesserae_core.transcripts.readers.claude.state import State
from tesserae_core.transcripts.readers.writer import Writer, instant, turn_id

_BOOKKEEPING = frozenset(
    """system summary queue-operation last-prompt file-history-snapshot file-history-delta mode
    permission-mode pr-link tag agent-name agent-color agent-setting bridge-session worktree-state
    attribution-snapshot content-replacement fork-context-ref task-summary
    speculation-accept""".split()  # noqa: SIM905
)
_HOUSEKEEPING_COMMANDS = (
    "/clear",
    "/compact",
    "/effort",
    "/ide",
    "/login",
    "/mcp",
    "/model",
    "/resume",
    "/status",
)
_CUSTOM_TITLE_RANK = 2**50


def read_file(source: str, cursor: Cursor, scope: Scope, sidecars: list[str]) -> Batch:
    if not cursor.state and not first_cwd(source):
        return _unplaced(source, scope)
    state = msgpack.decode(cursor.state, type=State) if cursor.state else State()
    found = (lines.decode(Path(path).read_bytes(), SIDECAR) for path in sidecars if os.path.isfile(path))
    file = _File(source, state, scope, next(found, None) or Sidecar())
    for offset, record in lines.records(source, cursor, RECORD, file.batch.skipped):
        file.take(offset, record)
        if file.batch.foreign:
            return file.batch
    file.describe()
    cursor.state = msgpack.encode(state)
    return file.batch


def _unplaced(source: str, scope: Scope) -> Batch:
    """A file that names no folder yet may be any project's, so not even its title is taken.

    In the folder that is named after this project, its strange records are counted all the same.
    """
    file = _File(source, State(), scope, Sidecar())
    if Path(source).parent.name in (re.sub(r"[^A-Za-z0-9]", "-", folder) for folder in scope.folders()):
        for offset, record in lines.records(source, Cursor(), RECORD, file.batch.skipped):
            file.take(offset, record)
    file.batch.sessions.clear()
    return file.batch


class _File:
    def __init__(self, source: str, state: State, scope: Scope, sidecar: Sidecar) -> None:
        self.state, self.scope, self.sidecar = state, scope, sidecar
        self.name = os.path.basename(source).removesuffix(".jsonl")
        self.agent = self.name.removeprefix("agent-") if self.name.startswith("agent-") else ""
        self.batch = Batch()
        self.calls = Calls(source, state)
        self.out = Writer(self.batch, scope, state.key or self.name, state.cwd)

    def take(self, offset: int, record: Record) -> None:
        state, out = self.state, self.out
        if record.cwd:
            state.outside = self.scope.relative(record.cwd) is None
            if not state.key:
                self._begin(record)
        if state.outside or state.ignored or record.type in _BOOKKEEPING:
            return
        out.at = state.at = instant(record.timestamp, state.at)
        out.seq = offset
        if record.type in ("custom-title", "ai-title"):
            if not self.agent:
                rank = offset + _CUSTOM_TITLE_RANK * bool(record.custom_title)
                out.fact("title", record.custom_title or record.ai_title, rank)
        elif record.type not in ("user", "assistant", "attachment", "progress"):
            self.batch.quiet = False
            self.batch.skip_unknown(record.type)
        elif not state.key:
            self.batch.quiet &= record.type != "user"
        elif record.type == "attachment":
            self._queued(record)
        elif record.type == "progress":
            self._mirrored(record)
        else:
            self._converse(self._inline(record) if record.is_sidechain and not self.agent else out, record)

    def describe(self) -> None:
        """Said after each reading, since a sub-agent's sidecar may come after its first lines."""
        state, out = self.state, self.out
        if not state.key or state.ignored:
            self.batch.quiet |= state.ignored
        elif not self.agent:
            out.place()
        elif state.key != state.native and state.prompted:
            out.place()
            out.fact("native", state.native, rank=2)
            out.fact("parent", state.native, rank=-1)
            out.fact("title", self.sidecar.description)
            out.role(self.sidecar.agent_type, UNTYPED, rank=2)

    def _begin(self, record: Record) -> None:
        state = self.state
        self.batch.foreign = state.outside
        state.native = state.key = (self.agent and record.session_id) or self.name
        if self.agent and self.sidecar.agent_type != FORK:
            state.key = f"{state.native}/{self.agent}"
        self.out.key, self.out.cwd = state.key, record.cwd
        state.cwd = record.cwd

    def _converse(self, out: Writer, record: Record) -> None:
        message = record.message
        if not isinstance(message, Message):
            self.batch.skipped[lines.DAMAGED] += 1
            return
        if self.agent and not self.state.prompted and self.state.key != self.state.native:
            self.state.ignored = record.type == "user" and text_of(message.content).strip() == "Warmup"
            # Some versions leave the prompt out, and then only a tool call tells work from a warm-up.
            works = record.type == "user" or any(block.type == "tool_use" for block in _blocks(message))
            self.state.prompted = works and not self.state.ignored
            if not self.state.prompted:
                return
        text, id_ = text_of(message.content), self._id(record)
        if record.type == "assistant":
            if not record.is_api_error_message and message.model != "<synthetic>":
                self.batch.quiet = False
                out.say(id_, "assistant", text)
        elif record.is_compact_summary:
            out.say(id_, "summary", prompts.summary(text))
        elif text:
            self._prompt(out, record, message.content, record.is_meta, record.origin)
        for block in _blocks(message):
            if block.type == "tool_use":
                self.calls.begin(out, block)
            elif block.type == "tool_result":
                self.calls.end(out, block, record.tool_use_result)

    def _prompt(
        self, out: Writer, record: Record, content: Content, meta: bool, origin: Origin | None
    ) -> None:
        state, text, id_ = self.state, text_of(content), self._id(record)
        for agent, report in prompts.notifications(text):
            self.calls.report(out, agent, report)
        if meta:
            return
        prompt = prompts.parse(text)
        if self.agent or out.key != state.key:
            if out.key != state.native and not prompt.interrupted:
                out.say(id_, "task", prompt.words)
            return
        if origin and origin.kind != "human":
            return
        if prompt.interrupted:
            out.turn(f"{id_}.i", "interrupt")
        out.say(f"{id_}.c", "command", prompt.shell_command)
        if not prompt.words:
            return
        if record.type == "user" and record.parent_uuid and not prompt.slash_command:
            earlier = state.prompts.get(place := turn_id(record.parent_uuid), id_)
            state.prompts[place] = id_
            if earlier != id_:
                out.turn(f"{id_}.w", "rewind", ref=earlier)
        out.say(id_, "user", prompt.words)
        if not state.prompted and prompt.slash_command not in _HOUSEKEEPING_COMMANDS:
            state.prompted = True
            out.fact("command", prompt.slash_command)

    def _queued(self, record: Record) -> None:
        """What arrived in mid-turn: the user's words, or a sub-agent's report."""
        queued = lines.decode(record.attachment, ATTACHMENT)
        if queued and queued.type == "queued_command":
            self._prompt(
                self.out,
                record,
                queued.prompt,
                queued.is_meta or queued.command_mode != "prompt",
                queued.origin,
            )

    def _mirrored(self, record: Record) -> None:
        """A sub-agent's own record, repeated in its parent's file."""
        mirror = record.data
        if mirror and mirror.type == "agent_progress" and (inner := lines.decode(mirror.message, RECORD)):
            child = self.calls.child(self.out, turn_id(record.call), mirror.agent_id)
            child.at = instant(inner.timestamp, child.at)
            prompt = text_of(inner.message.content) if isinstance(inner.message, Message) else ""
            if inner.type == "assistant" or (inner.type == "user" and not prompt):
                self._converse(child, inner)
            elif inner.type == "user" and child.key != self.out.key:
                self.calls.mirror_task(child, turn_id(record.call), mirror.prompt)

    def _inline(self, record: Record) -> Writer:
        """Old versions put a sub-agent in its parent's file, tied to the call by its prompt alone.

        A record that is linked to no other, and is no prompt, goes on from the one before it.
        """
        state = self.state
        call = state.chains.get(record.parent_uuid or "") or state.chains.get(record.agent_id)
        if not call and record.type == "user" and isinstance(record.message, Message) and not record.is_meta:
            prompt = text_of(record.message.content)
            call = self.calls.asked(prompt) or (self._id(record) if prompts.parse(prompt).words else "")
        state.chain = call or (not record.agent_id and state.chain) or self._id(record)
        state.chains.update((link, state.chain) for link in (record.uuid, record.agent_id) if link)
        return self.calls.child(self.out, state.chain, record.agent_id)

    def _id(self, record: Record) -> str:
        return turn_id(record.uuid) if record.uuid else turn_id(self.name, str(self.out.seq))


def _blocks(message: Message) -> list[Block]:
    return message.content if isinstance(message.content, list) else []
