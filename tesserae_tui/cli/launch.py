"""Opening the app: `tesserae` with no command, and `tesserae demo`."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tesserae_core.api.memory import Memory
from tesserae_core.engine.schedule import Options
from tesserae_core.errors import InputError
from tesserae_core.store.project import NoProjectError
from tesserae_tui.cli.output import Invocation


def open_project(project: Path | None, also_cwd: Sequence[str], options: Options) -> int:
    """Outside any project, the app starts by asking for one."""
    _need_terminal()
    try:
        memory = Memory(project)
    except NoProjectError:
        memory = None
    return _run(memory, options, also_cwd, _theme())


@click.command()
def demo() -> None:
    """Open the app on an invented project, in a temporary folder, with a cycle short enough to watch."""
    _need_terminal()
    from tesserae_core.api.demo import opened_demo

    theme, progress = _theme(), Invocation(None, as_json=False)
    progress.say("Building the demo: an invented project, through the real pipeline.")
    with opened_demo(progress.report) as built:
        progress.clear_bar()
        built.play()
        status = _run(Memory(built.project), built.options, (), theme)
    raise click.exceptions.Exit(status)


def _need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "The app needs a terminal, and its input or output is not one. Every job also has a command, "
            "such as `tesserae refresh` or `tesserae query TEXT`. See: tesserae --help"
        )


def _theme() -> str | None:
    from tesserae_core.api.settings import Settings

    return Settings().theme()


def _run(memory: Memory | None, options: Options, also_cwd: Sequence[str], theme: str | None) -> int:
    os.environ.setdefault("ESCDELAY", "25")  # Textual waits a tenth of a second on every Esc otherwise
    gc.disable()  # what is imported lives as long as the app, so no collection need ever walk it
    from tesserae_tui.app import tuning
    from tesserae_tui.app.live import Launch
    from tesserae_tui.app.shell import Tesserae

    gc.freeze()
    gc.set_threshold(*tuning.COLLECTIONS)
    gc.enable()
    sys.setswitchinterval(tuning.SWITCH_SECONDS)
    app = Tesserae(memory, Launch(options, also_cwd), theme)
    app.run()
    return app.return_code or 0
