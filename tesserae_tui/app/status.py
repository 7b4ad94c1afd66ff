"""When is the next consolidation? The top line: both countdowns, which fires first, and the last outcome."""

from tesserae_core.engine.state import State
from tesserae_tui.app import figures
from tesserae_tui.app.lines import Line, fit, hint, joined, spread, tail, width_of


def status_bar(project: str, state: State | None, width: int, *, read_only: bool = False) -> Line:
    """The gauges are the first thing to go when there is no room, then the program's name."""
    name: Line = [(tail(project, max(width // 5, 12)), "strong")]
    titled: Line = [("tesserae  ", "heading"), *name]
    if read_only:
        return spread(titled, [("read-only: written by the published package", "warn")], width)
    if state is None:
        return titled
    for left, cells in ((titled, 5), (titled, 0), (name, 0)):
        right = joined([*_timers(state, cells), *_remarks(state)], "   " if cells else "  ")
        if width_of(left) + width_of(right) + 2 <= width:
            return spread(left, right, width)
    return fit([*name, ("  ", ""), *right], width)


def _timers(state: State, cells: int) -> list[Line]:
    if state.mode == "stopped":
        return [[("engine stopped", "dim")]]
    if state.step and state.step != "refresh":
        return [[("consolidating: ", "dim"), (state.step, "key")]]
    if (left := state.countdown) is None:
        return [[("sleep cycle off", "dim")]]
    timers = {"idle": (left.idle, state.options.idle), "ceiling": (left.ceiling, state.options.every)}
    return [_timer(name, *seconds, first=name == left.first, cells=cells) for name, seconds in timers.items()]


def _timer(name: str, left: float | None, whole: float, *, first: bool, cells: int) -> Line:
    if left is None:
        return [(f"{name} off", "dim")]
    bar = (
        figures.gauge(1 - left / whole if whole else 1, cells, "accent" if first else "dim") if cells else []
    )
    label: Line = [(f"▸{name}", "accent") if first else (name, "dim")]
    return joined([label, bar, [(figures.countdown(left), "strong" if first else "dim")]], " ")


def _remarks(state: State) -> list[Line]:
    remarks: list[Line] = []
    if state.mode == "following":
        remarks.append([(f"engine {state.pid}", "agent")])
    if state.mode != "stopped" and not state.distillation:
        remarks.append(hint("S", "enable auto-distill"))
    elif state.outcome:
        remarks.append([("last: ", "dim"), (state.outcome.summary, "bad" if state.outcome.failures else "")])
    return remarks
