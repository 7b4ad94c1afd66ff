"""Is it working, and at what cost? The job in hand, over the log of all that has happened."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from textual.app import ComposeResult

from tesserae_core.events import CycleStep, Distilling, Event, Notice, Progress
from tesserae_core.words import count
from tesserae_tui.app import figures, tuning
from tesserae_tui.app.lines import Line, joined, spread, words_of
from tesserae_tui.app.org import Org
from tesserae_tui.app.themes import Tone
from tesserae_tui.app.widgets.banner import Banner
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.app.widgets.rows import Listing, Rows

_LEVELS: dict[str, Line] = {"info": [], "warning": [("warning ", "warn")], "error": [("error ", "bad")]}
_STEPS: dict[str, tuple[str, Tone]] = {
    "waiting": ("·", "dim"),
    "running": ("▸", "accent"),
    "done": ("✓", "good"),
    "skipped": ("–", "dim"),
    "failed": ("✗", "bad"),
}


class Entry(NamedTuple):
    at: int
    line: Line


class LogPane(Pane[Entry]):
    TITLE = "3 Distill"

    def __init__(self, now: Callable[[], int]) -> None:
        super().__init__(Rows(_draw, follows_tail=True))
        self.org = Org()
        self.entries: deque[Entry] = deque(maxlen=tuning.LOG_LINES)
        self.rows.empty = [[("Imports, distillations and cycles are logged here.", "dim")]]
        self._now = now
        self._job = ""
        self._progress: Progress | Distilling | None = None
        self._steps: dict[str, str] = {}
        self._listing_due = False
        self._meter = Banner(self._draw_meter, id="meter")
        self._meter.display = False

    def compose(self) -> ComposeResult:
        yield from (self.field, self.rows, self._meter)

    def hints(self) -> list[str]:
        return ["cancel", "distill", "retry", "consolidate", "changes", "enable", "filter_here", "open"]

    def copy(self, then: Callable[[str], object]) -> None:
        if entry := self.rows.current:
            then(words_of(entry.line))

    def write(self, line: Line) -> None:
        """A burst of lines is listed once."""
        self.entries.append(Entry(self._now(), line))
        if not self._listing_due:
            self._listing_due = True
            self.call_later(self._list)

    def working(self, job: str) -> None:
        """Name the job in hand, or none."""
        if job != self._job:
            self._job, self._progress, self._steps = job, None, {}
            self._meter.display = bool(job)
            self._meter.redraw()

    def hear(self, event: Event) -> None:
        if isinstance(event, Notice):
            self.write([*_LEVELS[event.level], (event.message, "")])
        elif isinstance(event, CycleStep):
            self._steps[event.step], self._progress = event.status, None
            if event.status != "running":
                mark, tone = _STEPS[event.status]
                self.write([(f"{mark} {event.step} ", tone), (event.detail or event.status, "")])
        else:
            self._progress = event
        self._meter.redraw()

    def _list(self) -> None:
        self._listing_due = False
        self.rows.show(Listing(list(self.entries), words=lambda entry: words_of(entry.line)))

    def _draw_meter(self, width: int) -> list[Line]:
        progress = self._progress
        top: Line = [(self._job, "strong")]
        if self._steps:
            marks = {
                step: _STEPS[self._steps.get(step, "waiting")] for step in ("compress", "fade", "associate")
            }
            top = joined([[(f"{mark} {step}", tone)] for step, (mark, tone) in marks.items()], " ")
        elif isinstance(progress, Distilling):
            top = _spending(progress) or top
        bottom: Line = [("working…", "dim")]
        if progress:
            name = progress.step if isinstance(progress, Progress) else self.org.name(progress.agent)
            bar = figures.gauge(progress.done / max(progress.total, 1), 8)
            bottom = [*bar, (f" {progress.done:,}/{progress.total:,} ", ""), (name, "agent")]
        return [top, spread(bottom, [("x", "key"), (" cancel", "dim")], width)]


def _spending(progress: Distilling) -> Line:
    calls = count(progress.calls, "call")
    if progress.max_calls is not None:
        calls = f"{progress.calls}/{count(progress.max_calls, 'call')}"
    parts: list[tuple[object, Line]] = [
        (progress.calls or progress.max_calls, [(calls, "strong")]),
        (progress.cached, [(f"{progress.cached} cached", "")]),
        (progress.fallbacks, [(count(progress.fallbacks, "fallback"), "bad")]),
    ]
    return joined([line for shown, line in parts if shown])


def _draw(entry: Entry, width: int) -> Line:
    return [(f"{figures.time_of_day(entry.at)} ", "dim"), *entry.line]
