import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from tesserae_core import Memory
from tesserae_core.mcp.server import make_server
from tesserae_core.mcp.tools import ANSWER_CHARS
from tests.support.claude import Transcript

CAUSE = "The root cause is that `charge()` retries without an idempotency key, so a timeout bills twice."
OTHER = "The root cause is that `migrate()` holds the table lock, so the worker hangs on deploy."
COMMAND = [sys.executable, "-m", "tesserae_tui", "mcp"]


@pytest.fixture
def memory(home, project):
    chat = Transcript(home, project).user("Always run `make lint` before you commit.")
    chat.subagent("reviewer", CAUSE).subagent("planner", OTHER)
    memory = Memory()
    memory.refresh()
    memory.agents.init()
    memory.notes.distill()
    return memory


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def test_a_real_client_calls_every_tool_over_stdio(memory, home, project):
    async with Client(
        StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ))
    ) as client:
        tools = (await client.list_tools()).tools
        assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 6000
        assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["remember"]
        hit = json.loads(await call(client, "search_nodes", query="billed twice", limit=1))["hits"][0]
        answers = {
            "search_nodes": str(hit),
            "node_context": await call(client, "node_context", node_id=hit["id"]),
            "graph_ppr": await call(client, "graph_ppr", query="idempotency"),
            "compile_context": await call(
                client, "compile_context", query="idempotency", budget=900, multi_pool=True
            ),
            "ask": await call(client, "ask", question="Why does a timeout bill twice?", agent="org"),
            "drill_down": await call(client, "drill_down", node_id=hit["id"]),
            "agent_topics": await call(client, "agent_topics", agent="reviewer"),
        }
        assert (
            all("charge" in answer for answer in answers.values()) and len(answers["compile_context"]) <= 900
        )
        assert json.loads(await call(client, "agent_view_explain", agent="default"))["mode"] == "manager"
        await call(client, "remember", text="Staging resets on Sundays.", agent="planner")
        assert {tool.name for tool in tools} == {*answers, "agent_view_explain", "remember"}

        Transcript(home, project, "s2", day=1).user("Never push to main directly.")
        memory.refresh()
        assert "push to main" in await call(client, "search_nodes", query="push")
    assert [(edit.agent, edit.author) for edit in memory.edits.list()] == [
        ("claude-code:me:planner", "agent")
    ]
    assert memory.read.audit()[0].via == "mcp"


async def test_an_agents_server_reaches_no_other(memory):
    other = memory.read.query("migrate", record=False).hits[0].id
    async with Client(make_server(memory, "reviewer")) as client:
        assert "migrate" not in await call(client, "search_nodes", query="root cause migrate")
        assert json.loads(await call(client, "remember", text="Check retries first."))["agent"].endswith(
            "reviewer"
        )
        attempts = [
            *((tool, {"node_id": other}) for tool in ("node_context", "drill_down")),
            ("graph_ppr", {"seeds": [other]}),
            *((tool, {"agent": "planner"}) for tool in ("agent_topics", "agent_view_explain")),
            *((tool, {"query": "migrate", "agent": "org"}) for tool in ("search_nodes", "compile_context")),
            ("ask", {"question": "migrate", "agent": "default", "own": True}),
            ("remember", {"text": "Planted.", "agent": "planner"}),
        ]
        for tool, arguments in attempts:
            result = await client.call_tool(tool, arguments)
            assert result.is_error and "table lock" not in result.content[0].text, tool


async def test_answers_are_bounded_and_errors_name_their_cause(memory, home, project):
    chat = Transcript(home, project, "s2", day=1)
    for number in range(60):
        chat.assistant(" ".join(f"widget w{number}x{word}" for word in range(70)))
    memory.refresh()
    async with Client(make_server(memory)) as client:
        answer = await call(client, "search_nodes", query="widget", limit=10_000)
        assert len(answer) <= ANSWER_CHARS and json.loads(answer)["left_out"] > 0
        refused = await client.call_tool("search_nodes", {"query": "x", "agent": "reviwer"})
        assert "Did you mean" in refused.content[0].text


def test_the_server_exits_when_its_client_does(memory):
    assert subprocess.run(COMMAND, stdin=subprocess.DEVNULL, timeout=60).returncode == 0
