"""Numbers and times, drawn or worded for a glance."""

import math
from collections.abc import Sequence
from datetime import datetime

from tesserae_tui.app.lines import Line
from tesserae_tui.app.themes import Tone

_BARS = "▁▂▃▄▅▆▇█"


def gauge(share: float, cells: int, tone: Tone = "accent") -> Line:
    """Empty only at nothing."""
    filled = min(cells, max(int(share > 0), round(share * cells)))
    return [("▰" * filled, tone), ("▱" * (cells - filled), "faint")]


def sparkline(instants: Sequence[int], cells: int) -> Line:
    """How many of the sorted instants fall in each equal stretch from the first to the last."""
    counts = [0] * cells
    for instant in instants:
        counts[(instant - instants[0]) * cells // (instants[-1] - instants[0] + 1)] += 1
    most = max(*counts, 3)  # so that a lone session is no peak
    return [(_BARS[count * 7 // most], "agent") if count else (_BARS[0], "faint") for count in counts]


def countdown(seconds: float) -> str:
    minutes, second = divmod(max(0, math.ceil(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def day(instant: int) -> str:
    moment = datetime.fromtimestamp(instant / 1000)
    return f"{moment.day} {moment:%b}"


def moment(instant: int) -> str:
    return f"{day(instant)} {datetime.fromtimestamp(instant / 1000):%Y %H:%M}"


def time_of_day(instant: int) -> str:
    return f"{datetime.fromtimestamp(instant / 1000):%H:%M}"


def short(number: int) -> str:
    """At most four cells."""
    if number < 1000:
        return str(number)
    return f"{number // 100 / 10:g}k" if number < 10_000 else f"{number // 1000}k"
