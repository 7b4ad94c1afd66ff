"""`tesserae doctor`."""

import click

from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, table, with_invocation


@click.command()
@with_invocation
def doctor(run: Invocation) -> None:
    """Show which harness folders were found, what was read from them, and what was skipped and why."""
    found = run.memory.doctor()
    places = [("project", found.project), *(("also", path) for path in found.also_cwd)]
    folders = [
        (
            one.harness,
            one.account,
            one.sources,
            one.read,
            one.turns,
            one.path + ("" if one.found else " (not found)"),
        )
        for one in found.folders
    ]
    skipped = [f"  {count(number, 'record')}: {reason}" for reason, number in found.skipped.items()]
    run.show(
        found,
        [
            *table([*places, ("store", found.store), ("archive", found.archive)]),
            "",
            *table([("HARNESS", "ACCOUNT", "FILES", "READ HERE", "TURNS", "FOLDER"), *folders]),
            "",
            *(["Skipped:", *skipped] if skipped else ["No record was skipped."]),
            *(f"Warning: {warning}" for warning in found.warnings),
            *(["There may be more to read. Run: tesserae refresh"] if found.unread else []),
        ],
    )
