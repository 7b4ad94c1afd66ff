"""The user's own `claude -p` and `codex exec` as models: no tools, no hooks, and no transcript left."""

import json
import os
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from tesserae_core.providers import tuning
from tesserae_core.providers.llm import CallError, Reply, Schema
from tesserae_core.providers.servers import Usage, counted
from tesserae_core.providers.web import one_line
from tesserae_core.store import atomic, user

if TYPE_CHECKING:
    from tesserae_core.providers.children import Ended

_WITHHELD = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY", "TESSERAE_LLM_API_KEY", "CLAUDECODE")
"""An inherited key would be billed in place of the subscription. The last marks a nested session."""

_FATAL = ("/login", "log in", "logged in", "unauthorized", "api key", "usage limit", "hit your limit")
_TOO_OLD = ("unknown option", "unexpected argument")
_PASSING = ("rate limit", "rate_limit", "too many requests", "overloaded", "api error: 5", "disconnected")


class _Command:
    provider: str

    def __init__(self, model: str | None, seconds: float) -> None:
        self.name = model or "default"
        self._model = ["--model", model] if model else []
        self._seconds = seconds

    def _run(self, arguments: list[str], text: str, stop: Event) -> "Ended":
        import shutil

        from tesserae_core.providers import children

        program = shutil.which(self.provider)
        if program is None:
            raise CallError(
                f"`{self.provider}` is not on the PATH. Install it, or pick another: tesserae config llm",
                "fatal",
            )
        folder = user.cache_folder() / "llm"
        atomic.make_folder(folder)
        env = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        env["PWD"] = str(folder)
        command = [os.path.abspath(program), *arguments]
        return children.run(command, text, folder=folder, env=env, seconds=self._seconds, stop=stop)

    def _failure(self, ended: "Ended", said: str | None, spent: Reply | None = None) -> CallError:
        said = said or (ended.stderr or ended.stdout).decode(errors="replace")
        message = f"`{self.provider}` gave no answer (exit status {ended.status}): {one_line(said)}"
        said = said.lower()
        if any(sign in said for sign in _TOO_OLD):
            return CallError(f"{message} Update `{self.provider}`.", "fatal")
        if any(sign in said for sign in _FATAL):
            return CallError(message, "fatal", spent=spent)
        passing = any(sign in said for sign in _PASSING)
        return CallError(message, "retryable" if passing else "failed", spent=spent)


class _ClaudeEvent(Struct):
    subtype: str = ""
    is_error: bool = False
    result: str | None = None
    structured_output: Any = None
    usage: Usage | None = None


class ClaudeCommand(_Command):
    provider = "claude"

    def complete(self, system: str, prompt: str, schema: Schema, stop: Event) -> Reply:
        arguments = [
            *("-p", "--output-format", "json", "--json-schema", json.dumps(schema), "--tools", ""),
            *("--strict-mcp-config", "--safe-mode", "--no-session-persistence"),
            *("--system-prompt", "Follow the instructions at the start of the message.", *self._model),
        ]
        # The instructions may hold the user's guidance, and arguments are visible to other users.
        ended = self._run(arguments, f"{system}\n\n{prompt}", stop)
        try:
            printed = msgspec.json.decode(ended.stdout, type=_ClaudeEvent | list[_ClaudeEvent])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._failure(ended, None) from error
        last = (
            (printed or [_ClaudeEvent()])[-1] if isinstance(printed, list) else printed
        )  # a list if verbose
        structured = last.structured_output
        reply = counted(last.result or "" if structured is None else json.dumps(structured), last.usage)
        if ended.status or last.is_error or last.subtype != "success":
            raise self._failure(ended, last.result or last.subtype, reply)
        return reply


class _CodexEvent(Struct):
    type: str
    message: str | None = None
    error: dict[str, Any] = {}
    usage: Usage | None = None


class CodexCommand(_Command):
    provider = "codex"

    def complete(self, system: str, prompt: str, schema: Schema, stop: Event) -> Reply:
        import tempfile

        with tempfile.TemporaryDirectory(prefix="tesserae-") as scratch:
            asked, answer = Path(scratch, "schema.json"), Path(scratch, "answer.json")
            asked.write_text(json.dumps(schema), encoding="utf-8")
            arguments = [
                *("exec", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "-s", "read-only"),
                *("-c", "features.shell_tool=false", "-c", "features.multi_agent=false"),
                *("-c", "features.hooks=false", "-c", 'web_search="disabled"', *self._model),
                *("--output-schema", str(asked), "-o", str(answer), "--json", "-"),
            ]
            ended = self._run(arguments, f"{system}\n\n{prompt}", stop)
            sound = answer.is_file() and answer.stat().st_size <= tuning.REPLY_BYTES
            text = answer.read_text(encoding="utf-8", errors="replace") if sound else ""
        events = {event.type: event for line in ended.stdout.splitlines() if (event := _codex_event(line))}
        done, failed = events.get("turn.completed"), events.get("turn.failed") or events.get("error")
        reply = counted(text, done.usage if done else None)
        if ended.status or not text or "turn.failed" in events:
            said = (failed.message or str(failed.error.get("message", ""))) if failed else None
            raise self._failure(ended, said, reply)
        return reply


def _codex_event(line: bytes) -> _CodexEvent | None:
    try:
        return msgspec.json.decode(line, type=_CodexEvent)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
