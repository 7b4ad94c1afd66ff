"""The box round a pane, and the bare containers between boxes.

Textual's own borders restyle every widget inside when the focus moves, and redraw every line when a
subtitle changes. That is most of the time that a key may take, so the box is drawn here instead.
"""

from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tesserae_tui.app.lines import Line, tail, to_strip, width_of
from tesserae_tui.app.themes import Tone, tones


class Holder(Widget):
    BLANK = True


class Frame(Widget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.active = False
        self._caption = ""
        self._drawn: object = None
        self._strips: list[Strip] = []

    def light(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self.refresh()

    def caption(self, text: str) -> None:
        if text != self._caption:
            self._caption = text
            self.refresh(Region(-1, self.size.height, self.outer_size.width, 1))

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.region.size
        edge: Tone = "accent" if self.active else "faint"
        title: Line = [("╭─", edge), (f" {self.title} ", "key" if self.active else "dim")]
        caption: Line = [
            (f" {tail(self._caption, width - 6)} " if self._caption else "", "dim"),
            ("─╯", edge),
        ]
        lines: list[Line] = [
            [*title, ("─" * (width - width_of(title) - 1), edge), ("╮", edge)],
            [("│", edge), (" " * (width - 2), ""), ("│", edge)],
            [("╰" + "─" * (width - width_of(caption) - 1), edge), *caption],
        ]
        if (drawn := (lines, crop, self.app.theme)) != self._drawn:
            self._drawn, self._strips = drawn, [self._finished(line, width, crop) for line in lines]
        top, side, bottom = self._strips
        return [top if y == 0 else bottom if y == height - 1 else side for y in crop.line_range]

    def _finished(self, line: Line, width: int, crop: Region) -> Strip:
        background = self.background_colors[1]
        strip = to_strip(line, width, tones(self.app), Style(bgcolor=background.rich_color))
        for one in self.get_line_filters():
            strip = strip.apply_filter(one, background)
        return strip.crop(*crop.column_span)
