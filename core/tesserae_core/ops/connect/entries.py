"""What Tesserae puts in each harness's files, and how it knows its own entries again."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from msgspec import Struct

from tesserae_core.errors import InputError
from tesserae_core.store.paths import Store

NAME = "tesserae"
_MODULE = "tesserae_tui"
_CARRIED = ("TESSERAE_DIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME")
"""They say where the memory lies, and a harness may start a server with almost no environment."""

_HOOK_SECONDS = 10


class Server(Struct):
    table: str
    fields: dict[str, Any]
    env_field: str
    env: dict[str, str]

    def wanted(self, found: dict[str, Any]) -> dict[str, Any]:
        """Our fields as they should be, with any variables that the user added."""
        theirs = found.get(self.env_field)
        kept = {k: v for k, v in theirs.items() if k not in _CARRIED} if isinstance(theirs, dict) else {}
        env = kept | self.env
        return self.fields | ({self.env_field: env} if env or theirs else {})


class Hook(Struct):
    event: str
    handler: dict[str, Any]


class Instruction(Struct):
    path: str


Entry = Server | Hook | Instruction


class Harness(Struct):
    server_file: str
    hook_file: str = ""
    starts: tuple[str, ...] = ()
    end: str = ""
    expands: str = "(?!)"
    """What the harness replaces in its settings, with no way to escape it."""
    next_step: str = ""


HARNESSES = {
    "claude-code": Harness(
        ".mcp.json",
        ".claude/settings.json",
        ("SessionStart", "SubagentStart"),
        "Stop",
        r"\$\{",
        "Start Claude Code here and approve the server when it asks.",
    ),
    "codex": Harness(
        ".codex/config.toml",
        ".codex/hooks.json",
        ("SessionStart", "SubagentStart"),
        "Stop",
        next_step="Start Codex here, trust the project, and approve the hooks in /hooks.",
    ),
    "gemini": Harness(
        ".gemini/settings.json",
        ".gemini/settings.json",
        ("SessionStart",),
        "AfterAgent",
        r"\$[\w{]",
        "Start Gemini CLI here and trust the folder when it asks.",
    ),
    "opencode": Harness("opencode.json", expands=r"\{(?:env|file):", next_step="Start OpenCode here."),
}


def connection(store: Store, name: str, *, remove: bool) -> dict[str, list[Entry]]:
    """The entries of a session with the whole project's view, by file."""
    if name not in HARNESSES:
        raise InputError(f'Unknown harness "{name}". Use {", ".join(HARNESSES)}.')
    harness = HARNESSES[name]
    if name == "opencode":
        names = ["opencode.jsonc", harness.server_file]
        if not remove:
            names = names[:1] if (store.root / names[0]).exists() else names[1:]
        brief = store.brief
        path = brief.relative_to(store.root) if brief.is_relative_to(store.root) else brief
        return {file: [server(store, name), Instruction(path.as_posix())] for file in names}
    files: dict[str, list[Entry]] = {harness.server_file: [server(store, name)]}
    timeout = _HOOK_SECONDS * 1000 if name == "gemini" else _HOOK_SECONDS
    runs = dict.fromkeys(harness.starts, ("brief", "--hook", name)) | {harness.end: ("refresh", "--hook")}
    for event, arguments in runs.items():
        variables = [f"{key}={shlex.quote(value)}" for key, value in _variables(store).items()]
        command = " ".join([*variables, shlex.join(_command(store, *arguments))])
        hook = Hook(event, {"type": "command", "command": command, "timeout": timeout})
        files.setdefault(harness.hook_file, []).append(hook)
    return files


def server(store: Store, name: str, agent: str | None = None) -> Server:
    """A harness with no hooks has its own server refresh the memory on starting."""
    options = ["--agent", agent] if agent else [] if HARNESSES[name].end else ["--refresh"]
    command = _command(store, "mcp", *options)
    env = _variables(store)
    if name == "opencode":
        return Server("mcp", {"type": "local", "command": command}, "environment", env)
    table = "mcp_servers" if name == "codex" else "mcpServers"
    return Server(table, {"command": command[0], "args": command[1:]}, "env", env)


def refuse_expanded(store: Store, name: str, agent: str | None = None) -> None:
    for text in (*_command(store), *_variables(store).values(), agent or ""):
        if re.search(f"{HARNESSES[name].expands}|[\ud800-\udfff]", text):
            raise InputError(f"{name} would not read {text!r} in its settings as it stands. Rename it.")


def is_our_server(found: object) -> bool:
    fields = [found.get("command"), found.get("args")] if isinstance(found, dict) else []
    return any(isinstance(field, list) and _MODULE in field and "mcp" in field for field in fields)


def is_our_handler(found: object) -> bool:
    command = found.get("command") if isinstance(found, dict) else None
    return isinstance(command, str) and bool(re.search(f" -P -m {_MODULE} (brief|refresh) --hook ", command))


def is_our_instruction(found: object, entry: Instruction) -> bool:
    return found in (entry.path, ".tesserae/brief.md")


def taken(entry: Server) -> ValueError:
    return ValueError(f"`{entry.table}` already has a server named `{NAME}` that this command did not write")


def _command(store: Store, *arguments: str) -> list[str]:
    """Needs no PATH, and `-P` keeps a project's own modules from standing in for ours."""
    return [sys.executable, "-P", "-m", _MODULE, *arguments, "--project", str(store.root)]


def _variables(store: Store) -> dict[str, str]:
    found = {name: value for name in _CARRIED[1:] if Path(value := os.environ.get(name, "")).is_absolute()}
    return found if store.folder == store.root / ".tesserae" else {_CARRIED[0]: str(store.folder)} | found
