"""The user's last word: `remember`, `pin`, `hide`, `correct`, `undo`, `edits` and `purge`."""

import sys

import click

from tesserae_core.instants import to_iso
from tesserae_core.store.edits import Edit
from tesserae_core.words import count, one_line
from tesserae_tui.cli.output import Invocation, table, with_invocation


@click.command()
@click.argument("text")
@click.option("--agent", metavar="KEY", help="Whose memory it joins. By default, the main agent's.")
@with_invocation
def remember(run: Invocation, text: str, agent: str | None) -> None:
    """Keep TEXT word for word. It is never absorbed, demoted or reworded."""
    edit = run.memory.edits.remember(text, agent)
    _show(run, edit, f"Remembered for {edit.agent}.")


@click.command()
@click.argument("node", metavar="ID")
@with_invocation
def pin(run: Invocation, node: str) -> None:
    """Keep a finding, or those that a note quotes, in every brief and distilled file."""
    edit = run.memory.edits.pin(node)
    _show(run, edit, f"Pinned {count(len(edit.targets), 'finding')}.")


@click.command()
@click.argument("node", metavar="ID")
@with_invocation
def hide(run: Invocation, node: str) -> None:
    """Take a finding or passage, or a note's findings, out of every read. Nothing is deleted."""
    edit = run.memory.edits.hide(node)
    _show(run, edit, f"Hid {count(len(edit.targets), 'item')}.")


@click.command()
@click.argument("node", metavar="ID")
@click.argument("text")
@with_invocation
def correct(run: Invocation, node: str, text: str) -> None:
    """Replace a finding or a note with TEXT. The old words become superseded."""
    edit = run.memory.edits.correct(node, text)
    _show(run, edit, f"Corrected {count(len(edit.targets), 'item')}.")


@click.command()
@click.argument("edit", metavar="[ID]", required=False)
@with_invocation
def undo(run: Invocation, edit: str | None) -> None:
    """Take back an edit, by its own id or its target's. With no ID, the latest."""
    undone = run.memory.edits.undo(edit)
    run.show(undone, f"Undid {undone.action} {undone.id}. {undone.text}".rstrip())


@click.command()
@with_invocation
def edits(run: Invocation) -> None:
    """List what was remembered, pinned, hidden and corrected, oldest first."""
    found, subjects = run.memory.edits.list(), run.memory.edits.subjects()
    rows = [
        (one.id, to_iso(one.at)[:10], one.action, one.author, one_line(subjects[one.id], 70)) for one in found
    ]
    run.show(found, table([("ID", "DATE", "ACTION", "BY", "WHAT"), *rows]) if rows else "No edits.")


@click.command()
@click.option(
    "--session", metavar="ID", help="The harness's id for it, or its node's. Its sub-agents go too."
)
@click.option(
    "--text", metavar="STRING", help="A leaked string. `-` reads it from stdin, and so not from your history."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_invocation
def purge(run: Invocation, session: str | None, text: str | None, yes: bool) -> None:
    """Delete a session or a leaked string from the store, for good."""
    if (session is None) == (text is None):
        raise click.UsageError("Give either --session ID or --text STRING.")
    if text == "-":
        text = (
            click.prompt("String", hide_input=True, err=True)
            if sys.stdin.isatty()
            else sys.stdin.read().strip()
        )
    plan = run.memory.edits.plan_purge(session=session, text=text)
    what = (
        f"the string from {count(len(plan.sessions), 'session')}"
        if text
        else count(len(plan.sessions), "session")
    )
    if not yes:
        run.say(
            "\n".join(
                [f"This deletes {what}, and cannot be undone.", *(f"  {title}" for title in plan.titles[:10])]
            )
        )
        run.confirm("Purge?", "Nothing was purged", "go ahead")
    purged = run.memory.edits.purge(session=session, text=text, report=run.report)
    outcome = (
        f"Purged {what}." if purged.sessions else "No session held that exact string. Check its spelling."
    )
    run.show(purged, [f"{outcome} Later imports leave it out.", *purged.warnings])


def _show(run: Invocation, edit: Edit, done: str) -> None:
    run.show(edit, f"{done} To take it back: tesserae undo {edit.id}")
