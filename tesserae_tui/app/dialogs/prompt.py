"""One line of text, checked while it is typed."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Input, Static

from tesserae_tui.app.background import Lane
from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.lines import flat, to_text
from tesserae_tui.app.themes import Tone, tones
from tesserae_tui.app.widgets.pane import Field


class Prompt(Dialog[str]):
    def __init__(
        self, heading: str, about: str, verb: str, value: str = "", check: Callable[[str], str] | None = None
    ) -> None:
        """`check` says what would come of the text, or raises with why it will not do."""
        super().__init__(heading, {"enter": verb, "esc": "cancel"})
        self.about, self.value, self.check = about, flat(value), check
        self.verdict = Static(id="verdict")
        self._lane = Lane(self)

    def contents(self) -> ComposeResult:
        yield Static(to_text([(self.about, "dim")], tones(self.app)))
        yield Field(value=self.value)
        if self.check:
            yield self.verdict

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._is_new(event.value):
            self._judge(event.value, partial(self._say, "✓", "good"))
        else:
            self._lane.run("check", str, self.verdict.update)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._is_new(event.value):
            self._judge(event.value, lambda _: self.action_answer(event.value.strip()))
        else:
            self.action_answer(None)

    def _is_new(self, text: str) -> bool:
        return text.strip() not in ("", self.value.strip())

    def _judge(self, text: str, then: Callable[[str], None]) -> None:
        self._lane.run(
            "check", partial(self.check or str, text), then, otherwise=partial(self._say, "✗", "bad")
        )

    def _say(self, mark: str, tone: Tone, text: str) -> None:
        self.verdict.update(to_text([(f"{mark} {text}", tone)], tones(self.app)))
