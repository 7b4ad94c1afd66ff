"""The bindings in words, for the key bar, the help, the palette and the manual."""

from collections.abc import Iterable, Iterator

from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen

from tesserae_tui.app.lines import Line, hint, joined, width_of

_NAMES = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_NAMES |= {"slash": "/", "plus": "+", "question_mark": "?", "colon": ":"}
_ALWAYS = ["help", "app.quit"]


def bind(keys: str, action: str, label: str, about: str = "") -> Binding:
    """`label` is for the key bar; one with `about` is in the help and the palette.

    Textual settles a priority key before it reads the next, so what is typed ahead of a dialog lands
    in the dialog. A field still keeps its letters.
    """
    return Binding(keys, action, label, tooltip=about, priority=True)


def key_names(binding: Binding) -> list[str]:
    return [_NAMES.get(key, key) for key in binding.key.split(",")]


def described(bindings: Iterable[BindingType]) -> list[Binding]:
    return [binding for binding in bindings if isinstance(binding, Binding) and binding.tooltip]


def applicable(screen: Screen[None]) -> Iterator[ActiveBinding]:
    """What can be done now, each action once, under its first key."""
    seen = set()
    for active in screen.active_bindings.values():
        if active.enabled and active.binding.tooltip and active.binding.action not in seen:
            seen.add(active.binding.action)
            yield active


def key_bar(screen: Screen[None], actions: list[str], width: int) -> Line:
    """As many of the actions as fit, and always help and quit."""
    bound = {active.binding.action: active.binding for active in applicable(screen)}

    def hints(names: list[str]) -> list[Line]:
        return [hint(key_names(bound[name])[0], bound[name].description) for name in names if name in bound]

    wanted, always = hints(actions), hints(_ALWAYS)
    while wanted and width_of(joined([*wanted, *always], "  ")) > width:
        wanted.pop()
    return joined([*wanted, *always], "  ")
