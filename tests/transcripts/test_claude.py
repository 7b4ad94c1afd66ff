import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.store import archives
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.diagnosis import diagnose
from tesserae_core.transcripts.readers import claude
from tesserae_core.transcripts.readers.base import Cursor
from tesserae_core.transcripts.readers.claude.prompts import notifications
from tesserae_core.transcripts.scope import ProjectScope
from tests.support.claude import Transcript
from tests.support.corpora import install, needs_shared
from tests.support.importing import archived, imported, run_import, said

REFUSED = "The user doesn't want to proceed with this tool use. "


@pytest.fixture
def chat(home, project):
    return Transcript(home, project)


def agent_file(chat, home, agent, nested=True):
    child = Transcript(home, chat.cwd, f"agent-{agent}")
    child.start = chat.start.replace(minute=1, second=30)
    if nested:
        child.path = chat.path.with_suffix("") / "subagents" / child.path.name
        child.path.parent.mkdir(parents=True, exist_ok=True)
    record = child.record
    child.record = lambda *given, **extra: record(*given, **extra, sessionId=chat.session, isSidechain=True)
    return child


def launch(chat, role="scout", agent="a7"):
    call = {"subagent_type": role, "prompt": "Find the leak."}
    return chat.tool(
        "Agent", call, "Launched.", status="async_launched", agentId=agent, prompt=call["prompt"]
    )


def notification(task, result):
    return f"<task-notification><task-id>{task}</task-id><result>{result}</result></task-notification>"


def busy(chat):
    chat.user("Fix the café's till.").bash("make", "error: no rule", 2).subagent(
        "dev", "It was the rounding."
    )
    launch(chat).tool("Edit", {"file_path": f"{chat.cwd}/till.py"}).user(notification("a7", "No leak."))
    return chat.tool("ExitPlanMode", {"plan": "Round last."}).assistant("Done.")


def test_only_the_users_words_are_theirs(chat, store):
    chat.user("<system-reminder>Be brief.</system-reminder>Use tabs.")
    chat.record("user", "A skill's text.", isMeta=True)
    chat.record("user", "From a timer.", origin={"kind": "cron"})
    chat.user("<local-command-stdout>Bye</local-command-stdout>").user("[Request interrupted by user]")
    chat.user("<command-name>/ship</command-name><command-args>today</command-args>")
    chat.record("attachment", "", attachment={"type": "queued_command", "prompt": "And lint."})
    chat.assistant("Noted. <tesserae-memory>An old note.</tesserae-memory>")
    assert said(imported(store)["s1"]) == [
        *[("user", "Use tabs."), ("interrupt", ""), ("user", "/ship today")],
        *[("user", "And lint."), ("assistant", "Noted.")],
    ]


@pytest.mark.parametrize(
    "lead", ["To go on, the user said:\n", "The user gave this reason for the rejection: "]
)
def test_a_refusal_keeps_its_reason(chat, store, lead):
    chat.tool("Bash", {"command": "npm i"}, f"{REFUSED}{lead}use pnpm", failed=True)
    session = imported(store)["s1"]
    assert said(session) == [("command", "npm i"), ("refusal", "use pnpm")]
    assert session.turns[1].ref == session.turns[0].id


def test_a_call_that_never_ran_is_no_failure_edit_or_session(chat, store):
    chat.tool("Bash", {"command": "make"}, "This command requires approval", failed=True)
    chat.tool("Edit", {"file_path": f"{chat.cwd}/a.py"}, "<tool_use_error>No.</tool_use_error>", failed=True)
    chat.tool("Task", {"subagent_type": "ghost", "prompt": "Go."}, "No such agent type.", failed=True)
    assert {key: said(one) for key, one in imported(store).items()} == {"s1": [("command", "make")]}


def test_a_summary_loses_its_wrapping(chat, store):
    text = "This session is being continued\nSummary:\nTabs won.\nPlease continue the conversation from here."
    chat.record("user", text, isCompactSummary=True)
    assert said(imported(store)["s1"]) == [("summary", "Tabs won.")]


@pytest.mark.parametrize("way", ["user", "queued", "output"])
def test_a_background_report_goes_to_its_sub_agent(chat, store, way):
    launch(chat.user("Go."))
    run_import(store)
    text = notification("shell1", "A job.") + notification("a7", "It is the pool.")
    if way == "user":
        chat.user(text)
    elif way == "queued":
        queued = {"type": "queued_command", "prompt": text, "commandMode": "task-notification"}
        chat.record("attachment", "", attachment=queued)
    else:
        result = '[Tool: Bash] {"command":"ls"}\n[Tool: Read] {}\nIt is the pool.'
        chat.tool("TaskOutput", {}, task={"task_id": "a7", "status": "completed", "result": result})
    sessions = imported(store)
    assert said(sessions["s1"]) == [("user", "Go.")]
    assert said(sessions["s1/a7"]) == [("task", "Find the leak."), ("report", "It is the pool.")]


@pytest.mark.parametrize("nested", [True, False])
def test_a_sub_agents_file_joins_its_call(chat, home, store, nested):
    agent_file(chat, home, "a7", nested).user("Find the leak.").assistant("The pool.")
    assert imported(store)["s1/a7"].facts["subagent"] == "general-purpose"
    launch(chat)
    child = imported(store)["s1/a7"]
    assert said(child) == [("task", "Find the leak."), ("assistant", "The pool.")]
    assert [child.facts[name] for name in ("subagent", "parent", "native")] == ["scout", "s1", "s1"]


def test_a_late_sidecar_names_the_role(chat, home, store):
    child = agent_file(chat, home, "a7").user("Find the leak.")
    run_import(store)
    child.path.with_suffix(".meta.json").write_text('{"agentType": "kit:audit"}')
    assert imported(store)["s1/a7"].facts["subagent"] == "kit:audit"


def test_warm_ups_are_dropped_but_work_without_a_prompt_is_not(chat, home, store):
    agent_file(chat, home, "w1", False).user("Warmup").assistant("Ready.")
    agent_file(chat, home, "w2", False).assistant("Ready.")
    agent_file(chat, home, "a3", False).bash("ls").assistant("Two packages.")
    assert list(imported(store)) == ["s1/a3"]
    assert diagnose(store).warnings == []


def test_a_fork_run_is_part_of_its_parent(chat, store):
    chat.subagent("fork", "Both pass.")
    assert {key: said(one) for key, one in imported(store).items()} == {"s1": [("report", "Both pass.")]}


def test_copies_share_their_turn_ids(chat, store):
    busy(chat)
    chat.path.with_name("s2.jsonl").write_text(chat.path.read_text().replace('Id": "s1"', 'Id": "s2"'))
    ids = {key: [turn.id for turn in one.turns] for key, one in imported(store).items()}
    assert (ids["s1"], ids["s1/a7"]) == (ids["s2"], ids["s2/a7"])


@given(cuts=st.lists(st.floats(0, 1), max_size=6))
def test_pieces_give_the_same_archive_as_the_whole(chat, tmp_path_factory, cuts):
    chat.path.unlink(missing_ok=True)
    data = b'{"type": "ai-title", "aiTitle": "Till"}\n' + busy(chat).path.read_bytes()
    whole, pieces = (Store(tmp_path_factory.mktemp("project")) for _ in range(2))
    for cut in [*sorted(cuts), 1]:
        chat.path.write_bytes(data[: int(cut * len(data))])
        run_import(pieces, chat.cwd)
    assert archived(pieces) == imported(whole, chat.cwd) != {}


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0):
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("junk", [None, 7, "", "\ud83d\0", [None], {"type": []}])
def test_a_wrong_value_anywhere_costs_at_most_its_record(chat, project, junk):
    *records, last = map(json.loads, busy(chat).path.read_text().splitlines())
    scope = ProjectScope(project, [], Path("/nowhere"))
    for holder, key in list(places_in(records[1:]))[1:]:
        right, holder[key] = holder[key], junk
        chat.path.write_text("".join(json.dumps(record) + "\n" for record in [*records, last]))
        holder[key] = right
        batch = claude.read(str(chat.path), Cursor(), scope)
        assert batch.skipped.total() <= 1
        assert "Done." in [getattr(record, "text", "") for record in batch.sessions["s1"]]


@needs_shared
@pytest.mark.parametrize(
    ("corpus", "mains", "runs", "roles"),
    [
        ("entire-cli", 14, 42, 16),
        ("git-sync", 6, 26, 2),  # four more runs are forks
        ("claude-code-viewer", 3, 7, 1),
        ("irrlicht", 6, 18, 1),
        ("claude-code-log", 25, 14, 3),  # five more than were called: their parents' files are missing
    ],
)
def test_real_transcripts(home, store, corpus, mains, runs, roles):
    install(corpus, home)
    with gate(store):
        card = archives.read_card(store.archive)
        card.also_cwd = ["/Users/dev", "/home/dev", "/src", "/path/to", "-experiments"]
        archives.write_card(store.archive, card)
    folder = claude.usual_home({})
    for other in set(home.iterdir()) - {folder, home / ".local"}:
        other.rename(home.parent / other.name)
    sessions = imported(store).values()
    children = {one.turns[0].id: one for one in sessions if "subagent" in one.facts}.values()
    found = Counter(one.facts["subagent"] for one in children)
    assert (sum("subagent" not in one.facts for one in sessions), found.total(), len(found)) == (
        mains,
        runs,
        roles,
    )
    assert all(one.facts["cwd"] for one in sessions)
    assert all([turn.kind for turn in one.turns].count("task") <= 1 for one in children)
    assert not any("[Tool: " in turn.text for one in children for turn in one.turns)
    diagnosis = diagnose(store)
    assert (diagnosis.skipped, diagnosis.warnings) == ({}, [])


def test_a_report_that_was_escaped_as_xml_is_read_as_written():
    notice = "<task-notification><task-id>a1</task-id><result>n &lt; 4 &amp;&amp; ok</result>"
    assert list(notifications(notice)) == [("a1", "n < 4 && ok")]
