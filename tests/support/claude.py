"""Invented Claude Code transcripts, written a turn at a time."""

import json
import re
from datetime import UTC, datetime, timedelta


class Transcript:
    def __init__(self, home, cwd, session="s1", day=0):
        self.session, self.cwd, self.count = session, str(cwd), 0
        self.start = datetime(2026, 3, 2, 9, tzinfo=UTC) + timedelta(days=day)
        self.path = (
            home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", self.cwd) / f"{session}.jsonl"
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def record(self, role, content, **extra):
        self.count += 1
        line = {
            "type": role,
            "uuid": f"{self.session}-{self.count}",
            "parentUuid": f"{self.session}-{self.count - 1}" if self.count > 1 else None,
            "sessionId": self.session,
            "cwd": self.cwd,
            "timestamp": (self.start + timedelta(minutes=self.count)).isoformat().replace("+00:00", "Z"),
            "message": {"role": role, "content": content},
            **extra,
        }
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")
        return self

    def user(self, text):
        return self.record("user", text)

    def assistant(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def tool(self, name, arguments, output="", failed=False, **result):
        call = f"toolu_{self.session}_{self.count}"
        self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        block = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        return self.record("user", [block], toolUseResult=result)

    def bash(self, command, output="", code=0):
        return self.tool(
            "Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code)
        )

    def subagent(self, role, report, prompt="Look into it."):
        content = [{"type": "text", "text": report}]
        arguments = {"subagent_type": role, "description": prompt[:40], "prompt": prompt}
        return self.tool(
            "Task", arguments, content, status="completed", agentId=f"a{self.count}", content=content
        )
