"""Choose one of many by typing any of its letters in order: parents, projects and the palette."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from textual.app import ComposeResult

from tesserae_tui.app.background import Lane
from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.lines import Line, spread, tail, width_of
from tesserae_tui.app.widgets.pane import Field
from tesserae_tui.app.widgets.rows import Listing, Place, Rows

T = TypeVar("T")


class Choice(NamedTuple, Generic[T]):
    value: T
    name: str
    note: str = ""


class Picker(Dialog[T]):
    """It opens at once, and takes typing while its choices load."""

    def __init__(
        self,
        heading: str,
        load: Callable[[], Sequence[Choice[T]]],
        verb: str,
        empty: str = "",
        about: str = "",
    ) -> None:
        super().__init__(heading, {"enter": verb, "↑↓": "choose", "esc": "cancel"})
        self.choices: Sequence[Choice[T]] | None = None
        self.rows: Rows[Choice[T]] = Rows(_draw)
        self.rows.can_focus = False
        self.rows.empty = [[("Looking…", "dim")]]
        self.field = Field(self.rows, placeholder=about or "Type to narrow")
        self._load, self._empty = load, empty
        self._submitted = False

    def contents(self) -> ComposeResult:
        yield from (self.field, self.rows)

    def on_mount(self) -> None:
        Lane(self).run("choices", self._load, self._offer, otherwise=lambda why: self._offer([], why))

    def on_input_changed(self) -> None:
        typed, choices = self.field.value.casefold().split(), self.choices or []
        scored = [(_distance(typed, choice), place) for place, choice in enumerate(choices)]
        ranked = sorted((score, place) for score, place in scored if score is not None)
        self.rows.show(Listing([choices[place] for _, place in ranked]), Place())

    def on_input_submitted(self) -> None:
        self._submitted = self.choices is None
        if choice := self.rows.current:
            self.action_answer(choice.value)

    def on_rows_opened(self) -> None:
        self.on_input_submitted()

    def _offer(self, choices: Sequence[Choice[T]], why: str = "") -> None:
        self.choices = choices
        self.rows.empty = [[("Nothing matches." if choices else why or self._empty, "dim")]]
        self.on_input_changed()
        if self._submitted:
            self.on_input_submitted()


def _draw(choice: Choice[T], width: int) -> Line:
    name: Line = [(choice.name, "")]
    return spread(name, [(tail(choice.note, max(width - width_of(name) - 2, width // 3)), "dim")], width)


def _distance(typed: list[str], choice: Choice[T]) -> int | None:
    """Least for the name itself, then its start, a run within it, and letters with gaps between."""
    name = choice.name.casefold()
    text, total = f"{name} {choice.note.casefold()}", 0
    for word in typed:
        if word in text:
            total += 0 if word == name else 1 if name.startswith(word) else 2 if word in name else 3
            continue
        place = first = name.find(word[0])
        for letter in word[1:]:
            place = name.find(letter, place + 1) if place >= 0 else -1
        if place < 0:
            return None
        total += 4 + place - first
    return total
