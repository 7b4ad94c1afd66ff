import io
import json
import shutil
import sys

import pytest
from msgspec.structs import replace

from tesserae_core import Memory
from tesserae_core.compile import compiler, session
from tesserae_core.recall.brief import BRIEF_BYTES
from tesserae_core.recall.results import View
from tesserae_core.store.gate import gate
from tests.support.claude import Transcript
from tests.support.files import snapshot

RULE = "Always run `make lint` before you commit."
CAUSE = "The root cause is that `charge()` retries without an idempotency key, so a timeout bills twice."
REVIEWER = "claude-code:me:reviewer"
VIEWS = [View(), View("reviewer"), View("default"), View("org")]


@pytest.fixture
def memory(home, project):
    Transcript(home, project).user(RULE).subagent("reviewer", CAUSE)
    memory = Memory()
    memory.refresh()
    memory.agents.init()
    memory.notes.distill()
    return memory


def shown(memory, query):
    """What each view and each brief says."""
    texts = [
        "\n".join(hit.text for hit in memory.read.query(query, view, record=False).hits) for view in VIEWS
    ]
    return texts + [memory.brief.compose(view.agent).text for view in VIEWS]


def cause(memory):
    return next(
        hit for hit in memory.read.query("idempotency", record=False).hits if hit.type != "Passage"
    ).id


def files(memory):
    return {name: data for name, data in snapshot(memory.store.folder).items() if name.endswith("graph.json")}


def hook(cli, monkeypatch, given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    return cli("brief", "--hook", "claude-code")


def test_what_is_remembered_shows_everywhere_and_survives_all(memory, cli):
    text = "Refunds over 500 euros need a second approver."
    edit = cli("remember", text, "--agent", "reviewer", "--json").json
    assert all(text in one for one in shown(memory, "refunds approver"))
    cli("agents", "rename", "reviewer", "critic")
    cli("distill", "--full")
    memory.store.index.unlink()
    assert {hit.agent for hit in memory.read.query("approver", View("org")).hits} == {"claude-code:me:critic"}
    assert cli("undo", edit["id"].partition(":")[2][:6]).code == 0
    assert b"approver" not in b"".join(files(memory).values())


@pytest.mark.parametrize("target", ["finding", "note"])
def test_hiding_takes_the_words_out_of_every_view_and_undo_restores_the_bytes(memory, target):
    before = files(memory)
    assert all("idempotency" in one for one in shown(memory, "idempotency"))
    memory.edits.hide(
        cause(memory)
        if target == "finding"
        else memory.read.query("idempotency", View("org"), record=False).hits[0].id
    )
    assert not any("idempotency" in one for one in shown(memory, "idempotency"))
    assert memory.read.query("idempotency", View(include_superseded=True)).hits == []
    memory.edits.undo()
    assert files(memory) == before


def test_a_correction_replaces_the_old_words_which_stay_reachable(memory):
    old = cause(memory)
    memory.edits.correct(old, "Timeouts bill twice because the gateway ignores our idempotency key.")
    assert all("gateway" in one and "charge()" not in one for one in shown(memory, "idempotency"))
    assert old in [
        hit.id for hit in memory.read.query("idempotency charge", View(include_superseded=True)).hits
    ]
    assert memory.edits.undo(old).action == "correct"


def test_a_pinned_rule_leads_the_brief_and_no_later_rule_replaces_it(memory, home, project):
    Transcript(home, project, "s2", day=1).user("Always use npm to install packages.")
    memory.refresh()
    memory.edits.pin(memory.read.query("npm").hits[0].id)
    Transcript(home, project, "s3", day=2).user("From now on, use pnpm instead of npm to install packages.")
    memory.refresh()
    assert "## Pinned or remembered\n- Always use npm" in memory.brief.compose().text


def test_a_secret_in_a_memo_is_redacted(memory):
    assert "Zq7" not in memory.edits.remember("The token is ghp_" + "Zq7" * 12).text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("remember", " "), "no text"),
        (("remember", "x" * 5000), "limit"),
        (("remember", "Hello there.", "--agent", "nobody"), "Unknown agent"),
        (("hide", "ffffffff"), "ffffffff"),
        (("undo",), "no edit to undo"),
        (("purge", "--text", "ab", "--yes"), "4 to"),
        (("purge", "--session", "nope", "--yes"), "no session here"),
        (("purge", "--text", "idempotency"), "Pass --yes"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(memory, cli, arguments, message):
    before = files(memory), snapshot(memory.store.archive)
    result = cli(*arguments)
    assert result.code == 1 and message in result.err
    assert (files(memory), snapshot(memory.store.archive)) == before


def test_a_correction_reaches_the_next_brief_and_its_echo_is_not_learned(
    memory, home, project, cli, monkeypatch
):
    Transcript(home, project, "s2", day=1).user("No, never mock the database in integration tests.")
    known = memory.refresh().findings
    brief = hook(cli, monkeypatch, '{"hook_event_name": "SessionStart"}').json["hookSpecificOutput"][
        "additionalContext"
    ]
    assert "never mock the database" in brief
    echo = Transcript(home, project, "s3", day=2).user(brief).assistant(brief)
    echo.record("attachment", None, attachment={"type": "hook_additional_context", "content": [brief]})
    echo.tool("mcp__tesserae__compile_context", {"query": "tests"}, brief)
    assert memory.refresh().findings == known


def test_a_starting_sub_agent_gets_its_own_memory_alone(memory, cli, monkeypatch):
    answer = hook(
        cli, monkeypatch, json.dumps({"hook_event_name": "SubagentStart", "agent_type": "reviewer"})
    ).json
    assert answer["hookSpecificOutput"]["hookEventName"] == "SubagentStart"
    assert hook(cli, monkeypatch, '{"agent_type": "reviewer"}').json == answer
    assert "idempotency" in str(answer) and "make lint" not in str(answer)
    assert hook(cli, monkeypatch, '{"hook_event_name": "SubagentStart", "agent_type": "new"}')[:2] == (0, "")


def test_the_hook_never_fails_or_waits(memory, cli, monkeypatch):
    with gate(memory.store):
        assert "make lint" in hook(cli, monkeypatch, "").out
    assert hook(cli, monkeypatch, "{broken")[:2] == (0, "")
    shutil.rmtree(memory.store.folder)
    shutil.rmtree(memory.store.archive)
    assert hook(cli, monkeypatch, "{}")[:2] == (0, "")
    assert not memory.store.folder.exists()


def test_a_managers_brief_holds_nothing_undistilled(memory, home, project):
    Transcript(home, project, "s2", day=1).user("Never push to main directly.")
    memory.refresh()
    assert "push to main" not in memory.brief.compose("default").text
    assert "push to main" in memory.brief.compose("default", own=True).text


def test_the_brief_fits_in_any_script(memory):
    for number in range(4):
        memory.edits.remember(f"{number} " + "규칙 " * 300)
    text = memory.brief.compose().text
    assert "규칙" in text and len(text.encode()) <= BRIEF_BYTES


def test_hidden_words_are_in_no_distilled_file_though_they_opened_the_session(memory):
    memory.edits.hide(memory.read.query("make lint").hits[0].id)
    assert not any(b"make lint" in data for name, data in files(memory).items() if "distilled" in name)


def test_a_brief_or_context_repeated_without_its_tags_is_not_learned(memory, home, project):
    known = memory.refresh().findings
    chat = Transcript(home, project, "s2", day=1)
    for served in (memory.brief.compose().text, memory.read.context("idempotency lint").text):
        bare = "\n".join(served.splitlines()[1:-1])
        chat.user(bare).assistant(bare)
    assert memory.refresh().findings == known


def test_the_agents_repetition_of_a_replaced_rule_goes_with_it(memory, home, project):
    chat = Transcript(home, project, "s2", day=1).user("Always use npm for installs.")
    chat.assistant("Understood, I will always use npm for installs.")
    Transcript(home, project, "s3", day=2).user("Use pnpm instead of npm for installs.")
    memory.refresh()
    assert ["pnpm" in hit.text for hit in memory.read.query("npm installs").hits] == [True]


def test_guidance_under_a_name_that_is_no_key_is_pointed_out(memory, cli):
    (memory.store.folder / "extraction-guidance-reviewer.md").write_text("Be brief.")
    assert "Name it extraction-guidance-claude-code+me+reviewer.md" in cli("distill").err


def test_an_edit_holds_when_a_new_release_cuts_its_words_into_other_findings(memory, monkeypatch):
    memory.edits.hide(cause(memory))
    memory.edits.pin(memory.read.query("make lint").hits[0].id)
    extract = session.extract

    def shifted(run, **how):
        return [replace(found, start=found.start + 1) for found in extract(run, **how)]

    monkeypatch.setattr(session, "extract", shifted)
    monkeypatch.setattr(compiler, "__version__", "9.0.0")
    memory.refresh()
    assert memory.read.query("idempotency").hits == []
    assert "## Pinned or remembered\n- Always run" in memory.brief.compose().text


def test_a_hidden_id_says_so_and_the_list_of_edits_gives_its_words(memory, cli):
    memory.edits.hide(hidden := cause(memory))
    assert "is hidden" in cli("agents", "drill", hidden).err
    assert "charge()" in cli("edits").out


def test_what_an_agent_remembered_is_labelled(memory):
    memory.edits.remember("Staging resets on Sundays.", author="agent")
    assert memory.read.query("staging").hits[0].labels == ["agent-written"]
    assert "Sundays. (noted by an agent)" in memory.read.query("staging", View("org")).hits[0].text
