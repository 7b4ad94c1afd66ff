"""`tesserae engine`, `associate` and `projects`."""

import signal
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from tesserae_core.engine.schedule import Options
from tesserae_core.errors import InputError
from tesserae_core.events import CycleStep, Event, Notice
from tesserae_core.words import count
from tesserae_tui.cli.output import Invocation, table, with_invocation

if TYPE_CHECKING:
    from tesserae_core.api.engine import Projects
    from tesserae_core.engine.refresh import Totals

_TIMERS = {
    "idle": "Consolidate after this long without activity.",
    "every": "Consolidate at least this often, however busy. 0 turns that off.",
    "check": "Test the two timers this often.",
}


def with_cycle_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the `--consolidate-*` flags, and pass them on as `options`."""

    @wraps(function)
    def run(*args: Any, consolidate: bool, **given: Any) -> None:
        try:
            options = Options(consolidate=consolidate, **{name: given.pop(name) for name in _TIMERS})
        except InputError as error:
            raise click.UsageError(str(error)) from error
        function(*args, options=options, **given)

    decorated = click.option("--consolidate/--no-consolidate", default=True, help="Run the sleep cycle.")(run)
    for name, meaning in reversed(_TIMERS.items()):
        usual = getattr(Options(), name)
        decorated = click.option(
            f"--consolidate-{name}", name, default=usual, metavar="SECONDS", help=f"{meaning} [{usual:g}]"
        )(decorated)
    return decorated


@click.command()
@click.option("--once", is_flag=True, help="Recompile once and stop. No cycle runs.")
@click.option("--all", "fleet", is_flag=True, help="Serve every project in `tesserae projects`.")
@click.option("--also-cwd", multiple=True, metavar="PATH", help="As for `tesserae refresh`.")
@with_cycle_options
@with_invocation
def engine(run: Invocation, options: Options, once: bool, fleet: bool, also_cwd: tuple[str, ...]) -> None:
    """Watch the transcripts, recompile, and consolidate memory while you pause."""
    if fleet and (also_cwd or run.project):
        raise click.UsageError("--all serves the listed projects, and takes no --project or --also-cwd.")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in what it starts with &
    if fleet and once:
        _fleet_once(run)
    elif fleet:
        _projects().run(options, lambda root, event: _log(run, root, event))
    elif once:
        totals = run.memory.engine.once(also_cwd, run.report)
        run.show(totals, _totals(totals))
    else:
        run.memory.engine.run(options, also_cwd, lambda event: _log(run, None, event))


@click.command()
@with_invocation
def associate(run: Invocation) -> None:
    """Link notes that are about the same thing, within and across agents."""
    found = run.memory.engine.associate(run.report)
    if found.skipped:
        run.report(Notice(f"Skipped: {found.skipped}"))
    run.show(found, f"{count(found.added, 'new link')}, {len(found.edges):,} in all")


@click.group()
def projects() -> None:
    """The projects that `tesserae engine --all` serves."""


@projects.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@with_invocation
def add(run: Invocation, folder: Path | None) -> None:
    """Add FOLDER, or this project."""
    project = _projects().add(folder or run.project)
    run.show(project, f"Added {project.root}")


@projects.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@with_invocation
def remove(run: Invocation, folder: Path | None) -> None:
    """Remove FOLDER, or this project. Its memory stays."""
    project = _projects().remove(folder or run.project)
    run.show(project, f"Removed {project.root}")


@projects.command("list")
@with_invocation
def list_projects(run: Invocation) -> None:
    """Show each project, and whether an engine serves it."""
    listed = _projects().list()
    rows = [
        (one.root, "gone" if not one.exists else f"engine {one.engine}" if one.engine else "no engine")
        for one in listed
    ]
    run.show(listed, table(rows) if rows else "No projects are listed. Add one: tesserae projects add DIR")


def _projects() -> "Projects":
    from tesserae_core.api.engine import Projects

    return Projects()


def _fleet_once(run: Invocation) -> None:
    results = _projects().once(lambda root, event: _log(run, root, event))
    rows = [(one.root, _totals(one.totals) if one.totals else one.problem) for one in results]
    run.show(results, table(rows) if rows else "No projects are listed. Add one: tesserae projects add DIR")
    if any(one.failed for one in results):
        raise click.exceptions.Exit(1)


def _totals(totals: "Totals") -> str:
    return f"{count(totals.sessions, 'session')}, {count(totals.findings, 'finding')}"


def _log(run: Invocation, root: Path | None, event: Event) -> None:
    """A log is read later, so each line has its time, and in a fleet its project."""
    opening = time.strftime("%H:%M:%S ") + (f"{root.name}: " if root else "")
    if run.as_json and root:
        click.echo(msgspec.json.encode(msgspec.to_builtins(event) | {"project": str(root)}), err=True)
    elif run.as_json:
        run.report(event)
    elif isinstance(event, Notice):
        run.say(opening + ("" if event.level == "info" else f"{event.level.title()}: ") + event.message)
    elif isinstance(event, CycleStep) and event.status != "running":
        run.say(f"{opening}  {event.step}{' failed' * (event.status == 'failed')}: {event.detail}")
