"""Tool calls and their results: commands, edits, plans, questions and sub-agents."""

import os
import re

from msgspec import Raw

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.claude import prompts
from tesserae_core.transcripts.readers.claude.children import Children
from tesserae_core.transcripts.readers.claude.records import (
    ARGUMENTS,
    CONTENT,
    OUTCOME,
    Arguments,
    Block,
    Outcome,
    Task,
    text_of,
)
from tesserae_core.transcripts.readers.claude.state import Call, State
from tesserae_core.transcripts.readers.writer import Writer, turn_id

UNTYPED = "general-purpose"
FORK = "fork"

_SHELLS = ("Bash", "PowerShell")
_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_SPAWNS = ("Task", "Agent")
_FOLLOWED = frozenset([*_SHELLS, *_EDITS, *_SPAWNS, "ExitPlanMode", "AskUserQuestion", "TaskOutput"])
_REFUSED = "The user doesn't want to"
_REASONS = ("the user said:", "reason for the rejection:")
_NEVER_RAN = (
    *("[Request interrupted", "<tool_use_error>", "Claude requested permissions", "Permission to use "),
    *("This command requires approval", "This Bash command contains multiple operations"),
)
_RECEIPT = "Async agent launched"
_AGENT_LINE = re.compile(r"\nagentId: ([\w-]+)")
_CALL_LOG = "\n[Tool: "
_RESULT_MARK = "--- RESULT ---"


class Calls:
    def __init__(self, source: str, state: State) -> None:
        self.state, self.children = state, Children(source)

    def begin(self, out: Writer, block: Block) -> None:
        if block.name not in _FOLLOWED:
            return
        given, id_ = lines.decode(block.input, ARGUMENTS) or Arguments(), turn_id(block.id)
        call = self.state.calls[id_] = Call(block.name, out.at)
        if block.name in _SHELLS:
            out.say(id_, "command", given.command)
        elif block.name in _EDITS:
            call.detail = self._in_checkout(out, given.file_path or given.notebook_path)
        elif block.name in _SPAWNS:
            call.detail, call.prompt_hash = given.subagent_type or "", turn_id(given.prompt.strip())
        elif block.name == "TaskOutput":
            call.detail = str(given.task_id)
        elif block.name == "ExitPlanMode":
            out.say(id_, "plan", given.plan)
            call.detail = "shown" if given.plan else ""

    def end(self, out: Writer, block: Block, details: Raw) -> None:
        id_ = turn_id(block.tool_use_id)
        call = self.state.calls.pop(id_, None)
        if block.is_error:
            output = _output(block)
            if output.startswith(_REFUSED):
                reason = next((output.partition(lead)[2] for lead in _REASONS if lead in output), "")
                out.refused(id_, prompts.parse(reason).words)
            elif call and call.tool in (*_SHELLS, "ExitPlanMode") and not output.startswith(_NEVER_RAN):
                out.ended(id_, True, output)
        elif call and call.tool in _EDITS:
            out.say(id_, "edit", call.detail)
        elif call:
            self._succeeded(out, id_, call, block, lines.decode(details, OUTCOME) or Outcome())

    def report(self, out: Writer, agent: str, text: str) -> None:
        """A background sub-agent reports in. Shell jobs use the same channels, and are not in the list."""
        if key := self.state.background.get(agent):
            _hand_back(out.beside(key), agent, text)

    def child(self, out: Writer, id_: str, agent: str = "") -> Writer:
        """The sub-agent that a call started.

        Agent ids are short, so they are unique only within a session.
        """
        if key := self.state.background.get(agent):
            return out.beside(key)
        if call := self.state.calls.get(id_):
            call.run = call.run or agent or id_
            return self._spawn(out, agent or call.run, call.detail)
        return self._spawn(out, agent or id_, "")

    def mirror_task(self, child: Writer, id_: str, prompt: str) -> None:
        if call := self.state.calls.get(id_):
            _set_task(child, id_, call, prompt)

    def asked(self, prompt: str) -> str:
        """The waiting call that gave this prompt, which it then gives to no other chain."""
        wanted = turn_id(prompt.strip())
        for id_, call in self.state.calls.items():
            if call.prompt_hash == wanted:
                call.prompt_hash = ""
                return id_
        return ""

    def _succeeded(self, out: Writer, id_: str, call: Call, block: Block, outcome: Outcome) -> None:
        if call.tool in _SPAWNS:
            self._returned(out, id_, call, block, outcome)
        elif call.tool == "AskUserQuestion":
            out.answered(id_, [(question, str(answer)) for question, answer in outcome.answers.items()])
        elif call.tool == "TaskOutput":
            task = outcome.task or Task()
            if task.status in ("", "completed"):
                text = (task.status and (task.result or task.output)) or prompts.task_output(_output(block))
                self.report(out, task.task_id or call.detail, _last_words(text))
        elif not outcome.interrupted and not outcome.background_task_id:
            if call.tool == "ExitPlanMode" and not call.detail:
                out.say(id_, "plan", outcome.plan or "")
            out.ended(id_, False)

    def _returned(self, out: Writer, id_: str, call: Call, block: Block, outcome: Outcome) -> None:
        state, output = self.state, "\n" + _output(block)
        agent = outcome.agent_id or "".join(_AGENT_LINE.findall(output)[-1:])
        run = call.run or agent or self.children.started_by(call, state.native, out.at, state.agents) or id_
        state.agents.add(run)
        child = self._spawn(out, run, outcome.agent_type or call.detail)
        if child.key != out.key:
            child.fact("subagent", outcome.agent_type, rank=1)
            child.fact("title", outcome.description, rank=0)
            _set_task(child, id_, call, outcome.prompt)
        if outcome.status == "completed" or not (outcome.status or output.startswith(_RECEIPT, 1)):
            _hand_back(child, id_, text_of(outcome.content) or output.partition("\nagentId: ")[0])
        else:
            state.background[agent or run] = child.key

    def _spawn(self, out: Writer, name: str, role: str) -> Writer:
        if role == FORK:
            return out.beside(out.key)
        child = out.child(f"{self.state.native}/{name}", role, UNTYPED)
        child.fact("native", self.state.native, rank=2)
        return child

    def _in_checkout(self, out: Writer, path: str) -> str:
        """A session that began in a worktree has that as its checkout, even once the worktree is gone."""
        top = self.state.cwd + os.sep
        if f"worktrees{os.sep}" in top and path.startswith(top) and out.locate(path):
            return path.removeprefix(top)
        return (path and out.locate(path)) or ""


def _output(block: Block) -> str:
    return text_of(lines.decode(block.content, CONTENT))


def _last_words(output: str) -> str:
    """Some versions put a log of the sub-agent's calls, one to a line, before its report."""
    _, logged, rest = f"\n{output.rpartition(_RESULT_MARK)[2]}".rpartition(_CALL_LOG)
    return rest.partition("\n")[2] if logged else rest


def _set_task(child: Writer, id_: str, call: Call, prompt: str) -> None:
    """It takes the call's id and instant, so that a copy of the call is a copy of the run."""
    then = child.beside(child.key)
    then.at = call.at
    then.say(f"{id_}.t", "task", prompt)


def _hand_back(child: Writer, run: str, text: str) -> None:
    child.say(turn_id(run, text.strip()), "report", text)
