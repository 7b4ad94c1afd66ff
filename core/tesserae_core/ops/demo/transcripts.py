"""A scene of the story as the file that its harness would have written."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from tesserae_core.ops.demo.story import Beat, Scene

Record = dict[str, object]


def write_turns(scene: Scene, home: Path, project: Path) -> Iterator[None]:
    """Append the session to its transcript, pausing after each turn."""
    writer = (_Codex if scene.harness == "codex" else _ClaudeCode)(scene, project)
    path = home / writer.path
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, beat in enumerate(scene.turns):
            file.writelines(json.dumps(record) + "\n" for record in writer.records(number, beat))
            file.flush()
            yield
    if isinstance(writer, _Codex):
        with (home / ".codex" / "session_index.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps({"id": writer.session, "thread_name": scene.title}) + "\n")


def _uuid(*parts: object) -> str:
    return str(uuid5(NAMESPACE_URL, repr(parts)))


class _ClaudeCode:
    def __init__(self, scene: Scene, project: Path) -> None:
        self.scene, self.project, self.session = scene, project, _uuid(scene.title)
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(project))[:200]
        self.path = Path(".claude", "projects", slug, f"{self.session}.jsonl")
        self._last: str | None = None

    def records(self, number: int, beat: Beat) -> Iterator[Record]:
        if beat.user:
            yield self._message(number, "user", beat.user)
        elif beat.say:
            yield self._message(number, "assistant", [{"type": "text", "text": beat.say}])
        else:
            call = f"toolu_{_uuid(self.session, number)[:8]}"
            name, given, output, result = self._tool(number, beat)
            use = {"type": "tool_use", "id": call, "name": name, "input": given}
            yield self._message(number, "assistant", [use])
            answer = {"type": "tool_result", "tool_use_id": call, "content": output}
            content = [answer | {"is_error": bool(beat.error)}]
            yield self._message(number, "user", content) | {"toolUseResult": result}
        if number == 0:
            yield {"type": "custom-title", "customTitle": self.scene.title, "sessionId": self.session}

    def _tool(self, number: int, beat: Beat) -> tuple[str, Record, object, Record]:
        if beat.run:
            return "Bash", {"command": beat.run}, beat.error and f"Exit code 1\n{beat.error}", {}
        if beat.edit:
            path = str(self.project / beat.edit)
            return "Edit", {"file_path": path}, f"The file {path} has been updated.", {"filePath": path}
        report = [{"type": "text", "text": beat.report}]
        given: Record = {"subagent_type": beat.agent, "description": beat.task, "prompt": beat.task}
        run = f"a{_uuid(self.session, number)[:7]}"
        return "Agent", given, report, {"status": "completed", "agentId": run, "content": report}

    def _message(self, number: int, role: str, content: object) -> Record:
        parent, self._last = self._last, _uuid(self.session, number, role)
        return {
            "type": role,
            "uuid": self._last,
            "parentUuid": parent,
            "sessionId": self.session,
            "cwd": str(self.project),
            "timestamp": self.scene.timestamp(number),
            "message": {"role": role, "content": content},
        }


class _Codex:
    def __init__(self, scene: Scene, project: Path) -> None:
        self.scene, self.project, self.session = scene, project, _uuid(scene.title)
        name = f"{scene.start:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{self.session}.jsonl"
        self.path = Path(".codex", "sessions", name)

    def records(self, number: int, beat: Beat) -> Iterator[Record]:
        for kind, payload in self._payloads(number, beat):
            yield {"timestamp": self.scene.timestamp(number), "type": kind, "payload": payload}

    def _payloads(self, number: int, beat: Beat) -> Iterator[tuple[str, Record]]:
        if number == 0:
            yield "session_meta", {"id": self.session, "cwd": str(self.project), "source": "cli"}
        if beat.user or beat.say:
            kind = "user_message" if beat.user else "agent_message"
            yield "event_msg", {"type": kind, "message": beat.user or beat.say}
            return
        for name, given, output in self._tools(number, beat):
            call = {"call_id": f"call_{_uuid(self.session, number, name)[:8]}"}
            made = {"type": "function_call", "name": name, "arguments": json.dumps(given)}
            yield "response_item", {**call, **made}
            yield "response_item", {**call, "type": "function_call_output", "output": output}

    def _tools(self, number: int, beat: Beat) -> Iterator[tuple[str, Record, str]]:
        if beat.run:
            output = f"Process exited with code {int(bool(beat.error))}\nOutput:\n{beat.error}"
            yield "exec_command", {"cmd": beat.run}, output
        elif beat.edit:
            patch = f"*** Begin Patch\n*** Update File: {beat.edit}\n*** End Patch"
            yield "apply_patch", {"input": patch}, f"Success. Updated the following files:\nM {beat.edit}"
        else:
            run = _uuid(self.session, number)
            given: Record = {"agent_type": beat.agent, "message": beat.task}
            yield "spawn_agent", given, json.dumps({"agent_id": run})
            yield "wait_agent", {"targets": [run]}, json.dumps({"status": {run: {"completed": beat.report}}})
