"""One thread's conversation: its own turns once each, without what it replays or has withdrawn."""

from collections.abc import Iterable

from msgspec import msgpack

from tesserae_core.transcripts.model import Turn, TurnKind
from tesserae_core.transcripts.readers.base import Batch, Cursor, Scope
from tesserae_core.transcripts.readers.codex import agents, messages, rollout
from tesserae_core.transcripts.readers.codex.calls import Calls
from tesserae_core.transcripts.readers.codex.rollout import HistoryBase, Line, Payload, blocks, text_of
from tesserae_core.transcripts.readers.codex.state import State
from tesserae_core.transcripts.readers.writer import Writer, instant, turn_id

_BOOKKEEPING = frozenset(
    [
        *("token_count", "reasoning", "agent_reasoning", "agent_reasoning_raw_content", "ghost_snapshot"),
        *("context_compacted", "compaction", "compaction_summary", "context_compaction", "world_state"),
        *("web_search_call", "web_search_end", "image_generation_call", "image_generation_end"),
        *("tool_search_call", "tool_search_output", "mcp_tool_call_end", "view_image_tool_call"),
        *("entered_review_mode", "exited_review_mode", "thread_goal_updated", "thread_settings_applied"),
        *("collab_agent_spawn_end", "collab_agent_interaction_end", "collab_waiting_end", "collab_close_end"),
        *("collab_resume_end", "sub_agent_activity", "inter_agent_communication", "token_usage_record"),
        *("inter_agent_communication_metadata", "guardian_assessment", "undo_completed", "error", "warning"),
        *("dynamic_tool_call_request", "dynamic_tool_call_response", "item_started"),
        *("Reasoning", "WebSearch", "McpToolCall", "DynamicToolCall", "CollabAgentToolCall", "HookPrompt"),
        *("SubAgentActivity", "ContextCompaction", "ImageView", "ImageGeneration", "Extension", "Sleep"),
        *("EnteredReviewMode", "ExitedReviewMode"),
    ]
)


def read_thread(source: str, cursor: Cursor, scope: Scope, index: str, others: Iterable[str]) -> Batch:
    """`others` are the account's rollouts, which are listed only if this one continues a reverted thread."""
    state = msgpack.decode(cursor.state, type=State) if cursor.state else State()
    thread = _Thread(source, state, scope, others)
    thread.read(cursor)
    if state.thread:
        thread.out.fact("title", *rollout.title(index, state.thread))
        cursor.state = msgpack.encode(state)
    return thread.batch


class _Thread:
    def __init__(self, source: str, state: State, scope: Scope, others: Iterable[str] = ()) -> None:
        self.source, self.state, self.scope, self.others = source, state, scope, others
        self.batch = Batch()
        self.out = Writer(self.batch, scope, state.thread, state.cwd)
        self.calls = Calls(source, state, self.out)
        self.asked: Line | None = None

    def read(self, cursor: Cursor) -> None:
        state, out = self.state, self.out
        for offset, line in rollout.read_lines(self.source, cursor, self.batch.skipped):
            payload = messages.payload_of(line)
            kind = payload.type if line.type in ("event_msg", "response_item") else line.type
            if kind in _BOOKKEEPING:
                continue
            out.at = state.at = instant(line.timestamp, state.at)
            out.seq = offset
            if not state.thread:
                # Should the first line be damaged, the file's name and the first turn say enough.
                if payload.cwd and kind in ("session_meta", "turn_context"):
                    self._open(payload)
                elif kind != "task_started":
                    self.batch.skipped["record with no working directory"] += 1
                if self.batch.foreign:
                    cursor.offset = 0
                    return
            if kind == "session_meta":
                state.lineage = payload.forked_from_id or payload.id or state.lineage
            elif kind in ("task_started", "turn_started", "turn_context"):
                self._begin_turn(payload)
            elif state.thread and not state.outside and not self._is_replay(line):
                self._take(kind, payload, offset, line)

    def _open(self, meta: Payload) -> None:
        state, out = self.state, self.out
        origin = agents.origin(meta)
        if origin.housekeeping or self.scope.relative(meta.cwd or "") is None:
            self.batch.foreign = True
            return
        named, rollout_id = rollout.ids_in_name(self.source)
        out.key = state.thread = state.lineage = meta.id or named
        out.cwd = state.cwd = meta.cwd or ""
        state.subagent, state.paginated = origin.subagent, meta.history_mode == "paginated"
        state.own_from = meta.subagent_history_start_ordinal
        out.place()
        if origin.subagent:
            out.role(origin.role, agents.DEFAULT_ROLE)
            out.fact("parent", origin.parent)
        if rollout_id != named and meta.history_base and (first := self._first_reverted(meta.history_base)):
            out.turn(turn_id(rollout_id, "revert"), "rewind", ref=first)

    def _first_reverted(self, base: HistoryBase) -> str | None:
        """A revert leaves the old file whole, and starts one that names the part of it to keep."""
        thread, own = rollout.ids_in_name(self.source)
        named = ((rollout.ids_in_name(other), other) for other in self.others)
        earlier = sorted(
            (id_, other) for (of, id_), other in named if of == thread and base.thread_id <= id_ < own
        )
        for id_, other in earlier:
            old = _Thread(other, State(), self.scope)
            old.read(Cursor())
            kept = base.end_byte_offset if id_ == base.thread_id else 0
            records = old.batch.sessions[old.state.thread]
            turns = {turn.id: turn.seq for turn in records if isinstance(turn, Turn) and turn.seq >= kept}
            if turns:
                return min(turns, key=turns.__getitem__)
        return None

    def _begin_turn(self, payload: Payload) -> None:
        state = self.state
        if payload.turn_id:
            if state.replies and payload.turn_id != state.turn:
                state.unpaired, state.replies = None, {}
            state.turn = payload.turn_id
            state.replaying = state.lineage != state.thread and _is_older(state.turn, state.thread)
        if payload.cwd and payload.cwd != state.cwd:
            self.out.cwd = state.cwd = payload.cwd
            state.outside = self.scope.relative(payload.cwd) is None

    def _is_replay(self, line: Line) -> bool:
        if self.state.own_from is not None and line.ordinal is not None:
            return line.ordinal < self.state.own_from
        return self.state.replaying

    def _take(self, kind: str, payload: Payload, offset: int, line: Line) -> None:
        match kind:
            case "function_call" | "custom_tool_call" | "local_shell_call":
                self.calls.made(offset, line)
            case "function_call_output" | "custom_tool_call_output":
                self.calls.returned(offset, line)
            case "exec_command_end" | "CommandExecution":
                self.calls.executed(payload)
            case "patch_apply_end" | "FileChange":
                self.calls.changed(payload)
            case "user_message" | "UserMessage":
                self._asked(offset, line)
            case "agent_message" | "AgentMessage" if line.type == "event_msg":
                self._replied(text_of(payload.message) or text_of(payload.content), payload.phase)
            case "agent_message":
                pass  # The model's copy of a message between agents, which is encrypted.
            case "message":
                self._model_copy(offset, line)
            case "task_complete" | "turn_complete":
                if last := text_of(payload.last_agent_message):
                    self._replied(last, "final_answer")
            case "Plan":
                self._say("plan", "plan", text_of(payload.text))
            case "compacted":
                self._say("summary", "summary", text_of(payload.message))
            case "turn_aborted":
                if payload.reason in (None, "interrupted"):
                    self.out.turn(self._id("interrupt", ""), "interrupt")
            case "thread_rolled_back":
                self._roll_back(payload.num_turns)
            case "thread_name_updated":
                self.out.fact("title", payload.thread_name, self.out.at)
            case _:
                self.batch.skip_unknown(kind)

    def _model_copy(self, offset: int, line: Line) -> None:
        message = line.payload
        if message.role == "user":
            for text in map(str.strip, blocks(message.content)):
                if text.startswith(agents.NOTIFICATION):
                    self.calls.promote(agents.reports(text))
            self._asked(offset, line)
        elif message.role == "assistant":
            texts = blocks(message.content)
            # A reply in several blocks may have had an event for each, or one for all.
            if self._id("assistant", messages.shown("".join(texts))) not in self.state.replies:
                new = (one for one in texts if self._id("assistant", one.strip()) not in self.state.replies)
                self._replied("\n".join(new), message.phase)

    def _asked(self, offset: int, line: Line) -> None:
        state, text = self.state, messages.prompt(line)
        if text is None:
            return
        if self._is_second_form(line, text):
            state.unpaired = None
            if line.type != "event_msg" or state.replies:
                return
        else:
            state.prompt_count += 1
            state.prompts.append(self._id("user", text) if text else "")
            state.unpaired, state.replies, self.asked = offset, {}, line
        if state.prompts[-1]:
            self.out.say(state.prompts[-1], "task" if state.subagent else "user", text)

    def _is_second_form(self, line: Line, text: str) -> bool:
        """Whether this is the latest prompt again. The model's copy may have more round the same words."""
        if self.state.unpaired is None:
            return False
        first = self.asked or rollout.line_at(self.source, self.state.unpaired)
        one, other = ("".join(words.split()) for words in (text, messages.prompt(first) or ""))
        clean, copy = (one, other) if line.type == "event_msg" else (other, one)
        return first.type != line.type and (clean == copy if self.state.replies else clean in copy)

    def _replied(self, text: str, phase: str | None) -> None:
        self.batch.quiet = False
        state, text = self.state, messages.shown(text)
        kind: TurnKind = "report" if state.subagent and phase == "final_answer" else "assistant"
        if text and state.replies.get(id_ := self._id("assistant", text)) not in (kind, "report"):
            state.replies[id_] = kind
            self._say("assistant", kind, text)

    def _say(self, role: str, kind: TurnKind, text: str) -> None:
        text = text.strip()
        self.out.say(self._id(role, text), kind, agents.readable(text) if kind == "report" else text)

    def _roll_back(self, count: int) -> None:
        prompts = self.state.prompts
        if count > 0:
            if first := next(filter(None, prompts[-count:]), None):
                self.out.turn(turn_id(first, "rewind"), "rewind", ref=first)
            del prompts[-count:]
            self.state.unpaired = None

    def _id(self, role: str, text: str) -> str:
        """From what was said and in which turn, so each form of one message has the same id."""
        return turn_id(self.state.lineage, self.state.turn or str(self.state.prompt_count), role, text)


def _is_older(turn: str, thread: str) -> bool:
    """A version 7 UUID begins with the millisecond in which it was made."""
    return turn[13:15] == thread[13:15] == "-7" and turn[:13] < thread[:13]
