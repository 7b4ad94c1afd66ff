"""A few fixed lines: the status bar, the key bar, an agent's card."""

from collections.abc import Callable

from textual.strip import Strip
from textual.widget import Widget

from tesserae_tui.app.lines import Line, to_strip
from tesserae_tui.app.themes import tones


class Banner(Widget):
    """Its lines are drawn for the width it has, and it repaints only when they differ."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[int], list[Line]], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: tuple[int, list[Line]] = (-1, [])

    @property
    def lines(self) -> list[Line]:
        if self._drawn[0] != self.size.width:
            self._drawn = (self.size.width, self._draw(self.size.width))
        return self._drawn[1]

    def redraw(self) -> None:
        before, self._drawn = self._drawn, (-1, [])
        if self.size.width and self.lines != before[1]:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else []
        return to_strip(line, self.size.width, tones(self.app), self.rich_style)
