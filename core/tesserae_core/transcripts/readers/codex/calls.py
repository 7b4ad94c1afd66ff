"""Tool calls joined to their results: commands, patches, questions and sub-agents."""

import re
import shlex

from msgspec import Struct
from msgspec.json import Decoder

from tesserae_core.transcripts.readers.codex import agents
from tesserae_core.transcripts.readers.codex.rollout import Line, Payload, line_at, text_of
from tesserae_core.transcripts.readers.codex.state import State
from tesserae_core.transcripts.readers.lines import decode
from tesserae_core.transcripts.readers.writer import Writer, instant, patched_files, turn_id

_SHELLS = ("exec_command", "shell_command", "shell", "container.exec", "local_shell", "exec")
_WAITS = ("wait_agent", "wait", "close_agent")
_FOLLOWED = {*_SHELLS, *_WAITS, "write_stdin", "apply_patch", "spawn_agent", "request_user_input"}
_CHUNKS_KEPT = 4

_ENDING = re.compile(
    r"^(?:(?:Process exited with code|Exit code:) (-?\d{1,9})|Process running with session ID (\d+))",
    re.MULTILINE,
)
_SCRIPT_COMMAND = re.compile(r"\bcmd\"?: ?(\"(?:[^\"\\\n]|\\.)*+\")")
_SCRIPT_CODE = re.compile(r"\"exit_code\": ?(-?\d{1,9})|Process exited with code (-?\d{1,9})")


class _Question(Struct):
    id: str = ""
    question: str = ""


class _Arguments(Struct):
    cmd: str | list[str] | None = None
    command: str | list[str] | None = None
    workdir: str | None = None
    session_id: int | str | None = None
    input: str | None = None
    agent_type: str | None = None
    message: str | None = None
    target: str | None = None
    id: str | None = None
    questions: list[_Question] = []


class _Metadata(Struct):
    exit_code: int


class _Wrapped(Struct):
    output: str
    metadata: _Metadata


class _Answer(Struct):
    answers: list[str] = []


class _Answers(Struct):
    answers: dict[str, _Answer] = {}


_arguments = Decoder(_Arguments)
_wrapped = Decoder(_Wrapped)
_answers = Decoder(_Answers)
_words = Decoder[str | list[str] | None](str | list[str] | None)


class Calls:
    def __init__(self, source: str, state: State, out: Writer) -> None:
        self.source, self.state, self.out = source, state, out
        self.held: dict[int, Line] = {}

    def made(self, offset: int, line: Line) -> None:
        call = line.payload
        name = _name(call)
        # A paginated thread lists each command that a script runs as an item of its own.
        if not call.call_id or name not in _FOLLOWED or (name == "exec" and self.state.paginated):
            return
        if name in _SHELLS:
            arguments = _arguments_of(call)
            command = _command(arguments.cmd or arguments.command)
            if not command or self.out.locate(arguments.workdir) is None:
                return
            if not _is_patch(command):
                self.out.say(self._id(call.call_id), "command", command)
        self.state.calls[call.call_id] = offset
        self.held[offset] = line

    def returned(self, offset: int, line: Line) -> None:
        call_id = line.payload.call_id or ""
        if (made_at := self.state.calls.pop(call_id, None)) is None:
            return
        call = self._line(made_at).payload
        name, arguments, output = _name(call), _arguments_of(call), text_of(line.payload.output)
        if name == "spawn_agent":
            if thread := agents.spawned(output):
                self.state.spawns[thread] = made_at
                return
        elif name in _WAITS:
            self.promote(agents.reports(output, arguments.target or arguments.id))
        elif name == "request_user_input":
            given = (decode(output.encode(), _answers) or _Answers()).answers
            pairs = [
                (q.question, ", ".join(given[q.id].answers)) for q in arguments.questions if q.id in given
            ]
            self.out.answered(self._id(call_id), pairs)
        elif name == "write_stdin":
            if started := self.state.processes.get(str(arguments.session_id)):
                self._progress(started, offset, line, output)
        elif name == "apply_patch":
            self._patched(call_id, arguments.input or text_of(call.input), output)
        elif _is_patch(command := _command(arguments.cmd or arguments.command)):
            self._patched(call_id, command, output)
        elif name == "exec":
            self._script_ended(call_id, output)
        else:
            self._progress(call_id, offset, line, output)
        self.held.pop(made_at, None)

    def executed(self, event: Payload) -> None:
        """The harness's own note that a command ended, which holds all its output."""
        call_id = event.call_id or event.id or ""
        command = _command(decode(event.command, _words))
        if not command or _is_patch(command):
            return
        known = self.state.calls.pop(call_id, None) is not None or call_id in self.state.printed
        if not known:
            if self.out.locate(_folder(event.cwd)) is None:
                return
            self.out.say(self._id(call_id), "command", command)
        if text_of(event.status) == "declined":
            self.out.refused(self._id(call_id))
        elif event.exit_code is not None:
            self._ended(call_id, event.exit_code, text_of(event.aggregated_output) if event.exit_code else "")

    def changed(self, event: Payload) -> None:
        call_id = event.call_id or event.id or ""
        if isinstance(event.changes, dict) and (event.success or text_of(event.status) == "completed"):
            self.state.calls.pop(call_id, None)
            self.out.edited(self._id(call_id), list(event.changes))

    def promote(self, reports: dict[str, str]) -> None:
        """File each report under the sub-agent's thread, whose own rollout may be gone."""
        for thread, text in reports.items():
            id_ = turn_id(thread, "promoted", text)
            if id_ in self.state.reports or not text.strip():
                continue
            self.state.reports.add(id_)
            made_at = self.state.spawns.pop(thread, None)
            spawn = Line("") if made_at is None else self._line(made_at)
            arguments = _arguments_of(spawn.payload)
            child = self.out.child(thread, arguments.agent_type, agents.DEFAULT_ROLE)
            child.say(id_, "report", agents.readable(text))
            child.at, child.seq = instant(spawn.timestamp, child.at), made_at or 0
            child.say(turn_id(thread, "task"), "task", agents.readable(arguments.message or ""))

    def _progress(self, call_id: str, offset: int, line: Line, output: str) -> None:
        code, process, printed = _outcome(output)
        if process:
            self.state.processes[process] = call_id
            chunks = self.state.printed.setdefault(call_id, [])
            if printed.strip():
                chunks[:] = [*chunks, offset][-_CHUNKS_KEPT:]
                self.held[offset] = line
        elif code is not None:
            earlier = [self._line(at).payload.output for at in self.state.printed.get(call_id, []) if code]
            self._ended(call_id, code, "".join([*(_outcome(text_of(raw))[2] for raw in earlier), printed]))
        elif "rejected by user" in output:
            self.out.refused(self._id(call_id))
        elif output.startswith(("exec_command failed", "failed in sandbox", "execution error")):
            self._ended(call_id, 1, output)

    def _ended(self, call_id: str, code: int, output: str) -> None:
        if self.state.printed.pop(call_id, None) is not None:
            self.state.processes = {
                key: call for key, call in self.state.processes.items() if call != call_id
            }
        self.out.ended(self._id(call_id), code != 0, output)

    def _script_ended(self, call_id: str, output: str) -> None:
        """A script can complete though its commands failed, so success needs an exit code."""
        codes = [int(first or second) for first, second in _SCRIPT_CODE.findall(output)]
        if codes or output.startswith("Script failed"):
            self.out.ended(self._id(call_id), any(codes) or output.startswith("Script failed"), output)

    def _patched(self, call_id: str, patch: str, output: str) -> None:
        if _outcome(output)[0] == 0 or output.startswith("Success"):
            self.out.edited(self._id(call_id), patched_files(patch))
        elif "rejected by user" in output:
            self.out.refused(self._id(call_id))

    def _line(self, offset: int) -> Line:
        return self.held.pop(offset, None) or line_at(self.source, offset)

    def _id(self, call_id: str) -> str:
        return turn_id(self.state.lineage, call_id)


def _name(call: Payload) -> str:
    return "local_shell" if call.type == "local_shell_call" else call.name or ""


def _arguments_of(call: Payload) -> _Arguments:
    if call.name == "exec":
        commands = (decode(found.encode(), _words) for found in _SCRIPT_COMMAND.findall(text_of(call.input)))
        return _Arguments("\n".join(map(_command, commands)))
    encoded = call.action if call.type == "local_shell_call" else text_of(call.arguments).encode() or b"{}"
    return decode(encoded, _arguments) or _Arguments()


def _command(words: str | list[str] | None) -> str:
    if not isinstance(words, list):
        return words or ""
    return (
        words[2] if len(words) == 3 and words[1].lower() in ("-lc", "-c", "-command") else shlex.join(words)
    )


def _is_patch(command: str) -> bool:
    return command.startswith("apply_patch")


def _folder(cwd: str | None) -> str | None:
    if cwd and cwd.startswith("file://"):
        from urllib.parse import unquote

        return unquote(cwd.removeprefix("file://"))
    return cwd


def _outcome(output: str) -> tuple[int | None, str | None, str]:
    """The exit code or else the running process's id, and what was printed."""
    if output.startswith("{") and (wrapped := decode(output.encode(), _wrapped)):
        return wrapped.metadata.exit_code, None, wrapped.output
    header, mark, printed = output.partition("\nOutput:")
    if ending := _ENDING.search(header):
        printed = printed.removeprefix("\n") if mark else header[ending.end() :]
        return int(ending[1]) if ending[1] else None, ending[2], printed
    return None, None, output
