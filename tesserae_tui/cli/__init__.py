"""The `tesserae` command. A command's module is imported only when it runs, so `--help` is instant."""

import gc
import io
import sys
from pathlib import Path

import click

from tesserae_core.engine.schedule import Options
from tesserae_core.errors import TesseraeError, disk_error, encoding_error
from tesserae_core.version import __version__
from tesserae_tui.cli.engine import with_cycle_options
from tesserae_tui.cli.groups import LazyGroup
from tesserae_tui.plain import plain

COMMANDS = {
    "Try it": {
        "demo": ("launch", "Open the app on an invented project."),
    },
    "Build memory": {
        "refresh": ("refresh", "Read new transcripts and compile them."),
        "distill": ("distill", "Distil each agent's findings into notes."),
        "lint": ("distill", "Check the distilled files and the backlog."),
        "ledger": ("distill", "Show what was demoted, absorbed and promoted."),
        "agents": ("agents", "See and change the org."),
        "doctor": ("doctor", "Show what was found, read and skipped."),
    },
    "Read it": {
        "query": ("read", "Search findings, notes and passages."),
        "context": ("read", "Print cited Markdown for a prompt."),
        "ask": ("read", "Answer a question, with citations."),
        "audit": ("read", "List the drills into raw evidence."),
    },
    "Correct it": {
        "remember": ("edits", "Keep a statement word for word."),
        "pin": ("edits", "Keep a finding in every brief and file."),
        "hide": ("edits", "Take a finding out of every read."),
        "correct": ("edits", "Replace a finding with your own words."),
        "undo": ("edits", "Take back one of those edits."),
        "edits": ("edits", "List your edits."),
        "purge": ("edits", "Delete a session or a leaked string for good."),
    },
    "Bring it to agents and teammates": {
        "connect": ("connect", "Give a harness this project's memory."),
        "brief": ("brief", "Print what an agent should know at its start."),
        "mcp": ("serve", "Serve memory to an MCP client."),
        "share": ("share", "Let git carry your distilled files."),
    },
    "Keep it fresh": {
        "engine": ("engine", "Watch the transcripts, and consolidate while you pause."),
        "associate": ("engine", "Link notes that are about the same thing."),
        "projects": ("engine", "List the projects that one engine serves."),
    },
    "Set it up": {
        "config": ("config", "Show and change settings, the LLM among them."),
        "embeddings": ("config", "Set up the model that finds related text."),
        "usage": ("config", "Show the LLM calls made and their tokens."),
    },
}


@click.group(
    cls=LazyGroup,
    sections=COMMANDS,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--project", type=click.Path(path_type=Path), metavar="DIR", help="The project's folder.")
@click.option("--also-cwd", multiple=True, metavar="PATH", help="As for `tesserae refresh`.")
@with_cycle_options
@click.version_option(__version__, prog_name="tesserae")
def tesserae(project: Path | None, also_cwd: tuple[str, ...], options: Options) -> None:
    """A layered memory for coding agents. With no command, it opens the app."""
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        from tesserae_tui.cli.launch import open_project

        context.exit(open_project(project, also_cwd, options))
    if also_cwd or options != Options():
        context.fail("Before a command, only --project is taken. Put the other options after it.")


def main() -> None:
    gc.set_threshold(50_000)  # imports and compiles make many objects and few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal may lack a character
    try:
        sys.exit(tesserae.main(prog_name="tesserae", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except TesseraeError as error:
        _fail(error)
    except UnicodeEncodeError as error:
        _fail(encoding_error(error))
    except OSError as error:
        sys.stdout = io.StringIO()  # it may be what failed, and would fail again on exit
        _fail(disk_error(error, "The output"))
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        sys.exit(130)


def _fail(error: TesseraeError) -> None:
    click.echo(f"Error: {plain(str(error))}", err=True)
    sys.exit(1)
