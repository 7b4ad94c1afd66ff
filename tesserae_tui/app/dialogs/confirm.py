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
        bind("y", "answer(True)", "yes"),
        bind("enter", "enter", "yes"),
        bind("n,q", "answer(None)", "no"),
    ]

    def __init__(self, heading: str, paragraphs: list[Line], verb: str, *, enter: bool = True) -> None:
        """A question that comes up by itself takes no Enter, which may have been meant for a list."""
        super().__init__(heading, {"enter" if enter else "y": verb, "esc": "cancel"})
        self.paragraphs = paragraphs

    def contents(self) -> ComposeResult:
        yield Static(to_text(joined(self.paragraphs, "\n\n"), tones(self.app)))

    def action_enter(self) -> None:
        if "enter" in self.keys:
            self.action_answer(True)
