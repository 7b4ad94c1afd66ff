"""`tesserae refresh`."""

import click

from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, with_invocation


@click.command()
@click.option(
    "--also-cwd",
    multiple=True,
    metavar="PATH",
    help="Also take sessions recorded in or under this folder. Repeatable, and remembered.",
)
@click.option("--drop-cwd", multiple=True, metavar="PATH", help="Stop reading from an --also-cwd folder.")
@click.option("--hook", is_flag=True, help="Refresh in the background and return at once. It never fails.")
@with_invocation
def refresh(run: Invocation, also_cwd: tuple[str, ...], drop_cwd: tuple[str, ...], hook: bool) -> None:
    """Read what is new in the transcripts, and compile it."""
    if hook:
        from tesserae_tui.cli import hooks

        with hooks.harmless():
            hooks.refresh_in_background(run.memory.root)
        return
    if drop_cwd:
        run.memory.drop_cwd(drop_cwd)
    totals = run.memory.refresh(also_cwd, run.report)
    counts = [
        count(totals.sessions, "session"),
        count(totals.findings, "finding"),
        count(totals.agents, "agent"),
    ]
    if totals.skipped_records:
        counts.append(f"{count(totals.skipped_records, 'record')} skipped (see: tesserae doctor)")
    run.show(totals, ", ".join(counts))
