"""Tool parts, each of which holds a call and, once it has ended, its result."""

from msgspec.json import Decoder

from tesserae_core.transcripts.readers.lines import decode
from tesserae_core.transcripts.readers.opencode.records import Input, Metadata, Part, Problem, ToolState
from tesserae_core.transcripts.readers.writer import Writer, patched_files, turn_id

DEFAULT_ROLE = "general"

_SHELLS = ("bash", "shell")
_EDITS = ("edit", "write", "multiedit", "apply_patch", "patch")
_AGENTS = ("task", "subagent")
_REFUSED = "The user rejected permission"
_FEEDBACK = "following feedback:"

_input = Decoder(Input)
_metadata = Decoder(Metadata)
_output = Decoder[str | list[Part] | None](str | list[Part] | None)


def take(name: str, state: ToolState, id_: str, out: Writer) -> None:
    done = state.status == "completed"
    error = state.error.message if isinstance(state.error, Problem) else state.error or ""
    if name in (*_SHELLS, *_EDITS, *_AGENTS, "question") and (done or error):
        given = decode(state.input, _input) or Input()
        metadata = decode(state.metadata, _metadata) or Metadata()
        if name in _SHELLS:
            if not given.command.strip() or out.locate(given.workdir) is None:
                return
            out.say(id_, "command", given.command)
            if metadata.exit is not None:
                out.ended(id_, metadata.exit != 0, _printed(state) if metadata.exit else "")
            elif error and not error.startswith((_REFUSED, "Tool execution aborted")):
                out.ended(id_, True, error)
        elif done and name in _EDITS:
            out.edited(id_, [given.file_path or given.path, *patched_files(given.patch)])
        elif done and name in _AGENTS:
            _promote(given, metadata, _printed(state), id_, out)
        elif done:
            pairs = zip(given.questions, metadata.answers, strict=False)
            out.answered(id_, [(asked.question, ", ".join(answers)) for asked, answers in pairs])
    if _REFUSED in error:
        out.refused(id_, error.partition(_FEEDBACK)[2])


def _printed(state: ToolState) -> str:
    value = decode(state.output, _output) or decode(state.content, _output) or ""
    return value if isinstance(value, str) else "\n".join(block.text for block in value)


def _promote(given: Input, metadata: Metadata, printed: str, id_: str, out: Writer) -> None:
    """File the report under the sub-agent's session, whose own rows may have been deleted."""
    if metadata.background or metadata.status == "running":
        return
    key = metadata.session_id or metadata.session_id_2 or id_
    child = out.child(key, given.subagent_type or given.agent, DEFAULT_ROLE)
    child.fact("title", given.description, rank=0)
    child.say(turn_id(id_, "task"), "task", given.prompt)
    report = (
        printed.split("<task_result>", 1)[-1].partition("</task_result>")[0].partition("<task_metadata>")[0]
    )
    if report.startswith("<subagent "):
        report = report.partition(">")[2].rpartition("</subagent>")[0]
    child.say(turn_id(id_, "report"), "report", report)
