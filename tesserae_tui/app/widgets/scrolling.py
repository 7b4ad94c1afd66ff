"""Lines that scroll, of which only those on screen are drawn."""

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from tesserae_tui.app.themes import tones


class Scrolling(ScrollView):
    """Its last column is its own scrollbar: Textual's lays the whole screen out whenever it comes or goes."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._canvas = 0, 0, Style(), range(0)

    def line(self, index: int, width: int, base: Style) -> Strip:
        raise NotImplementedError

    def set_length(self, lines: int, top: int) -> None:
        self.set_reactive(Widget.virtual_size, Size(0, lines))
        self.scroll_to(y=min(top, self.max_scroll_y), animate=False, force=True)
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), length, top = self.size, self.virtual_size.height, self.scroll_offset.y
        thumb = range(0)
        if length > height:
            cells = max(1, height * height // length)
            first = round(top * (height - cells) / (length - height))
            thumb = range(first, first + cells)
        self._canvas = top, width - 1, self.rich_style, thumb  # too slow to ask for at each line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        top, width, base, thumb = self._canvas
        bar = Segment("▐", base + tones(self.app)["faint"]) if y in thumb else Segment(" ", base)
        return Strip([*self.line(top + y, width, base), bar], width + 1)
