"""What every dialog shares: a titled box, a line of keys, and Esc to leave it."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import flat, hint, joined
from tesserae_tui.app.widgets.banner import Banner

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Returns `None` when it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [bind("escape", "answer(None)", "cancel")]

    def __init__(self, heading: str, keys: dict[str, str]) -> None:
        super().__init__()
        self.heading = heading
        self.keys = keys

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(flat(self.heading))
            yield from self.contents()
            yield Banner(lambda _: [joined([hint(*key) for key in self.keys.items()], "   ")], id="choices")

    def on_mount(self) -> None:
        self.focus_next()

    def action_answer(self, value: T | None) -> None:
        if self.is_active:  # a second key may be on its way already
            self.dismiss(value)
