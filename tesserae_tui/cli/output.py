"""What every command shares: `--project`, `--json`, results on stdout and progress on stderr."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from tesserae_core.errors import InputError
from tesserae_core.events import CycleStep, Distilling, Event, Notice, Progress
from tesserae_tui.plain import plain

if TYPE_CHECKING:
    from tesserae_core.api.memory import Memory

_SECONDS_BETWEEN_UPDATES = 0.1
_BAR_CELLS = 20


class Invocation:
    """The first argument of every command."""

    def __init__(self, project: Path | None, as_json: bool) -> None:
        self.project = project
        self.as_json = as_json
        self._bar_shown = False
        self._last_update = 0.0

    @cached_property
    def memory(self) -> "Memory":
        from tesserae_core.api.memory import Memory

        return Memory(self.project)

    def show(self, result: object, text: str | Iterable[str]) -> None:
        """The result as JSON, or else as this text or these lines."""
        self.clear_bar()
        if self.as_json:
            click.echo(msgspec.json.encode(result, enc_hook=str))
        elif joined := text if isinstance(text, str) else "\n".join(text):
            click.echo(plain(joined))

    def report(self, event: Event) -> None:
        """With `--json`, an event a line; on a terminal, a bar and notices; otherwise notices alone."""
        if isinstance(event, Progress | Distilling) and event.done < event.total:
            if time.monotonic() - self._last_update < _SECONDS_BETWEEN_UPDATES:
                return
            self._last_update = time.monotonic()
        if self.as_json:
            click.echo(msgspec.json.encode(event), err=True)
        elif isinstance(event, Notice):
            self.say(event.message if event.level == "info" else f"{event.level.title()}: {event.message}")
        elif isinstance(event, CycleStep):
            self.say(f"{event.step}: {event.detail or event.status}")
        elif sys.stderr.isatty():
            name = event.step if isinstance(event, Progress) else event.agent
            filled = _BAR_CELLS * event.done // max(event.total, 1)
            bar = (
                f"{'▰' * filled}{'▱' * (_BAR_CELLS - filled)} {event.done}/{event.total} {plain(name)[-40:]}"
            )
            click.echo(f"\r\x1b[K{bar}", nl=False, err=True)
            self._bar_shown = True

    def say(self, message: str) -> None:
        """A remark that is no part of the result."""
        self.clear_bar()
        click.echo(plain(message), err=True)

    def confirm(self, question: str, refusal: str, purpose: str) -> None:
        """Raises `refusal` unless the user says yes. `purpose` says what `--yes` would do."""
        if not sys.stdin.isatty():
            raise InputError(f"{refusal}: there is no terminal to ask on. Pass --yes to {purpose}.")
        if not click.confirm(question, err=True):
            raise InputError(f"{refusal}.")

    def clear_bar(self) -> None:
        if self._bar_shown:
            click.echo("\r\x1b[K", nl=False, err=True)
            self._bar_shown = False


def with_invocation(function: Callable[..., None]) -> Callable[..., None]:
    """Add `--project` and `--json`, and pass an `Invocation` first. Put it just above the function."""

    @click.option("--project", type=click.Path(path_type=Path), metavar="DIR", help="The project's folder.")
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @wraps(function)
    def run(project: Path | None, as_json: bool, **options: Any) -> None:
        invocation = Invocation(
            project or click.get_current_context().find_root().params.get("project"), as_json
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            function(invocation, **options)
        finally:
            invocation.clear_bar()

    return run


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lines of aligned columns, with numbers to the right."""
    widths = [max(_cells(str(value)) for value in column) for column in zip(*rows, strict=True)]
    numeric = [any(isinstance(value, int | float) for value in column) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, map(str, row), widths, numeric)).rstrip() for row in rows]


def _padded(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _cells(text))
    return gap + text if right else text + gap


def _cells(text: str) -> int:
    from unicodedata import combining, east_asian_width, normalize

    return sum(1 + (east_asian_width(char) in "WF") for char in normalize("NFC", text) if not combining(char))
