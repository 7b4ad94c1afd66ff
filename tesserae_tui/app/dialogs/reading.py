"""Text too long for where it stands: the help, an error, a log line."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.keys import bind
from tesserae_tui.app.widgets.reader import Block, Reader


class Reading(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter,q,question_mark,f1", "answer(None)", "close"),
        bind("down,j,J,pagedown,space", "turn(1)", "down"),
        bind("up,k,K,pageup", "turn(-1)", "up"),
    ]

    def __init__(self, heading: str, blocks: Sequence[Block]) -> None:
        super().__init__(heading, {"↑↓": "scroll", "esc": "close"})
        self.reader = Reader()
        self.reader.blocks = blocks

    def contents(self) -> ComposeResult:
        yield self.reader

    def action_turn(self, step: int) -> None:
        self.reader.turn_page(step)
