"""Invented Codex rollouts."""

import json

from tests.support.readers import CWD, stamp, write_lines


def uuid7(moment):
    return f"01900000-{moment:04x}-7000-8000-000000000000"


MAIN = uuid7(10)


def rollout(home, records, thread=MAIN, suffix="", start=0, **meta):
    path = home / f".codex/sessions/2026/05/01/rollout-2026-05-01T10-00-00-{thread}{suffix}.jsonl"
    records = [("session_meta", {"id": thread, "cwd": CWD, "source": "cli", **meta}), *records]
    dated = [
        {"timestamp": stamp(start + number), "ordinal": number, "type": kind, "payload": payload}
        for number, (kind, payload) in enumerate(records)
    ]
    return write_lines(path, dated)


def event(kind, **fields):
    return "event_msg", {"type": kind, **fields}


def item(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})


def model_copy(role, text):
    return "response_item", {"type": "message", "role": role, "content": [{"type": "text", "text": text}]}


def call(id_, name, **arguments):
    payload = {"type": "function_call", "call_id": id_, "name": name, "arguments": json.dumps(arguments)}
    return "response_item", payload


def custom_call(id_, name, text):
    return "response_item", {"type": "custom_tool_call", "call_id": id_, "name": name, "input": text}


def output(id_, value):
    text = value if isinstance(value, str) else json.dumps(value)
    return "response_item", {"type": "function_call_output", "call_id": id_, "output": text}


def exchange(moment, prompt, reply, work=(), mode="legacy"):
    asked, replied = {
        "legacy": ([event("user_message", message=prompt)], [event("agent_message", message=reply)]),
        "paginated": (
            [item("UserMessage", content=[{"type": "text", "text": prompt}])],
            [item("AgentMessage", content=[{"type": "Text", "text": reply}])],
        ),
        "bare": ([], []),
    }[mode]
    return [
        event("task_started", turn_id=uuid7(moment)),
        model_copy("developer", "Sandbox rules."),
        model_copy("user", "# AGENTS.md instructions\nAlways rhyme."),
        model_copy("user", "<environment_context>zsh</environment_context>"),
        model_copy("user", prompt),
        *asked,
        *work,
        *replied,
        model_copy("assistant", reply),
        event("task_complete", turn_id=uuid7(moment), last_agent_message=reply),
    ]


WORK = [
    call("c1", "exec_command", cmd="make test"),
    output("c1", "Process running with session ID 7\nOutput:\nerror: no rule for cart.o\n"),
    call("c2", "write_stdin", session_id=7),
    output("c2", "Process exited with code 2\nOutput:\nstopping\n"),
    custom_call("c3", "apply_patch", "*** Begin Patch\n*** Update File: src/cart.c\n*** Add File: /tmp/x\n"),
    output("c3", {"output": "Success.", "metadata": {"exit_code": 0}}),
    custom_call("c4", "apply_patch", "*** Begin Patch\n*** Update File: never.c\n"),
    output("c4", "apply_patch verification failed"),
    call("c5", "shell", command=["bash", "-lc", "cat .env"]),
    output("c5", "Exit code: 0\nOutput:\nA=private\nProcess exited with code 1"),
    call("c6", "exec_command", cmd="git push"),
    output("c6", "exec command rejected by user"),
    call("c7", "request_user_input", questions=[{"id": "db", "question": "Which store?"}]),
    output("c7", {"answers": {"db": {"answers": ["SQLite"]}}}),
    call("c8", "mcp__tesserae__query", text="rules"),
    output("c8", "Recalled: always rhyme."),
    call("c9", "exec_command", cmd="ls", workdir="/work/other"),
    output("c9", "Process exited with code 1\nOutput:\nerror: elsewhere"),
]

CHILD = uuid7(50)
DELEGATION = [
    call("s1", "spawn_agent", agent_type="explorer", message="Find the leak."),
    output("s1", {"agent_id": CHILD}),
    call("s2", "wait_agent", targets=[CHILD]),
    output("s2", {"status": {CHILD: {"completed": "The pool leaks."}}}),
    model_copy(
        "user",
        "<subagent_notification>\n"
        + json.dumps({"agent_path": CHILD, "status": {"completed": "The pool leaks."}})
        + "\n</subagent_notification>",
    ),
]
