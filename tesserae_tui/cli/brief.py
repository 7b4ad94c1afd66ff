"""`tesserae brief`."""

import click
import msgspec

from tesserae_core.org.keys import HARNESSES
from tesserae_tui.cli import hooks
from tesserae_tui.cli.output import Invocation, with_invocation


@click.command()
@click.option("--agent", metavar="KEY", help="Brief this agent, from its own view.")
@click.option("--own", is_flag=True, help="Read a manager as a worker.")
@click.option(
    "--hook", type=click.Choice(HARNESSES), help="Run as this harness's start hook. It never fails."
)
@with_invocation
def brief(run: Invocation, agent: str | None, own: bool, hook: str | None) -> None:
    """Print the standing rules, pinned items, top gotchas and working commands."""
    if hook:
        with hooks.harmless():
            _answer_hook(run, hook)
        return
    made = run.memory.brief.compose(agent, own=own)
    for warning in made.warnings:
        run.say(f"Warning: {warning}")
    run.show(made, made.text or "Nothing known yet.")


def _answer_hook(run: Invocation, harness: str) -> None:
    given = hooks.read_input()
    event = given.hook_event_name or ("SubagentStart" if given.agent_type else "SessionStart")
    starting = event == "SubagentStart"
    made = (
        run.memory.brief.for_subagent(harness, given.agent_type or "")
        if starting
        else run.memory.brief.compose()
    )
    if made.text:
        output = {"hookEventName": event, "additionalContext": made.text}
        click.echo(msgspec.json.encode({"hookSpecificOutput": output}))
