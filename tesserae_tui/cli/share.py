"""`tesserae share`."""

import click

from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, with_invocation


@click.command()
@click.argument("account", required=False)
@click.option("--stop", is_flag=True, help="Hide the store from git again.")
@with_invocation
def share(run: Invocation, account: str | None, stop: bool) -> None:
    """Let git see your distilled files, under a personal ACCOUNT.

    By default it comes from git's user.email.
    """
    if stop:
        tracked = run.memory.stop_sharing()
        advice = [f"Git still tracks {count(len(tracked), 'file')}; `git rm --cached` lets go of yours."]
        run.show({"files": tracked}, ["New files are hidden from git again.", *(advice if tracked else [])])
        return
    sharing = run.memory.share(account)
    for warning in sharing.warnings:
        run.say(f"Warning: {warning}")
    run.show(
        sharing,
        f"Sharing as {sharing.account}. Git can see {count(len(sharing.files), 'file')}, no raw session.\n"
        "The notes quote your sessions: read them, then commit and push as usual.",
    )
