"""The text of the row under the cursor, laid out in a thread so that no length of it delays a key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tesserae_tui.app import tuning
from tesserae_tui.app.background import Lane
from tesserae_tui.app.lines import Line, to_text
from tesserae_tui.app.themes import tones
from tesserae_tui.app.widgets.scrolling import Scrolling

Block = Line | str
"""A line that wraps, or Markdown."""


class Reader(Scrolling, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = ()
        self.strips: list[Strip] = []
        self._sought = ""
        self._laid_out: object = None
        self._lane = Lane(self)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._lay_out())

    def on_resize(self) -> None:
        self._lay_out()

    def show(self, blocks: Sequence[Block], sought: str = "") -> None:
        """The words of `sought` are marked wherever they occur."""
        if (blocks, sought) != (self.blocks, self._sought):
            self.blocks, self._sought = blocks, sought
            self._lay_out(to_top=True)

    def turn_page(self, step: int) -> None:
        self.scroll_to(y=self.scroll_offset.y + step * max(1, self.size.height // 2), animate=False)

    def line(self, index: int, width: int, base: Style) -> Strip:
        strip = self.strips[index] if index < len(self.strips) else Strip.blank(width)
        strip = _marked(strip, self._sought, tones(self.app)["found"]) if self._sought else strip
        return strip.adjust_cell_length(width).apply_style(base)

    def _lay_out(self, *, to_top: bool = False) -> None:
        width = self.size.width - 1
        wanted = (self.blocks, self._sought, width, self.app.theme)
        if width > 0 and wanted != self._laid_out:
            self._laid_out = wanted
            work = partial(lay_out, self.blocks, width, tones(self.app), self.app.current_theme.dark)
            self._lane.run("text", work, partial(self._take, to_top=to_top))

    def _take(self, strips: list[Strip], *, to_top: bool) -> None:
        self.strips = strips
        self.set_length(len(strips), 0 if to_top else self.scroll_offset.y)


def _marked(strip: Strip, sought: str, style: Style) -> Strip:
    """Done to a line as it is drawn, so that a long text costs no more than a short one."""
    words = sorted({word for word in sought.split() if len(word) > 2 or not word.isascii()}, key=len)
    if not words:
        return strip
    pattern = re.compile(f"({'|'.join(map(re.escape, reversed(words)))})", re.IGNORECASE)
    return Strip(
        Segment(piece, (segment.style or Style()) + style if place % 2 else segment.style)
        for segment in strip
        for place, piece in enumerate(pattern.split(segment.text))
    )


def lay_out(blocks: Sequence[Block], width: int, styles: Mapping[str, Style], dark: bool) -> list[Strip]:
    if not blocks:
        return []
    from tesserae_tui.app.prose import Prose, markdown_theme

    def parts(block: Block) -> Iterator[RenderableType]:
        if not isinstance(block, str):
            yield to_text(block, styles)
        elif len(block) <= tuning.MARKDOWN_CHARS:
            yield Prose(block, dark=dark)
        else:
            yield from (to_text([(line, "")], styles) for line in block.split("\n"))

    console = Console(width=width, theme=markdown_theme(styles), color_system="truecolor", _environ={})
    strips: list[Strip] = []
    for part in (part for block in blocks for part in parts(block)):
        lines = [Strip(line) for line in console.render_lines(part, pad=False)]
        starts_with_gap = isinstance(part, Prose) and lines and not lines[0].text.strip()
        strips += lines[1:] if starts_with_gap else lines or [Strip([])]
    return strips
