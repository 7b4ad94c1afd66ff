"""`tesserae connect` and `tesserae agents harness`: bringing the memory to the agents."""

import click

from tesserae_core.org.keys import HARNESSES
from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, table, with_invocation


@click.command()
@click.argument("harness", type=click.Choice(HARNESSES))
@click.option("--remove", is_flag=True, help="Undo the edits.")
@click.option("--yes", "-y", is_flag=True, help="Make the edits without asking.")
@with_invocation
def connect(run: Invocation, harness: str, remove: bool, yes: bool) -> None:
    """Give a harness this project's memory: the MCP server, a brief at each start, and refreshes.

    It shows the edits and asks first, and touches only its own entries.
    """
    connecting = run.memory.connect
    plan = connecting.plan(harness, remove=remove)
    diffs = {change.name: change.diff() for change in plan.changes}
    files = count(len(diffs), "file")
    if diffs and not run.as_json:
        run.show(None, "\n\n".join(diffs.values()) + "\n")
    elif diffs and not yes:
        run.say("\n\n".join(diffs.values()))
    if diffs and not yes:
        run.confirm(f"Edit {files}?", "Nothing was changed", "make the edits")
    connecting.apply(plan)
    if remove:
        outcome = f"Disconnected {harness}." if diffs else f"{harness} is not connected. Nothing to change."
    elif diffs:
        outcome = f"Connected {harness}. {plan.next_step}\nTo undo: tesserae connect {harness} --remove"
    else:
        outcome = f"{harness} is already connected. Nothing to change."
    changes = [{"path": name, "diff": diff} for name, diff in diffs.items()]
    run.show({"harness": harness, "connected": not remove, "changes": changes}, outcome)


@click.command("harness")
@click.argument("key")
@with_invocation
def harness_(run: Invocation, key: str) -> None:
    """Write a folder whose MCP settings reach this agent's view alone, with its purpose.md."""
    made = run.memory.write_harness(key)
    rows = [(f"  {path.relative_to(made.folder)}", f"for {name}") for name, path in made.settings.items()]
    rows.append((f"  {made.purpose.name}", "new, and yours to edit" if made.seeded else "kept as it was"))
    run.show(made, [str(made.folder), *table(rows)])
