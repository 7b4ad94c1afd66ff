"""A titled box around a list, with a field that filters it."""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import BindingType
from textual.message import Message
from textual.widgets import Input

from tesserae_tui.app.keys import bind
from tesserae_tui.app.widgets.frame import Frame
from tesserae_tui.app.widgets.rows import Rows

T = TypeVar("T")


class Field(Input):
    """A line of typing that steers a list: the arrows move its cursor."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("down", "steer(1)", "down"),
        bind("up", "steer(-1)", "up"),
    ]

    def __init__(self, rows: Rows[T] | None = None, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, compact=True)
        self.rows = rows
        self.cursor_blink = False

    def action_steer(self, step: int) -> None:
        if self.rows:
            self.rows.action_move(step)

    def on_focus(self) -> None:
        self._light(True)

    def on_blur(self) -> None:
        self._light(False)

    def _light(self, lit: bool) -> None:
        if self.rows is not None:
            self.rows.lit = lit
            self.rows.refresh()


class Pane(Frame, Generic[T]):
    TITLE: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("f", "filter", "filter", "Filter this list as you type"),
    ]

    class Changed(Message):
        """What the keys would do here is no longer the same."""

    def __init__(self, rows: Rows[T]) -> None:
        super().__init__(self.TITLE)
        self.rows = rows
        self.field = Field(rows)
        self.field.display = False

    def hints(self) -> list[str]:
        """The actions for the key bar, the most useful first."""
        raise NotImplementedError

    def copy(self, then: Callable[[str], object]) -> None:
        """Pass on what `y` puts on the clipboard."""
        raise NotImplementedError

    def tally(self) -> str:
        return self.rows.tally

    def enter(self) -> None:
        self.screen.set_focus(self.rows)

    def back(self) -> bool:
        """Take one step back within the pane, if there is one to take."""
        if not self.field.display:
            return False
        self.close_field()
        self.rows.narrow("")
        return True

    def open_field(self, typed: str, placeholder: str, *, focus: bool = True) -> None:
        with self.field.prevent(Input.Changed):
            self.field.value = typed
        self.field.placeholder, self.field.display = placeholder, True
        if focus:
            self.screen.set_focus(self.field)

    def close_field(self) -> None:
        if self.field.has_focus:
            self.enter()
        self.field.display = False

    def action_filter(self) -> None:
        self.open_field(self.rows.typed, "Filter")

    def typed(self, text: str) -> None:
        self.rows.narrow(text)

    def submitted(self) -> None:
        self.enter()
        if not self.field.value:
            self.close_field()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.typed(event.value)

    def on_input_submitted(self) -> None:
        self.submitted()

    def on_click(self, event: events.Click) -> None:
        if not self.has_focus_within:
            self.enter()

    def on_rows_moved(self) -> None:
        self.caption(self.tally())
        self.post_message(self.Changed())
