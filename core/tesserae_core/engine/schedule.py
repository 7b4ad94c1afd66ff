"""When the next sleep cycle is due: a pure function of a monotonic clock."""

from math import isfinite
from typing import Literal

from msgspec import Struct, structs

from tesserae_core.errors import InputError

Timer = Literal["idle", "ceiling"]


class Options(Struct, frozen=True, kw_only=True):
    """The `--consolidate-*` flags, in seconds."""

    consolidate: bool = True
    idle: float = 300.0
    every: float = 21_600.0
    """The ceiling. 0 turns it off."""
    check: float = 30.0
    pressure: float = 1.0
    """The backlog, in half reads, beyond which a timed cycle distils an agent."""

    def __post_init__(self) -> None:
        for name in ("idle", "every", "check"):
            if not isfinite(seconds := getattr(self, name)) or seconds < 0:
                raise InputError(f"--consolidate-{name} takes a number of seconds, 0 or more.")
        if self.check == 0:
            raise InputError("--consolidate-check must be above 0. --no-consolidate turns the cycle off.")


class Moments(Struct):
    """Readings of the monotonic clock, which mean nothing to another process and are never stored."""

    started: float
    activity: float
    checked: float
    last_run: float | None = None


class Countdown(Struct, frozen=True):
    """Seconds left. A timer that reads 0 fires at the next check."""

    idle: float
    ceiling: float | None
    """None where the ceiling is off."""
    check: float
    first: Timer

    @property
    def left(self) -> float:
        return self.idle if self.ceiling is None else min(self.idle, self.ceiling)

    def after(self, seconds: float) -> "Countdown":
        """The same, this much later, had nothing happened."""
        ceiling = None if self.ceiling is None else max(0.0, self.ceiling - seconds)
        idle, check = max(0.0, self.idle - seconds), max(0.0, self.check - seconds)
        return structs.replace(self, idle=idle, ceiling=ceiling, check=check)


def countdown(options: Options, moments: Moments, now: float) -> Countdown | None:
    """None where the cycle is off. A run restarts both timers, which is the idle timer's floor."""
    if not options.consolidate:
        return None
    ran = moments.started if moments.last_run is None else moments.last_run
    idle = max(moments.activity, ran) + options.idle - now
    ceiling = ran + options.every - now if options.every else None
    first: Timer = "ceiling" if ceiling is not None and ceiling < idle else "idle"
    return Countdown(idle, ceiling, moments.checked + options.check - now, first).after(0)


def due(options: Options, moments: Moments, now: float) -> Timer | None:
    """The timer that a check made now would fire."""
    timers = countdown(options, moments, now)
    return timers.first if timers and timers.left == 0 else None
