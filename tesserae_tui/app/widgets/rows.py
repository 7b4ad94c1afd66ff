"""The one list of the app. It draws only the rows on screen, so its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import compress
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.style import Style
from textual import events
from textual.binding import BindingType
from textual.message import Message
from textual.strip import Strip

from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import Line, to_strip, to_text
from tesserae_tui.app.themes import tones
from tesserae_tui.app.widgets.scrolling import Scrolling

T = TypeVar("T")
Draw = Callable[[T, int], Line]


class Heading(NamedTuple):
    """A row that the cursor passes over."""

    title: str
    note: str = ""


class Listing(Generic[T]):
    """Rows with what finds and filters them, worked out in the thread that loaded them."""

    def __init__(
        self,
        rows: Sequence[T | Heading] = (),
        key: Callable[[T], Hashable] = id,
        words: Callable[[T], str] = str,
    ) -> None:
        self.rows = rows
        self.keys = [None if isinstance(row, Heading) else key(row) for row in rows]
        self.words = ["" if isinstance(row, Heading) else words(row).casefold() for row in rows]
        self.total = len(rows) - self.keys.count(None)

    def where(self, holds: Callable[[T], bool]) -> "Listing[T]":
        """Some of the rows, without headings. Their keys and words are shared, and not made again."""
        kept = [not isinstance(row, Heading) and holds(row) for row in self.rows]
        some: Listing[T] = Listing()
        some.rows, some.total = list(compress(self.rows, kept)), sum(kept)
        some.keys, some.words = list(compress(self.keys, kept)), list(compress(self.words, kept))
        return some

    def matching(self, typed: str) -> Sequence[int]:
        """The places of the rows that hold every word typed."""
        places: Sequence[int] = range(len(self.rows))
        words = self.words
        for word in typed.casefold().split():
            places = [place for place in places if word in words[place]]
        return places


class Place(NamedTuple):
    """Where the reader was: enough to come back to the same row at the same height."""

    key: Hashable = None
    row: int = 0
    top: int = 0
    typed: str = ""


class Rows(Scrolling, Generic[T], can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("down,j", "move(1)", "down", "Next row"),
        bind("up,k", "move(-1)", "up", "Previous row"),
        bind("pagedown", "page(1)", "page down", "Next page"),
        bind("pageup", "page(-1)", "page up", "Previous page"),
        bind("g,home", "first", "first", "First row"),
        bind("G,end", "last", "last", "Last row"),
    ]

    class Moved(Message):
        """Another row is under the cursor, or the same row with new contents."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Rows.Moved)

    class Opened(Message):
        """The row under the cursor was clicked twice."""

    def __init__(self, draw: Draw[T], *, follows_tail: bool = False) -> None:
        super().__init__()
        self.draw = draw
        self.follows_tail = follows_tail
        self.listing: Listing[T] = Listing()
        self.empty: list[Line] = []
        self.typed = ""
        self.cursor = 0
        self.lit = False
        """Drawn as focused, while a field takes the keys on its behalf."""
        self._shown: Sequence[int] = ()

    @property
    def current(self) -> T | None:
        row = self.listing.rows[self._shown[self.cursor]] if self._shown else None
        return None if isinstance(row, Heading) else row

    @property
    def place(self) -> Place:
        key = self.listing.keys[self._shown[self.cursor]] if self._shown else None
        return Place(key, self.cursor, self.scroll_offset.y, self.typed)

    @property
    def tally(self) -> str:
        total = self.listing.total
        return f"{len(self._shown):,} of {total:,}" if self.typed.strip() else f"{total:,}" if total else ""

    def show(self, listing: Listing[T], place: Place | None = None) -> None:
        """New rows, with the cursor on the row it was on unless another place is given."""
        following = place is None and self.follows_tail and self._at_tail()
        scrolled_away = place is None and not 0 <= self.cursor - self.scroll_offset.y < max(
            self.size.height, 1
        )
        place = place or self.place
        self.listing, self.typed = listing, place.typed
        self._shown = listing.matching(place.typed)
        self.set_length(len(self._shown), place.top)
        row = place.row
        if place.key is not None:
            with suppress(ValueError):
                row = self._shown.index(listing.keys.index(place.key))
        self._go(len(self._shown) - 1 if following else row)
        if scrolled_away and not following:  # with the wheel, which leaves the cursor behind
            self.scroll_to(y=place.top, animate=False, force=True)

    def explain(self, empty: list[Line]) -> None:
        """What to show while there is no row."""
        if empty != self.empty:
            self.empty = empty
            self.refresh()

    def narrow(self, typed: str) -> None:
        self.show(self.listing, Place(self.place.key, typed=typed))

    def action_move(self, step: int) -> None:
        self._go(self.cursor + step, step)

    def action_page(self, step: int) -> None:
        self._go(self.cursor + step * max(1, self.size.height - 1), step)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(len(self._shown) - 1)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        row = offset.y + self.scroll_offset.y
        if row == self.cursor and event.chain > 1:
            self.post_message(self.Opened())
        elif row < len(self._shown):
            self._go(row)

    def on_resize(self) -> None:
        self._reveal()

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style of a list depends on the focus, so it is redrawn without being restyled."""
        self.refresh()

    def line(self, index: int, width: int, base: Style) -> Strip:
        styles = tones(self.app)
        if not self._shown:
            return self._empty_line(index, width) if self.empty or self.typed else Strip.blank(width, base)
        if index >= len(self._shown):
            return Strip.blank(width, base)
        row = self.listing.rows[self._shown[index]]
        line: Line
        if isinstance(row, Heading):
            line = [(f" {row.title}", "heading"), (f" {row.note}", "dim")]
        elif index == self.cursor:
            lit = self.has_focus or self.lit
            base += styles["cursor" if lit else "resting"]
            line = [("▌", "accent") if lit else ("▏", "dim"), *self.draw(row, width - 1)]
        else:
            line = [(" ", ""), *self.draw(row, width - 1)]
        return to_strip(line, width, styles, base)

    def _empty_line(self, y: int, width: int) -> Strip:
        lines: list[Line] = [[("Nothing matches. ", ""), ("esc", "key"), (" clears the filter.", "dim")]]
        console, styles = self.app.console, tones(self.app)
        wrapped = [
            part
            for line in (lines if self.typed.strip() and self.listing.total else self.empty)
            for part in to_text(line, styles).wrap(console, max(width - 1, 1))
        ]
        if y >= len(wrapped):
            return Strip.blank(width, self.rich_style)
        strip = Strip.join([Strip.blank(1), Strip(wrapped[y].render(console))])
        return strip.adjust_cell_length(width).apply_style(self.rich_style)

    def _at_tail(self) -> bool:
        return self.cursor >= len(self._shown) - 1 and self.scroll_offset.y >= self.max_scroll_y

    def _go(self, row: int, step: int = 1) -> None:
        last = len(self._shown) - 1
        row = max(0, min(row, last))
        ahead, behind = range(row, last + 1), range(min(row, last), -1, -1)
        ways = (ahead, behind) if step > 0 else (behind, ahead)
        keys = self.listing.keys
        row = next((one for way in ways for one in way if keys[self._shown[one]] is not None), 0)
        self.refresh_line(self.cursor)
        self.cursor = row
        self.refresh_line(row)
        self._reveal()
        self.post_message(self.Moved())

    def _reveal(self) -> None:
        """Scroll no further than shows the cursor, and the row before it, which may be its heading."""
        if height := self.size.height:
            top = max(min(self.scroll_offset.y, self.cursor - 1), self.cursor - height + 1, 0)
            self.scroll_to(y=top, animate=False, force=True)
