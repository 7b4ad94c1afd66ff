"""A question before anything is spent, fetched or switched on."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import Line, joined, to_text
from tesserae_tui.app.themes import tones


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter,y", "agree", "yes"),
        bind("n,q", "answer(None)", "no"),
    ]

    def __init__(self, heading: str, paragraphs: list[Line] | None, verb: str) -> None:
        """With no paragraphs it waits for `state`. No key typed before the facts are shown is a yes."""
        super().__init__(heading, {"enter": verb, "esc": "cancel"})
        self.paragraphs = paragraphs
        self._text = Static()

    def contents(self) -> ComposeResult:
        yield self._text

    def on_mount(self) -> None:
        self._draw()

    def state(self, paragraphs: list[Line]) -> None:
        self.paragraphs = paragraphs
        self._draw()

    def action_agree(self) -> None:
        if self.paragraphs:
            self.action_answer(True)

    def _draw(self) -> None:
        paragraphs = self.paragraphs or [[("Working out what it would cost…", "dim")]]
        self._text.update(to_text(joined(paragraphs, "\n\n"), tones(self.app)))
