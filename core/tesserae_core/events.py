"""What long operations report while they run: the app's log, the CLI's bar and `--json` lines."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct


class Progress(Struct, tag="progress", tag_field="event"):
    """A step has come this far. A newer one for the same step replaces it."""

    step: str
    done: int
    total: int
    detail: str = ""


class Notice(Struct, tag="notice", tag_field="event"):
    """A line for the log."""

    message: str
    level: Literal["info", "warning", "error"] = "info"
    agent: str | None = None


class Distilling(Struct, tag="distilling", tag_field="event"):
    """One agent's clusters so far, and the whole run's calls against its cap."""

    agent: str
    done: int
    total: int
    calls: int = 0
    max_calls: int | None = None
    cached: int = 0
    fallbacks: int = 0


class CycleStep(Struct, tag="cycle", tag_field="event"):
    """One of the three steps of a sleep cycle began or ended."""

    step: Literal["compress", "fade", "associate"]
    status: Literal["running", "done", "skipped", "failed"]
    detail: str = ""


Event = Progress | Notice | Distilling | CycleStep
Report = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The `Report` of a caller who does not watch."""
