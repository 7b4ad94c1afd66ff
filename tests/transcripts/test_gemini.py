import json
from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.transcripts.readers import gemini
from tests.support.gemini import HEADER, STORY, chat, message, tool
from tests.support.readers import CWD, Reading, in_pieces, stamp, write_lines

SAID = [message(1, "user", "Fix it."), message(2, "gemini", "Fixed.")]
FIRST = [("user", "Fix it."), ("assistant", "Fixed.")]


def test_repeats_rewinds_and_compaction_leave_each_turn_once(home):
    chat(home, STORY)
    reading = Reading(gemini, home)
    assert reading.said("main") == [
        *FIRST,
        *[("command", "make"), ("failure", "error: no rule"), ("command", "cat .env"), ("result", "")],
        *[("command", "git push"), ("refusal", ""), ("edit", "src/cart.c")],
        *[("answer", "Which store?\nSQLite"), ("summary", "Goal"), ("interrupt", "")],
    ]
    assert reading.facts("main") == {"native": "main", "cwd": CWD, "folder": ".", "title": "Build"}
    assert not reading.skipped


def test_a_document_in_a_hashed_folder_and_its_twin_are_one_session(home):
    old = home / ".gemini/tmp" / sha256(CWD.encode()).hexdigest() / "chats/session-1.json"
    write_lines(old, [{**HEADER, "messages": [SAID[0], 7, SAID[1]]}])
    alone = Reading(gemini, home)
    assert (alone.said("main"), alone.skipped) == (FIRST, {"damaged record": 1})
    chat(home, SAID)
    assert Reading(gemini, home).everything() == alone.everything()


def test_the_registry_names_the_folder(home):
    path = write_lines(home / ".gemini/tmp/api/chats/session-1.jsonl", [HEADER, *SAID])
    assert Reading(gemini, home).foreign == {str(path)}
    (home / ".gemini/projects.json").write_text(json.dumps({"projects": {f"{CWD}/api": "api"}}))
    assert Reading(gemini, home).facts("main")["folder"] == "api"
    assert gemini.working_directories(str(path)) == [f"{CWD}/api"]


def test_another_projects_chat_is_foreign(home):
    path = chat(home, SAID, cwd="/other/shop")
    reading = Reading(gemini, home)
    assert (reading.foreign, reading.everything()) == ({str(path)}, {})


def test_a_sub_agent_takes_its_role_from_the_parents_call(home):
    result = "Subagent 'scout' finished.\nTermination Reason: GOAL\nResult:\nIt leaks."
    joined = {"agentId": "a1", "timestamp": stamp(9)}
    invoked = tool("invoke_agent", result, fields=joined, agent_name="scout", prompt="Look.")
    chat(home, [message(1, "gemini", "", toolCalls=[invoked])])
    assert Reading(gemini, home).said("a1") == [("task", "Look."), ("report", "It leaks.")]

    own = [
        message(2, "user", "Look."),
        message(3, "gemini", "Looking."),
        message(3, "gemini", "Looking.", toolCalls=[tool("complete_task", "ok", result="It leaks.")]),
    ]
    chat(home, own, "main/a1.jsonl", sessionId="a1", kind="subagent")
    reading = Reading(gemini, home)
    assert set(reading.said("a1")) == {("task", "Look."), ("assistant", "Looking."), ("report", "It leaks.")}
    assert (reading.facts("a1")["subagent"], reading.facts("a1")["parent"]) == ("scout", "main")


def test_unknown_records_are_counted(home):
    chat(home, [{"$merge": 1}, message(0, "hologram", "?"), *SAID])
    reading = Reading(gemini, home)
    assert reading.said("main") == FIRST
    assert reading.skipped == {"unknown record type": 1, "unknown record type hologram": 1}


@given(st.lists(st.floats(0, 1), max_size=12))
def test_pieces_equal_the_whole(home, cuts):
    pieces = in_pieces(gemini, home, chat(home, STORY), cuts)
    assert pieces.everything() == Reading(gemini, home).everything()
