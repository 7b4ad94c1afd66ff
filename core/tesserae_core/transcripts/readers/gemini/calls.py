"""Tool calls, each recorded together with its result."""

import re

from msgspec import Struct
from msgspec.json import Decoder

from tesserae_core.transcripts.readers.gemini.records import ToolCall, arguments, output
from tesserae_core.transcripts.readers.lines import decode
from tesserae_core.transcripts.readers.writer import Writer, instant, turn_id

DEFAULT_ROLE = "generalist"

_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,9})$", re.MULTILINE)
_FRAME = re.compile(
    r"^(?:(?:Command|Directory|Signal|Background PIDs|Process Group PGID): .*|\w+: \((?:none|empty)\)$"
    r"|(?:Output|Stdout|Stderr): )",
    re.MULTILINE,
)
_UNFINISHED = ("Command moved to background", "Command is running in background", "Command was cancelled")


class _Answers(Struct):
    answers: dict[str, str] = {}


_answers = Decoder(_Answers)


def take(call: ToolCall, id_: str, out: Writer) -> None:
    done = call.status == "success"
    if call.name == "run_shell_command":
        given = arguments(call)
        if not given.command.strip() or out.locate(given.dir_path or given.directory) is None:
            return
        out.say(id_, "command", given.command)
        if done or call.status == "error":
            _command_ended(id_, output(call), not done, out)
    elif call.name in ("replace", "write_file") and done:
        out.edited(id_, [arguments(call).file_path])
    elif call.name == "ask_user" and done:
        answers = (decode(output(call).encode(), _answers) or _Answers()).answers
        asked = enumerate(arguments(call).questions)
        out.answered(id_, [(each.question, answers.get(str(number), "")) for number, each in asked])
    elif call.name == "complete_task" and isinstance(result := arguments(call).result, str):
        out.say(id_, "report", result)
    elif (call.agent_id or call.name in ("invoke_agent", "delegate_to_agent")) and done:
        _promote(call, id_, out)
    if call.status == "cancelled" and any(word in output(call) for word in ("User denied", "did not allow")):
        out.refused(id_)


def _command_ended(id_: str, printed: str, failed: bool, out: Writer) -> None:
    """The status is `success` whenever the shell ran, and a zero exit code may go unmentioned."""
    if not printed.startswith(_UNFINISHED):
        codes = _EXIT_CODE.findall(printed)
        failed = failed or (bool(codes) and codes[-1] != "0")
        out.ended(id_, failed, _FRAME.sub("", printed) if failed else "")


def _promote(call: ToolCall, id_: str, out: Writer) -> None:
    given = arguments(call)
    role = given.agent_name or (None if call.name == "invoke_agent" else call.name)
    child = out.child(call.agent_id or id_, role, DEFAULT_ROLE)
    child.say(turn_id(id_, "task"), "task", given.prompt)
    # The message is dated before the run and the call after it.
    child.at = instant(call.timestamp, child.at)
    child.say(turn_id(id_, "report"), "report", output(call).split("\nResult:\n", 1)[-1])
