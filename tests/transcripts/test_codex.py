import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.transcripts.readers import codex
from tests.support.codex import (
    CHILD,
    DELEGATION,
    MAIN,
    WORK,
    call,
    custom_call,
    event,
    exchange,
    item,
    output,
    rollout,
    uuid7,
)
from tests.support.readers import CWD, Reading, in_pieces, write_lines

FIRST = [("user", "Fix it."), ("assistant", "Fixed.")]
SPAWNED = {"subagent": {"thread_spawn": {"parent_thread_id": MAIN, "agent_role": "explorer"}}}


@pytest.mark.parametrize("mode", ["legacy", "paginated", "bare"])
def test_each_history_mode_gives_each_message_once(home, mode):
    turns = exchange(11, "Fix it.", "Fixed.", mode=mode) + exchange(12, "Fix it.", "Fixed.", mode=mode)
    rollout(home, turns, history_mode=mode)
    reading = Reading(codex, home)
    assert reading.said(MAIN) == FIRST * 2
    assert not reading.skipped


def test_calls_are_joined_to_their_results(home):
    rollout(home, [*exchange(11, "Fix it.", "Fixed.", WORK), event("turn_aborted", reason="interrupted")])
    reading = Reading(codex, home)
    assert reading.said(MAIN)[1:] == [
        ("command", "make test"),
        ("failure", "error: no rule for cart.o"),
        ("edit", "src/cart.c"),
        ("command", "cat .env"),
        ("result", ""),
        ("command", "git push"),
        ("refusal", ""),
        ("answer", "Which store?\nSQLite"),
        ("assistant", "Fixed."),
        ("interrupt", ""),
    ]
    assert reading.turns(MAIN)[2].ref == reading.turns(MAIN)[1].id


def test_paginated_items_and_their_calls_count_once(home):
    failed = {"exit_code": 1, "aggregated_output": "error: no", "cwd": f"file://{CWD}"}
    work = [
        call("c1", "exec_command", cmd="make"),
        item("CommandExecution", id="c1", command=["zsh", "-lc", "make"], **failed),
        output("c1", "Process exited with code 1\nOutput:\nerror: no"),
        custom_call("c2", "exec", 'await tools.exec_command({cmd: "ls"})'),
        item("CommandExecution", id="inner", command=["zsh", "-lc", "ls"], exit_code=0),
        item("FileChange", id="inner2", changes={f"{CWD}/a.py": {}}, status="completed"),
        output("c2", "Script completed"),
    ]
    rollout(home, work, history_mode="paginated")
    assert Reading(codex, home).said(MAIN) == [
        *[("command", "make"), ("failure", "error: no")],
        *[("command", "ls"), ("result", ""), ("edit", "a.py")],
    ]


def test_a_script_gives_its_commands(home):
    script = custom_call("c1", "exec", 'await tools.exec_command({cmd: "echo \\"a\\""})')
    rollout(home, [script, output("c1", "Script failed\nError: boom")])
    assert Reading(codex, home).said(MAIN) == [("command", 'echo "a"'), ("failure", "Error: boom")]


def test_a_report_is_promoted_once_and_merges_with_its_thread(home):
    rollout(home, exchange(11, "Fix it.", "Fixed.", DELEGATION))
    alone = Reading(codex, home)
    assert alone.said(MAIN) == FIRST
    assert alone.said(CHILD) == [("task", "Find the leak."), ("report", "The pool leaks.")]
    assert (alone.facts(CHILD)["subagent"], alone.facts(CHILD)["parent"]) == ("explorer", MAIN)

    rollout(home, exchange(51, "Find the leak.", "The pool leaks."), CHILD, source=SPAWNED)
    both = Reading(codex, home)
    assert set(both.records) == {MAIN, CHILD}
    assert set(both.said(CHILD)) == set(alone.said(CHILD))


def test_a_review_verdict_becomes_prose(home):
    verdict = {
        "findings": [{"title": "Close the pool", "body": "It leaks."}],
        "overall_explanation": "Unsafe.",
    }
    rollout(home, exchange(11, "gAAAAAencrypted", json.dumps(verdict)), source={"subagent": "review"})
    reading = Reading(codex, home)
    assert reading.said(MAIN) == [("report", "- Close the pool: It leaks.\n\nUnsafe.")]
    assert reading.roles() == {"review": 1}


@pytest.mark.parametrize("by_ordinal", [False, True])
def test_a_fork_does_not_repeat_its_parent(home, by_ordinal):
    replay = exchange(99 if by_ordinal else 11, "Fix it.", "Fixed.", DELEGATION)
    meta = {"subagent_history_start_ordinal": len(replay) + 2} if by_ordinal else {}
    records = [("session_meta", {"id": MAIN, "cwd": CWD}), *replay, *exchange(61, "Go on.", "Done.")]
    rollout(home, records, uuid7(60), forked_from_id=MAIN, **meta)
    reading = Reading(codex, home)
    assert list(reading.records) == [uuid7(60)]
    assert reading.said(uuid7(60)) == [("user", "Go on."), ("assistant", "Done.")]


def test_a_fork_with_no_turn_ids_shares_its_parents_ids(home):
    said = [event("user_message", message="Fix it."), event("agent_message", message="Fixed.")]
    rollout(home, said)
    rollout(home, said, CHILD, start=100, forked_from_id=MAIN)
    reading = Reading(codex, home)
    assert [turn.id for turn in reading.turns(CHILD)] == [turn.id for turn in reading.turns(MAIN)]


def test_a_rollback_withdraws_turns(home):
    undone = exchange(12, "Drop it.", "Dropped.") + exchange(13, "More.", "Yes.")
    rollout(home, [*exchange(11, "Fix it.", "Fixed."), *undone, event("thread_rolled_back", num_turns=2)])
    assert Reading(codex, home).said(MAIN) == FIRST


def test_a_reverted_thread_goes_on_in_a_second_file(home):
    kept = rollout(home, exchange(11, "Fix it.", "Fixed.")).stat().st_size
    rollout(home, exchange(11, "Fix it.", "Fixed.") + exchange(12, "Drop it.", "Dropped."))
    base = {"thread_id": MAIN, "end_byte_offset": kept}
    rollout(home, exchange(21, "Go on.", "Done."), suffix=f"_{uuid7(20)}", start=100, history_base=base)
    assert Reading(codex, home).said(MAIN) == [*FIRST, ("user", "Go on."), ("assistant", "Done.")]


def test_archiving_and_compressing_change_nothing(home):
    path = rollout(home, exchange(11, "Fix it.", "Fixed.", WORK + DELEGATION))
    before = Reading(codex, home).everything()
    packed = home / ".codex/archived_sessions" / f"{path.name}.zst"
    packed.parent.mkdir()
    packed.write_bytes(zstandard.compress(path.read_bytes()))
    path.unlink()
    reading = Reading(codex, home)
    assert reading.everything() == before
    assert reading.refresh() == 0
    assert codex.working_directories(str(packed)) == [CWD]

    packed.write_bytes(b"not compressed")
    assert Reading(codex, home).skipped == {"damaged record": 1}


def test_the_last_title_in_the_index_wins(home):
    rollout(home, [event("thread_name_updated", thread_name="Zero")])
    reading = Reading(codex, home)
    assert reading.facts(MAIN)["title"] == "Zero"
    write_lines(home / ".codex/session_index.jsonl", [{"id": MAIN, "thread_name": name} for name in "BA"])
    reading.refresh()
    assert reading.facts(MAIN)["title"] == "A"


@pytest.mark.parametrize(
    "meta",
    [
        {"cwd": "/work/shop2"},
        {"source": {"subagent": "compact"}},
        {"source": {"subagent": "memory_consolidation"}},
        {"source": {"internal": "memory_consolidation"}},
    ],
)
def test_other_projects_and_housekeeping_are_foreign(home, meta):
    path = rollout(home, exchange(11, "Fix it.", "Fixed."), **meta)
    reading = Reading(codex, home)
    assert (reading.foreign, reading.everything()) == ({str(path)}, {})


def test_turns_taken_in_another_folder_are_left_out(home):
    away = [("turn_context", {"cwd": "/work/other"}), *exchange(11, "Theirs.", "Yes.")]
    rollout(home, [*away, ("turn_context", {"cwd": CWD}), *exchange(12, "Fix it.", "Fixed.")])
    assert Reading(codex, home).said(MAIN) == FIRST


def test_a_damaged_header_or_unknown_record_costs_only_itself(home):
    path = rollout(
        home, [("turn_context", {"cwd": CWD}), ("hologram", {}), *exchange(11, "Fix it.", "Fixed.")]
    )
    path.write_bytes(path.read_bytes()[9:])
    reading = Reading(codex, home)
    assert reading.said(MAIN) == FIRST
    assert reading.skipped == {"damaged record": 1, "unknown record type hologram": 1}


@given(st.lists(st.floats(0, 1), max_size=30))
def test_pieces_equal_the_whole(home, cuts):
    first = exchange(11, "Fix it.", "Fixed.", WORK + DELEGATION)
    path = rollout(home, [*first, *exchange(12, "Oops.", "Yes."), event("thread_rolled_back", num_turns=1)])
    pieces = in_pieces(codex, home, path, cuts)
    assert pieces.everything() == Reading(codex, home).everything()
    assert not any(word in pieces.cursors[str(path)].state for word in (b"Fix", b"make", b"leak"))
