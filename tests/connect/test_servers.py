"""The generated settings, used as a harness uses them: a real MCP client, a real shell, and no PATH."""

import asyncio
import json
import subprocess
import time
import tomllib
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tesserae_core.org.keys import HARNESSES
from tests.support.claude import Transcript

RULE = "Never run migrations while the walrus worker is up."
REPORT = "The root cause is that migrations wait on the pelican lock, because the importer never releases it."


@pytest.fixture
def worked(cli, home, project, tmp_path, monkeypatch):
    """Two agents' memory, kept where only the generated settings can tell a server to look."""
    monkeypatch.setenv("TESSERAE_DIR", str(tmp_path / "the store"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (project / "click.py").write_text("raise SystemExit('the project stood in for a library')")
    Transcript(home, project).user(RULE).subagent("reviewer", REPORT).assistant("Done.")
    assert cli("refresh").code == 0


def launch(path):
    """The command and variables of our server in a settings file."""
    settings = (tomllib.loads if path.suffix == ".toml" else json.loads)(path.read_text())
    (server,) = (settings[table]["tesserae"] for table in settings if table.startswith("mcp"))
    command = server["command"] if "args" not in server else [server["command"], *server["args"]]
    return tuple(command), tuple((server.get("env") or server["environment"]).items())


async def searches(launched, project, *agents):
    command, variables = launched
    env = {"PATH": "", **dict(variables)}
    server = StdioServerParameters(command=command[0], args=list(command[1:]), env=env, cwd=project)
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        asked = [{"query": "migrations"} | ({"agent": agent} if agent else {}) for agent in agents]
        return [(await session.call_tool("search_nodes", one)).content[0].text for one in asked]


@pytest.mark.usefixtures("worked")
def test_every_connected_harness_gets_the_whole_project(cli, project):
    for harness in HARNESSES:
        assert cli("connect", harness, "--yes").code == 0
    names = (".mcp.json", ".codex/config.toml", ".gemini/settings.json", "opencode.json")
    for launched in {launch(project / name) for name in names}:
        (found,) = asyncio.run(searches(launched, project, None))
        assert "walrus" in found and "pelican" in found
    assert "walrus" in Path(json.loads((project / names[-1]).read_text())["instructions"][0]).read_text()


@pytest.mark.usefixtures("worked")
def test_an_agents_harness_reaches_its_view_alone_also_after_a_rename(cli, project):
    made = cli("agents", "harness", "reviewer", "--json").json
    assert list(made["settings"]) == list(HARNESSES)
    launches = {launch(Path(path)) for path in made["settings"].values()}
    assert cli("agents", "rename", "reviewer", "critic").code == 0
    for launched in launches:
        own, *others = asyncio.run(searches(launched, project, None, "default", "org"))
        assert "pelican" in own and "walrus" not in own + "".join(others)


@pytest.mark.usefixtures("worked")
def test_purpose_is_seeded_from_the_profile_once(cli):
    assert cli("distill").code == 0
    purpose = Path(cli("agents", "harness", "reviewer", "--json").json["purpose"])
    nodes = json.loads((purpose.parents[1] / "distilled.graph.json").read_text())["nodes"]
    (profile,) = (node["description"] for node in nodes if node["type"] == "ExpertiseProfile")
    assert profile and profile in purpose.read_text()
    purpose.write_text("Mine.")
    cli("agents", "rename", "reviewer", "critic")
    again = cli("agents", "harness", "critic", "--json").json
    assert Path(again["purpose"]).read_text() == "Mine." and not again["seeded"]
    assert "claude-code:me:critic" in launch(Path(again["settings"]["codex"]))[0]


def test_an_unknown_agent_gets_no_folder(cli, store):
    assert "Unknown agent" in cli("agents", "harness", "nobody").err and not store.folder.exists()


@pytest.mark.usefixtures("worked")
def test_the_hooks_brief_a_session_and_keep_the_memory_fresh(cli, home, project):
    cli("connect", "claude-code", "--yes")
    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]

    def fire(event, **more):
        command = hooks[event][0]["hooks"][0]["command"]
        given = json.dumps({"hook_event_name": event, "cwd": str(project), **more})
        env = {"HOME": str(home), "PATH": ""}
        return subprocess.check_output(command, shell=True, input=given, text=True, env=env)

    assert "walrus" in json.loads(fire("SessionStart"))["hookSpecificOutput"]["additionalContext"]
    assert "pelican" in fire("SubagentStart", agent_type="reviewer")
    Transcript(home, project, "s2", day=1).user("Always sign releases with the heron key.")
    assert fire("Stop") == ""
    deadline = time.monotonic() + 60
    while "heron" not in cli("brief").out and time.monotonic() < deadline:
        time.sleep(0.05)
    assert "heron" in cli("brief").out
