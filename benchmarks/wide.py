"""Every command and MCP tool on histories of extreme shapes: `python -m benchmarks.wide [SHAPE…]`."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks import histories, workspace
from benchmarks.histories import Author
from benchmarks.timing import QUESTIONS, Program, megabytes_in, typical

_WRITERS = [histories.claude] * 5 + [histories.codex] * 3 + [histories.gemini, histories.opencode]


def heavy(author: Author, home: Path, project: Path) -> None:
    """2 GB and 5,000 sessions across four harnesses, beside 200 other projects."""
    for number in range(5_000):
        write, exchanges = _WRITERS[number % 10], author.exchanges(number, 14, 28_000)
        write(home, project, author.id(), exchanges, *[f"role-{number % 70}"] * (number % 10 < 2))
    for number in range(4_000):
        _WRITERS[number // 200 % 10](
            home, project.with_name(f"other-{number % 200}"), author.id(), author.exchanges(number, 2, 5_000)
        )


def tiny(author: Author, home: Path, project: Path) -> None:
    """20,000 sessions of one exchange."""
    for number in range(20_000):
        histories.claude(home, project, author.id(), author.exchanges(number, 1, 100))


def giant(author: Author, home: Path, project: Path) -> None:
    """One session of 1 GB."""
    histories.claude(home, project, "growing", author.exchanges(0, 35_000, 28_000))


def broad(author: Author, home: Path, project: Path) -> None:
    """1,000 roles under one manager."""
    for number in range(1_001):
        histories.claude(
            home, project, author.id(), author.exchanges(number, 10, 100), f"role-{number}" * bool(number)
        )


def deep(author: Author, home: Path, project: Path) -> None:
    """200 roles, each reporting to the one before."""
    for number in range(200):
        histories.claude(
            home, project, author.id(), author.exchanges(number, 10, 100), f"role-{number}" * bool(number)
        )
    keys = ["claude-code:me:default", *(f"claude-code:me:role-{number}" for number in range(1, 200))]
    agents = {key: {"parent": parent} for key, parent in zip(keys, ["org:root", *keys], strict=False)}
    (project / ".tesserae" / "agents").mkdir(parents=True)
    (project / ".tesserae" / "agents" / "registry.json").write_text(
        json.dumps({"version": 1, "agents": agents})
    )


SHAPES = {shape.__name__: shape for shape in (heavy, tiny, giant, broad, deep)}
AGENT = "claude-code:me:default"


def measure(name: str, author: Author, embeddings: bool) -> None:
    with workspace.scratch() as memory:
        home, project = Path.home(), memory.root
        SHAPES[name](author, home, project)
        cli = Program([sys.executable, "-m", "tesserae_tui"], dict(os.environ), project)
        print(f"\n{name}: {SHAPES[name].__doc__} {megabytes_in(home):,.0f} MB of transcripts.")

        def show(label: str, measure, runs: int = 1) -> None:
            cost = typical(measure, runs)
            print(f"  {label:38}{cost.seconds:8.3f} s{cost.megabytes:6.0f} MB", flush=True)

        def command(*arguments: str, runs: int = 1, label: str = "") -> None:
            show(
                label or " ".join(arguments).replace(AGENT, "default")[:38],
                lambda _: cli.run(*arguments),
                runs,
            )

        def one_turn(number: int):
            histories.claude(home, project, "growing", author.exchanges(20_000 + number, 1, 100))
            return cli.run("refresh")

        command("refresh", label="first refresh")
        if embeddings:
            command("embeddings", "setup")
        command("refresh", runs=3, label="refresh, nothing new")
        show("refresh, one new turn", one_turn, 3)
        show("query", lambda n: cli.run("query", QUESTIONS[n]), len(QUESTIONS))
        show("context", lambda n: cli.run("context", QUESTIONS[n]), len(QUESTIONS))
        command("query", "file test function error", runs=3, label="query, common words")
        for arguments in (
            ("agents", "init"),
            ("distill",),
            ("distill",),
            ("agents", "tree"),
            ("brief",),
            ("lint",),
            ("doctor",),
        ):
            command(*arguments)
        for view in (AGENT, "org"):
            command(
                "query",
                QUESTIONS[1],
                "--agent",
                view,
                runs=3,
                label=f"query --agent {view.rpartition(':')[2]}",
            )
        asked = subprocess.run(
            [*cli.command, "query", "root cause", "--json"], cwd=project, capture_output=True, check=True
        )
        node = next(hit["id"] for hit in json.loads(asked.stdout) if hit["type"] != "Passage")
        for arguments in (
            *(
                ("ask", QUESTIONS[1]),
                ("agents", "drill", node),
                ("agents", "show", AGENT),
                ("agents", "topics", AGENT),
            ),
            *(
                ("brief", "--agent", AGENT),
                ("remember", "Staging resets on Sundays."),
                ("pin", node),
                ("undo",),
            ),
            *(
                ("agents", "rename", AGENT, "main"),
                ("agents", "add", "lead"),
                ("purge", "--text", "Sundays", "--yes"),
            ),
        ):
            command(*arguments)
        calls = {
            **{tool: {"query": QUESTIONS[1]} for tool in ("search_nodes", "graph_ppr", "compile_context")},
            **{tool: {"node_id": node} for tool in ("node_context", "drill_down")},
            **{tool: {"agent": "main"} for tool in ("agent_view_explain", "agent_topics")},
            "ask": {"question": QUESTIONS[1]},
        }
        _, seconds = cli._replace(command=[*cli.command, "mcp"]).serve(
            [call for call in calls.items() for _ in range(3)]
        )
        for place, tool in enumerate(calls):
            print(f"  MCP {tool:34}{median(seconds[3 * place : 3 * place + 3]):8.3f} s")
        print(f"  store {megabytes_in(project / '.tesserae', *home.glob('**/tesserae/projects')):,.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"any of {', '.join(SHAPES)}")
    parser.add_argument("--embeddings", action="store_true", help="download and use the local model")
    options = parser.parse_args()
    writer = Author()
    for shape_name in options.shapes or SHAPES:
        measure(shape_name, writer, options.embeddings)
