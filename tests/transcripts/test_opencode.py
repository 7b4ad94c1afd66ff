import sqlite3
from contextlib import closing

import pytest

from tesserae_core.transcripts.readers import opencode
from tesserae_core.transcripts.readers.opencode import database
from tests.support.opencode import PARTS, Storage, text, tool
from tests.support.readers import CWD, Reading

FIRST = [("user", "Fix it."), ("assistant", "Fixed.")]
generations = pytest.mark.parametrize("generation", [0, 1, 2])


@pytest.fixture
def storage(home):
    made = Storage(home)
    made.session("s")
    yield made
    made.db.close()


def switch(storage, generation):
    storage.generation = generation
    storage.session("s")


@generations
def test_each_generation_gives_the_same_turns(home, storage, generation):
    switch(storage, generation)
    storage.exchange("s", parts=PARTS, error={"name": "MessageAbortedError"})
    reading = Reading(opencode, home)
    assert reading.said("s") == [
        *FIRST,
        *[("command", "make"), ("failure", "error: no rule"), ("command", "cat .env"), ("result", "")],
        *[("command", "git push"), ("refusal", "Not main."), ("edit", "src/cart.c")],
        *[("answer", "Which store?\nSQLite"), ("interrupt", "")],
    ]
    assert reading.facts("s") == {"native": "s", "cwd": CWD, "folder": ".", "title": "Cart"}
    assert not reading.skipped
    assert reading.refresh() == 0


def test_upgrading_repeats_nothing(home, storage):
    reading = Reading(opencode, home)
    for generation in range(3):
        switch(storage, generation)
        storage.exchange("s", parts=[*[{"type": "step-start"}] * (2 - generation), text("Fixed.")])
        reading.refresh()
        assert reading.said("s") == FIRST


def test_stray_rows_of_the_second_generation_hide_nothing(home, storage):
    storage.exchange("s")
    switch(storage, 2)
    storage.message("s", 50, "agent-switched")
    assert Reading(opencode, home).said("s") == FIRST


@pytest.mark.parametrize("generation", [1, 2])
def test_only_rows_that_changed_are_read_again(home, storage, generation):
    switch(storage, generation)
    storage.exchange("s")
    storage.exchange("s", 200, [text("Fi"), tool("bash", {"status": "running"}, command="make")])
    reading = Reading(opencode, home)
    storage.message("s", 201, "assistant", PARTS[1:3])
    assert reading.refresh() == 3
    assert reading.everything() == Reading(opencode, home).everything()
    assert opencode.companions(str(storage.path)) == [f"{storage.path}-wal"]


def test_a_revert_withdraws_what_it_deleted(home, storage):
    storage.exchange("s")
    storage.exchange("s", 200, prompt="Drop it.")
    reading = Reading(opencode, home)
    storage.db.execute("DELETE FROM message WHERE time_created >= 200")
    storage.exchange("s", 300)
    reading.refresh()
    assert reading.said("s") == FIRST * 2


def test_a_fork_shares_the_ids_of_what_it_copied(home, storage):
    for session, prompt in (("s", "Fix it."), ("fork", "Fix it."), ("other", "Something else.")):
        storage.session(session)
        storage.exchange(session, prompt=prompt)
    reading = Reading(opencode, home)
    assert reading.turns("fork") == reading.turns("s")
    assert not {turn.id for turn in reading.turns("other")} & {turn.id for turn in reading.turns("s")}


@generations
def test_a_sub_agent_is_promoted_and_merges_with_its_session(home, storage, generation):
    switch(storage, generation)
    report = "task_id: kid\n<task_result>\nIt leaks.\n</task_result>"
    if generation == 2:
        call = tool("subagent", {"content": [text(report)], "metadata": {"sessionID": "kid"}}, agent="scout")
    else:
        call = tool("task", {"output": report, "metadata": {"sessionId": "kid"}}, subagent_type="scout")
    storage.exchange("s", parts=[call])
    reading = Reading(opencode, home)
    assert (reading.said("kid"), reading.roles()) == ([("report", "It leaks.")], {None: 1, "scout": 1})

    storage.session("kid", "Leak (@scout subagent)", parent="s")
    storage.exchange("kid", 150, [text("It leaks.")], "Look.", agent="scout")
    reading.refresh()
    assert set(reading.said("kid")) == {("task", "Look."), ("report", "It leaks.")}
    assert (reading.facts("kid")["title"], reading.facts("kid")["parent"]) == ("Leak", "s")


def test_compaction_gives_a_summary(home, storage):
    storage.message("s", 1, "user", [{"type": "compaction"}])
    storage.message("s", 2, "assistant", [text("Goal")], summary=True)
    storage.generation = 2
    storage.session("new")
    storage.message("new", 3, "compaction", summary="Goal")
    reading = Reading(opencode, home)
    assert reading.said("s") == reading.said("new") == [("summary", "Goal")]


def test_other_projects_are_left_out_but_the_database_is_never_foreign(home, storage):
    storage.session("s", directory="/work/shop2")
    storage.exchange("s")
    reading = Reading(opencode, home)
    assert (reading.foreign, reading.everything()) == (set(), {})
    assert opencode.working_directories(str(storage.path)) == ["/work/shop2"]


def test_what_follows_a_move_to_another_project_is_left_out(home, storage):
    switch(storage, 2)
    storage.exchange("s")
    storage.message("s", 150, "location-switched", location={"directory": "/work/other"})
    reading = Reading(opencode, home)
    storage.exchange("s", 200, prompt="Theirs.")
    reading.refresh()
    assert reading.said("s") == FIRST


@pytest.mark.parametrize("statement", ["SELECT value FROM credential", "INSERT INTO session (id) VALUES (1)"])
def test_tokens_cannot_be_read_and_nothing_can_be_written(storage, statement):
    with closing(database.connect(str(storage.path))) as connection, pytest.raises(sqlite3.DatabaseError):
        connection.execute(statement)


def test_damaged_and_unknown_rows_cost_only_themselves(home, storage):
    storage.exchange("s", parts=[{"type": "hologram"}, 7, text("Fixed.")])
    storage.db.execute("INSERT INTO message VALUES ('bad', 's', 1, 1, x'ff')")
    reading = Reading(opencode, home)
    assert reading.said("s") == FIRST
    assert reading.skipped == {"damaged record": 2, "unknown record type hologram": 1}


def test_an_unknown_layout_is_counted(home, storage):
    storage.db.executescript("ALTER TABLE session RENAME TO talk; DROP TABLE session_v2")
    assert Reading(opencode, home).skipped == {"unknown database layout": 1}


def test_a_locked_database_is_read_later(home, storage):
    reading = Reading(opencode, home)
    storage.exchange("s")
    storage.db.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
    with pytest.raises(OSError, match="locked"):
        reading.refresh()
    storage.db.execute("COMMIT")
    reading.refresh()
    assert reading.said("s") == FIRST


def test_a_ruined_database_is_an_unreadable_file(home, storage):
    (storage.top / "opencode-beta.db").write_bytes(b"not a database" * 99)
    with pytest.raises(OSError, match="not a database"):
        Reading(opencode, home)


def test_the_environment_may_name_a_database(home, storage):
    assert opencode.override_home({"HOME": str(home), "OPENCODE_DB": "opencode.db"}) is None
    named = opencode.override_home({"HOME": "/elsewhere", "OPENCODE_DB": str(storage.path)})
    assert list(opencode.sources(named)) == [str(storage.path)]
