"""The manual's commands, code and links, held against the product."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from tesserae_core import Memory
from tesserae_tui.cli import tesserae
from tests.support.claude import Transcript

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
CAUSE = "The root cause is that the migration hangs on a lock, so an idempotency key expires."

# These wait for a person, run until stopped, or reach a model: parsed here, run in their own tests.
ONLY_PARSED = re.compile(
    r"^$|^--|^(demo|mcp|engine(?!.*--once)|embeddings setup|config (llm|test))|^connect(?!.*--yes)"
)
PLACEHOLDER = re.compile(r"\b(ID|KEY|DIR|PATH)\b|~/|\w+:[0-9a-f]{4,}|\b[0-9a-f]{6,}\b")

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"tesserae( |$)", line)]


def parse(command, arguments, parent=None):
    context = command.make_context(command.name, list(arguments), parent)
    if isinstance(command, click.Group) and (rest := [*context._protected_args, *context.args]):
        parse(*command.resolve_command(context, rest)[1:], context)


def every_command(group, prefix=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*prefix, name), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*prefix, name))


@pytest.fixture
def worked_in(home, project):
    subprocess.run(["git", "init", "-q"], check=True)
    chat = Transcript(home, project).user("Always run `make lint` before you commit.")
    chat.subagent("reviewer", CAUSE).subagent("planner", CAUSE.replace("migration", "release"))
    Memory().refresh()
    Memory().notes.distill()


@pages
def test_its_commands_run_in_order(page, worked_in, cli):
    for arguments in commands(page):
        parse(tesserae, arguments)
        if not ONLY_PARSED.search(line := " ".join(arguments)) and not PLACEHOLDER.search(line):
            result = cli(*arguments)
            assert result.code == 0, f"tesserae {line}: {result.err}"


@pages
def test_its_python_runs(page, worked_in, home, project):
    (home / "shop").symlink_to(project)
    for block in blocks(page, "python"):
        exec(block, {})
    assert Memory().agents.list()


@pages
def test_its_links_lead_somewhere(page):
    for target, _, anchor in re.findall(
        r"\]\((?!http)([^)#]*)(#([^)]*))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
        ]


def test_the_readme_lists_every_page_and_ci_calls_its_test_command():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert blocks(PAGES[0], "sh")[1] in (TOP / ".ci" / "run").read_text()


def test_every_command_is_listed_and_takes_the_common_options():
    listing = (TOP / "docs" / "cli.md").read_text(encoding="utf-8")
    for path, command in every_command(tesserae):
        if len(path) == 1 or path[0] == "agents":
            assert re.search(rf"`(agents )?{path[-1]}[` ]", listing), path
        if not isinstance(command, click.Group) and path != ("demo",):
            assert {"--project", "--json"} <= {name for option in command.params for name in option.opts}, (
                path
            )


def test_the_version_and_shell_completion(cli):
    assert re.fullmatch(r"tesserae, version \d+\.\d+\.\d+\n", cli("--version").out)
    asking = {"_TESSERAE_COMPLETE": "bash_complete", "COMP_WORDS": "tesserae agents re", "COMP_CWORD": "2"}
    done = subprocess.run(
        [sys.executable, "-m", "tesserae_tui"], env=os.environ | asking, capture_output=True, text=True
    )
    assert done.stdout.split() == ["plain,remove", "plain,rename"]
