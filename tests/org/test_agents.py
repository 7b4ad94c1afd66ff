import json
from unicodedata import normalize

import pytest

from tesserae_core import Memory
from tesserae_core.store.overlay import Link, open_overlay
from tesserae_core.store.sidecar import LedgerEntry, open_sidecar
from tests.support.claude import Transcript
from tests.support.corpora import install, needs_shared
from tests.support.files import snapshot

DEFAULT, REVIEWER = "claude-code:me:default", "claude-code:me:reviewer"
REPORT = "The root cause is that `charge()` retries without an idempotency key, so a timeout bills twice."


@pytest.fixture
def memory(home, project):
    chat = Transcript(home, project).user("Always run `make lint` before you commit.")
    chat.subagent("reviewer", REPORT).subagent("kit:review/보안", REPORT.replace("charge", "refund"))
    memory = Memory()
    memory.refresh()
    return memory


def parents(memory):
    return {agent.key: agent.parent for agent in memory.agents.list()}


def write_registry(memory, agents):
    memory.store.agents.mkdir(exist_ok=True)
    memory.store.registry.write_text(json.dumps({"version": 1, "agents": agents}))


def test_everyone_reports_to_the_root_until_init_infers_the_org(memory):
    assert set(parents(memory).values()) == {"org:root"}
    memory.agents.init()
    assert parents(memory) == {
        DEFAULT: "org:root",
        REVIEWER: DEFAULT,
        "claude-code:me:kit:review/보안": DEFAULT,
    }
    memory.agents.init(flat=True)
    assert set(parents(memory).values()) == {"org:root"}


def test_init_again_adds_new_agents_and_keeps_edits(memory, home, project):
    memory.agents.init()
    memory.agents.set_parent("reviewer", "org:root")
    Transcript(home, project, "s2", day=1).user("Plan it.").subagent("planner", REPORT + " Plan round it.")
    memory.refresh()
    memory.agents.init()
    assert parents(memory)[REVIEWER] == "org:root"
    assert parents(memory)["claude-code:me:planner"] == DEFAULT


def test_the_tree_shows_branches_and_counts(memory, cli):
    cli("agents", "add", "lead")
    cli("agents", "init")
    cli("agents", "set-parent", "default", "lead")
    lines = cli("agents", "tree").out.splitlines()
    assert [line.split("  ", 3)[0] or line[:14].rstrip() for line in lines[:2]] == ["org", "└ lead"]
    assert lines[4].startswith("    └ reviewer")
    listed = {agent["key"]: agent["sessions"] for agent in cli("agents", "list", "--json").json}
    assert listed["claude-code:me:lead"] == 0 and listed[REVIEWER] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("set-parent", "default", "reviewer"), f"cycle: {DEFAULT} → {REVIEWER} → {DEFAULT}"),
        (("set-parent", "default", "default"), "cycle"),
        (("set-parent", "reviwer", "org:root"), f"Did you mean {REVIEWER}?"),
        (("rename", "reviewer", "default"), "exists already"),
        (("rename", "reviewer", "two\nlines"), "one line"),
        (("rename", "reviewer", "codex:me:"), "not a whole key"),
        (("add", "org"), "top of the org"),
        (("remove", "reviewer"), "memory of its own"),
    ],
)
def test_a_refused_change_names_its_cause_and_changes_nothing(memory, cli, tmp_path, arguments, message):
    memory.agents.init()
    before = snapshot(tmp_path)
    result = cli("agents", *arguments)
    assert (result.code, result.out) == (1, "")
    assert message in result.err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("agents", "message"),
    [
        ({REVIEWER: {"parnet": DEFAULT}}, "unknown field `parnet`"),
        ({"reviewer": {}}, "not a key"),
        ({REVIEWER: {"parent": DEFAULT}, DEFAULT: {"parent": REVIEWER}}, "cycle"),
        ({REVIEWER: {"parent": "claude-code:me:defualt"}}, "no known agent"),
        ({REVIEWER: {"aliases": [DEFAULT]}, DEFAULT: {}}, "alias"),
        ({REVIEWER: {"match": [{}]}}, "no condition"),
    ],
)
def test_a_broken_registry_is_named_and_left_alone(memory, cli, tmp_path, agents, message):
    write_registry(memory, agents)
    before = snapshot(tmp_path)
    for command in ("tree", "init"):
        result = cli("agents", command)
        assert result.code == 1 and "registry.json" in result.err and message in result.err
    assert snapshot(tmp_path) == before


def test_match_rules_give_roles(memory, home, project):
    Transcript(home, project / "web" / "src", "s2").user("Never inline styles in components.")
    Transcript(home, project, "s3").user("<command-name>/release</command-name>").assistant("Released.")
    write_registry(
        memory,
        {
            "claude-code:me:frontend": {"match": [{"cwd": "web/*"}]},
            "claude-code:me:releaser": {"match": {"command": "/release"}},
            "claude-code:me:auditor": {"match": [{"subagent": "kit:*"}]},
        },
    )
    memory.refresh()
    sessions = {agent.label: agent.sessions for agent in memory.agents.list()}
    assert sessions == {"default": 1, "reviewer": 1, "frontend": 1, "releaser": 1, "auditor": 1}


def test_a_rename_moves_everything_and_renaming_back_restores_l0(memory, home, project):
    store, critic = memory.store, "claude-code:me:critic"
    memory.agents.init()
    graph = store.graph.read_bytes()
    store.guidance(REVIEWER).write_text("Keep it short.")
    with open_sidecar(store, write=True) as sidecar, open_overlay(store, write=True) as overlay:
        sidecar.append_ledger([LedgerEntry(REVIEWER, "Memo:1", "demoted", "old", 0)])
        overlay.change([Link("a", "b", 0.9, REVIEWER, DEFAULT)])

    assert memory.agents.rename("reviewer", "critic").sessions == 1
    assert store.guidance(critic).read_text() == "Keep it short."
    with open_sidecar(store) as sidecar, open_overlay(store) as overlay:
        assert sidecar.ledger()[0].agent == overlay.links()[0].source_agent == critic
    assert memory.agents.resolve(REVIEWER) == critic

    memory.agents.rename("critic", "reviewer")
    assert store.graph.read_bytes() == graph


def test_new_sessions_follow_a_renamed_agent(memory, home, project):
    memory.agents.rename("reviewer", "critic")
    Transcript(home, project, "s2", day=1).user("Review.").subagent("reviewer", REPORT + " Again.")
    memory.refresh()
    assert {agent.label: agent.sessions for agent in memory.agents.list()}["critic"] == 2


def test_no_transcripts_is_explained_and_creates_nothing(cli, project, tmp_path):
    before = snapshot(tmp_path)
    result = cli("refresh")
    assert result.code == 1 and "--also-cwd" in result.err
    assert snapshot(tmp_path) == before and not (project / ".tesserae").exists()


@needs_shared
def test_entire_cli_has_sixteen_roles_under_its_default_agent(home, project):
    memory = Memory()
    memory.refresh([install("entire-cli", home)])
    agents = memory.agents.init()
    assert [agent.parent for agent in agents] == ["org:root", *[DEFAULT] * 16]
    assert (agents[0].sessions, sum(agent.sessions for agent in agents[1:])) == (14, 42)


def test_a_role_is_found_however_its_letters_are_composed(memory):
    assert memory.agents.resolve(normalize("NFD", "KIT:review/보안")) == "claude-code:me:kit:review/보안"
