"""`tesserae agents`: the org."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tesserae_tui.cli.groups import LazyGroup
from tesserae_tui.cli.output import Invocation, table, with_invocation

if TYPE_CHECKING:
    from tesserae_core.api.agents import Agent

COMMANDS = {
    "Look": {
        "tree": ("agents", "The chart, with sessions and staleness."),
        "list": ("agents", "Keys, labels, parents and counts."),
        "show": ("read", "How an agent reads, and from whose files."),
        "drill": ("read", "A note's evidence, or a finding's turns."),
        "topics": ("distill", "An agent's table of contents."),
    },
    "Change": {
        "init": ("agents", "Infer the org from who spawned whom."),
        "set-parent": ("agents", "Move an agent under another."),
        "add": ("agents", "Declare a manager with no sessions of its own."),
        "remove": ("agents", "Remove a declared manager."),
        "rename": ("agents", "Rename an agent; its memory follows."),
        "harness": ("connect", "Write MCP settings that reach one agent's view."),
    },
}
_NO_AGENTS = "No agents yet. Read the transcripts first: tesserae refresh"


@click.group(cls=LazyGroup, sections=COMMANDS)
def agents() -> None:
    """See and change the org. Wherever a key is asked for, a unique role will do."""


@click.command()
@with_invocation
def tree(run: Invocation) -> None:
    """Show the chart, with each agent's sessions, findings and staleness."""
    _show_tree(run, run.memory.agents.list())


@click.command("list")
@with_invocation
def list_(run: Invocation) -> None:
    """List every observed or declared agent."""
    found = run.memory.agents.list()
    rows = [(one.key, one.label, one.parent, one.sessions, one.findings) for one in found]
    _show(run, found, table([("KEY", "LABEL", "PARENT", "SESSIONS", "FINDINGS"), *rows]))


@click.command()
@click.option("--flat", is_flag=True, help="Put every agent directly under the root.")
@with_invocation
def init(run: Invocation, flat: bool) -> None:
    """Put each sub-agent under the agent that spawned it. Run again, it keeps your edits."""
    _show_tree(run, run.memory.agents.init(flat=flat))


@click.command("set-parent")
@click.argument("child")
@click.argument("parent")
@with_invocation
def set_parent(run: Invocation, child: str, parent: str) -> None:
    """Make CHILD report to PARENT, which may be org:root."""
    moved = run.memory.agents.set_parent(child, parent)
    run.show(moved, f"{moved.key} now reports to {moved.parent}.")


@click.command()
@click.argument("key")
@click.option("--parent", default="org:root", show_default=True, help="Whom it reports to.")
@with_invocation
def add(run: Invocation, key: str, parent: str) -> None:
    """Declare a manager that has no sessions of its own."""
    added = run.memory.agents.add(key, parent)
    run.show(added, f"Added {added.key} under {added.parent}.")


@click.command()
@click.argument("key")
@with_invocation
def remove(run: Invocation, key: str) -> None:
    """Remove a manager that has no memory of its own. Its reports move up."""
    removed = run.memory.agents.remove(key)
    run.show({"key": removed}, f"Removed {removed}.")


@click.command()
@click.argument("old")
@click.argument("new")
@with_invocation
def rename(run: Invocation, old: str, new: str) -> None:
    """Rename an agent. Its sessions, notes, guidance and links follow, and OLD stays an alias."""
    renamed = run.memory.agents.rename(old, new)
    run.show(renamed, f"Renamed to {renamed.key}.")


def _show_tree(run: Invocation, found: "list[Agent]") -> None:
    names = _names(found)
    rows = [
        (branch + names[one.key], one.sessions, one.findings, _state(one))
        for one, branch in zip(found, _branches(found), strict=True)
    ]
    _show(run, found, table([("org", "SESSIONS", "FINDINGS", "NOTES"), *rows]))


def _names(found: "list[Agent]") -> dict[str, str]:
    """Labels, with the harness and account where those alone tell two agents apart."""
    labels = Counter(one.label for one in found)
    return {
        one.key: one.label if labels[one.label] == 1 else f"{one.label} ({':'.join(one.key.split(':')[:2])})"
        for one in found
    }


def _state(agent: "Agent") -> str:
    fresh = agent.freshness
    if agent.teammate:
        return "a teammate's"
    if fresh.state == "stale" and fresh.backlog_findings:
        return f"stale, {fresh.backlog_findings} new"
    return {"never": "not distilled", "empty": "none"}.get(fresh.state, fresh.state)


def _show(run: Invocation, found: "list[Agent]", lines: list[str]) -> None:
    run.show(found, lines if found else "")
    if not found and not run.as_json:
        run.say(_NO_AGENTS)


def _branches(found: "list[Agent]") -> Iterator[str]:
    last = {one.parent: one.key for one in found}
    trunk: list[str] = []
    for one in found:
        is_last = last[one.parent] == one.key
        yield "".join(trunk[: one.depth]) + ("└ " if is_last else "├ ")
        trunk[one.depth :] = ["  " if is_last else "│ "]
