"""Invented Gemini CLI chats."""

from tests.support.readers import CWD, stamp, write_lines

HEADER = {"sessionId": "main", "projectHash": "unknown", "startTime": stamp(0), "kind": "main"}


def chat(home, records, name="session-1.jsonl", cwd=CWD, **header):
    project = home / ".gemini/tmp/shop"
    path = write_lines(project / "chats" / name, [{**HEADER, **header}, *records])
    (project / ".project_root").write_text(cwd)
    return path


def message(number, kind, text, **fields):
    return {
        "id": f"m{number}",
        "timestamp": stamp(number),
        "type": kind,
        "content": [{"text": text}],
        **fields,
    }


def tool(name, printed, status="success", fields=(), **args):
    result = [{"functionResponse": {"response": {"output": printed}}}]
    return {
        "id": f"{name}{len(printed)}",
        "name": name,
        "args": args,
        "status": status,
        "result": result,
        **dict(fields),
    }


TOOLS = [
    tool("run_shell_command", "Output: error: no rule\nExit Code: 2\nProcess Group PGID: 4", command="make"),
    tool("run_shell_command", "Output: A=private", command="cat .env"),
    tool("run_shell_command", "[Operation Cancelled] Reason: User denied", "cancelled", command="git push"),
    tool("replace", "Done", file_path="src/cart.c"),
    tool("write_file", "No room", "error", file_path="never.c"),
    tool("ask_user", '{"answers": {"0": "SQLite"}}', questions=[{"question": "Which store?"}]),
    tool("mcp_tesserae_query", "Recalled: always rhyme."),
]

STORY = [
    {"$set": {"messages": [message(0, "user", "<session_context>Today</session_context>")]}},
    message(1, "user", "Fix it. (expanded)", displayContent=[{"text": "Fix it."}]),
    message(2, "gemini", "Fix"),
    message(2, "gemini", "Fixed.", toolCalls=TOOLS),
    message(3, "user", "Drop it."),
    message(4, "gemini", "Dropped."),
    {"$rewindTo": "m3"},
    {"$set": {"summary": "Cart"}},
    HEADER,
    {
        "$set": {
            "summary": "Build",
            "messages": [
                message(5, "user", "<scratchpad>Hm</scratchpad><state_snapshot>Goal</state_snapshot>"),
                message(6, "gemini", "Got it. Thanks for the additional context!"),
                message(7, "user", "Fix it. (expanded)"),
                message(8, "gemini", "Fixed."),
            ],
        }
    },
    message(9, "info", "Request cancelled."),
]
