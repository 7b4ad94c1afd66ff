"""Transcripts that lack the fields, columns or records which usually tie them together."""

import json
from itertools import product

import pytest

from tesserae_core import Memory
from tesserae_core.compile.opening import open_index
from tesserae_core.ops.purge import purge
from tesserae_core.transcripts.readers import claude, codex, opencode
from tests.support.claude import Transcript
from tests.support.codex import MAIN, event, item, model_copy, rollout, uuid7
from tests.support.importing import imported, run_import, said
from tests.support.opencode import Storage, text
from tests.support.readers import CWD, Reading, in_pieces

FIRST = [("user", "Fix it."), ("assistant", "Fixed.")]
EVERYWHERE = [step / 60 for step in range(60)]


@pytest.fixture
def chat(home, project):
    return Transcript(home, project)


@pytest.fixture
def storage(home):
    made = Storage(home)
    yield made
    made.db.close()


def drop(storage, *columns):
    for table, column in product(("message", "part", "session_message"), columns):
        if column in [row[1] for row in storage.db.execute(f"PRAGMA table_info({table})")]:
            storage.db.execute(f"ALTER TABLE {table} DROP COLUMN {column}")


@pytest.mark.parametrize("generation", [1, 2])
@pytest.mark.parametrize("columns", [["time_updated"], ["time_updated", "time_created"]])
def test_opencode_needs_no_time_columns(home, storage, generation, columns):
    storage.generation = generation
    storage.session("s")
    storage.exchange("s", 99, [text("Fi")])
    usual = Reading(opencode, home).everything()
    drop(storage, *columns)
    reading = Reading(opencode, home)
    assert (reading.everything(), reading.refresh()) == (usual, 0)
    for table in ("part", "session_message"):
        storage.db.execute(f"""UPDATE {table} SET data = replace(data, '"Fi"', '"Fixed."')""")
    assert (reading.refresh(), reading.said("s")) == (1, FIRST)


def test_undated_opencode_messages_follow_their_session_and_survive_a_revert(home, storage):
    storage.generation = 2
    storage.session("s")
    drop(storage, "time_created", "time_updated")
    storage.db.execute("ALTER TABLE session_v2 ADD COLUMN time_created DEFAULT 5000")

    def exchange(seq, prompt):
        rows = [("user", {"text": prompt}), ("assistant", {"content": [text("Fixed.")]})]
        for place, (kind, data) in enumerate(rows, seq):
            values = (f"{prompt}{place}", kind, place, json.dumps(data))
            storage.db.execute("INSERT INTO session_message VALUES (?, 's', ?, ?, ?)", values)

    exchange(0, "Fix it.")
    exchange(2, "Drop it.")
    reading = Reading(opencode, home)
    assert reading.turns("s")[0].at == 5000
    storage.db.execute("DELETE FROM session_message WHERE seq >= 2")
    exchange(2, "Fix it.")
    reading.refresh()
    assert reading.said("s") == FIRST * 2


def spawn(chat, call, role, prompt="Look."):
    given = {"subagent_type": role, "prompt": prompt}
    chat.record("assistant", [{"type": "tool_use", "id": call, "name": "Task", "input": given}])


def result(chat, call, output, **extra):
    chat.record("user", [{"type": "tool_result", "tool_use_id": call, "content": output}], **extra)


def child_file(chat, home, agent, nested, reply):
    child = Transcript(home, chat.cwd, f"agent-{agent}")
    child.count = chat.count
    if nested:
        child.path = chat.path.with_suffix("") / "subagents" / child.path.name
        child.path.parent.mkdir(parents=True, exist_ok=True)
    for role, words in (("user", "Look."), ("assistant", reply)):
        child.record(role, words, sessionId=chat.session, isSidechain=True)
    chat.count = child.count


@pytest.mark.parametrize("inline", [{}, {"agentId": "a1"}])
@pytest.mark.parametrize("outcome", [{}, {"agentId": "a1"}])
def test_inline_records_with_no_links_are_one_run(home, inline, outcome):
    chat = Transcript(home, CWD)
    for call, role in (("t1", "scout"), ("t2", "dev")):
        ids, named = ({key: call + value for key, value in one.items()} for one in (inline, outcome))
        spawn(chat, call, role)
        for who, words in (("user", "Look."), ("assistant", "Looking."), ("assistant", f"By {role}.")):
            chat.record(who, words, isSidechain=True, parentUuid=None, **ids)
        result(chat, call, "Done.", toolUseResult=named)
    whole = Reading(claude, home)
    assert whole.roles() == {None: 1, "scout": 1, "dev": 1}
    for key in set(whole.records) - {"s1"}:
        words = [words for _, words in whole.said(key)]
        assert words == ["Look.", "Looking.", f"By {whole.facts(key)['subagent']}.", "Done."]
    assert in_pieces(claude, home, chat.path, EVERYWHERE).everything() == whole.everything()


@pytest.mark.parametrize(("nested", "early"), list(product([True, False], repeat=2)))
def test_a_result_that_names_no_agent_is_joined_on_the_prompt(chat, home, store, nested, early):
    for agent, role in (("z1", "scout"), ("a2", "dev")):
        spawn(chat, agent, role)
        child_file(chat, home, agent, nested, f"By {role}.")
        if early:
            run_import(store)
        result(chat, agent, "Done.")
    found = {key: (one.facts["subagent"], said(one)) for key, one in imported(store).items()}
    assert found == {
        f"s1/{agent}": (role, [("task", "Look."), ("assistant", f"By {role}."), ("report", "Done.")])
        for agent, role in (("z1", "scout"), ("a2", "dev"))
    }


def test_a_later_run_with_the_same_prompt_is_another_run(chat, home, store):
    spawn(chat, "t1", "scout")
    result(chat, "t1", "First.")
    spawn(chat, "t2", "dev")
    child_file(chat, home, "a2", True, "Second.")
    result(chat, "t2", "Second.")
    sessions = imported(store)
    assert (len(sessions), sessions["s1/a2"].facts["subagent"]) == (2, "dev")


def test_the_agent_may_be_named_in_the_results_text(chat, store):
    spawn(chat, "t1", "scout")
    result(chat, "t1", "The pool.\nagentId: a7 (to resume it)")
    assert said(imported(store)["s1/a7"]) == [("report", "The pool.")]


@pytest.mark.parametrize(
    ("output", "finished"),
    [
        ("The pool.", True),
        ("<status>completed</status>\n<output>\nThe pool.\n</output>", True),
        ("<retrieval_status>success</retrieval_status><result>The pool.</result>", True),
        ("<status>running</status><output>The pool.</output>", False),
        ("<retrieval_status>timeout</retrieval_status><output>The pool.</output>", False),
        ("<status>completed</status>", False),
        ("Task a7 is still running.", False),
    ],
)
def test_task_output_given_only_as_text(chat, store, output, finished):
    spawn(chat, "t1", "scout")
    result(chat, "t1", "Async agent launched successfully.\nagentId: a7 (internal)")
    chat.tool("TaskOutput", {"task_id": "shell1"}, "A job.").tool("TaskOutput", {"task_id": "a7"}, output)
    found = {key: said(one) for key, one in imported(store).items()}
    assert found == ({"s1/a7": [("report", "The pool.")]} if finished else {})


ASKED = event("user_message", message="Fix it."), model_copy("user", "Fix it.")
REPLIED = (
    item("AgentMessage", content=[{"type": "Text", "text": "Fixed."}]),
    model_copy("assistant", "Fixed.<oai-mem-citation>notes</oai-mem-citation>"),
    event("task_complete", last_agent_message="Fixed."),
)


@pytest.mark.parametrize("turn_ids", [True, False])
@pytest.mark.parametrize("asked", [ASKED, ASKED[::-1], ASKED[:1], ASKED[1:]])
@pytest.mark.parametrize("replied", [REPLIED, REPLIED[1::-1], *([one] for one in REPLIED)])
def test_codex_gives_each_message_once_in_any_mix_of_forms(home, turn_ids, asked, replied):
    turns = [[event("user_message", message="Hello."), event("agent_message", message="Hi.")]]
    turns += [[*asked, *replied]] * 3
    starts = [[event("task_started", turn_id=uuid7(11 + no))] * turn_ids for no in range(4)]
    records = [record for start, turn in zip(starts, turns, strict=True) for record in start + turn]
    path = rollout(home, [*records, event("thread_rolled_back", num_turns=1)])
    whole = Reading(codex, home)
    assert whole.said(MAIN) == [("user", "Hello."), ("assistant", "Hi."), *FIRST * 2]
    assert in_pieces(codex, home, path, EVERYWHERE).everything() == whole.everything()


def test_a_codex_event_replaces_the_models_longer_copy(home):
    warning = model_copy("user", "Warning: apply_patch was requested via exec_command.")
    rollout(home, [model_copy("user", "[Image 1] Fix it."), ASKED[0], warning, REPLIED[0]])
    assert Reading(codex, home).said(MAIN) == FIRST


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_sessions_that_reuse_ids_keep_their_own_words(home, project, order):
    rules = ["Always run the linter first.", *["Never push to the main branch."] * 2]
    memory = Memory()
    for day in order:
        chat = Transcript(home, project, "s", day)
        chat.path = chat.path.with_name(f"s{day}.jsonl")
        chat.user(rules[day]).bash(f"make {rules[day][:5]}")
        memory.refresh()
    with open_index(memory.store) as index:
        found = index.findings("claude-code:me:default")
        turns = index.db.execute("SELECT turns FROM sessions").fetchall()
    assert sorted(one.text for one in found) == [*rules[:2], "make Alway", "make Never"]
    assert (len({one.id for one in found}), turns) == (4, [(3,)] * 3)


def test_a_purge_takes_copies_but_spares_turns_that_only_reuse_an_id(home, project):
    def write(name, words):
        chat = Transcript(home, project, "s")
        chat.path = chat.path.with_name(f"{name}.jsonl")
        chat.user(words)

    memory = Memory()
    write("s1", "Use wombat tabs.")
    write("s2", "Use spaces.")
    memory.refresh()
    purge(memory.store, "s1", None)
    purge(memory.store, None, "wombat")
    write("s3", "Use wombat tabs.")
    write("s4", "Use both.")
    assert [said(one) for _, one in sorted(imported(memory.store).items())] == [
        [("user", "Use spaces.")],
        [("user", "Use both.")],
    ]
