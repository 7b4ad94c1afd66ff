"""A line of the screen as plain text and tones. No markup is ever parsed, so text stays text."""

from collections.abc import Mapping

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from tesserae_tui.app.themes import Tone
from tesserae_tui.plain import plain

Span = tuple[str, Tone]
Line = list[Span]

_BREAKS = str.maketrans("\n\t\u2028\u2029", "    ")
_CHARS_PER_CELL = 4
"""Combining marks take no cell, so more characters than cells are looked at."""


def width_of(line: Line) -> int:
    return sum(cell_len(flat(text)) for text, _ in line)


def words_of(line: Line) -> str:
    return "".join(text for text, _ in line)


def flat(text: str) -> str:
    return plain(text).translate(_BREAKS)


def fit(line: Line, width: int) -> Line:
    """Safe to show and exactly `width` cells: padded, or cut with an ellipsis."""
    safe: Line = [(flat(text[: max(width, 1) * _CHARS_PER_CELL]), tone) for text, tone in line]
    if (spare := width - sum(cell_len(text) for text, _ in safe)) >= 0:
        return [*safe, (" " * spare, "")]
    cut: Line = []
    for text, tone in safe:
        if cell_len(text) >= width:
            return [*cut, (set_cell_size(text, width - 1) + "…", tone)] if width > 0 else cut
        cut.append((text, tone))
        width -= cell_len(text)
    return cut


def spread(left: Line, right: Line, width: int) -> Line:
    """`right` at the right edge, and as much of `left` as there is room for."""
    room = width - width_of(right) - 1
    return [*fit(left, room), (" ", ""), *right] if right and room > 0 else left


def tail(text: str, width: int) -> str:
    """Cut at the front, because a key or a path ends in what tells it apart."""
    text = flat(text)
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return f"…{text}"


def role(name: str, width: int) -> str:
    """A plugin's role gives up the plugin's name before any of its own."""
    name = flat(name)
    if cell_len(name) <= width:
        return name
    own = name.rpartition(":")[2]
    return f"…:{own}" if cell_len(own) + 2 <= width else words_of(fit([(own, "")], width)).rstrip()


def to_strip(line: Line, width: int, styles: Mapping[str, Style], base: Style) -> Strip:
    return Strip([Segment(text, base + styles[tone]) for text, tone in fit(line, width) if text], width)


def to_text(line: Line, styles: Mapping[str, Style]) -> Text:
    """For a line that may wrap."""
    return Text.assemble(*((plain(text), styles[tone]) for text, tone in line))


def hint(key: str, does: str) -> Line:
    return [(key, "key"), (f" {does}", "dim")]


def joined(parts: list[Line], gap: str = " · ") -> Line:
    line: Line = []
    for part in filter(None, parts):
        line += [(gap, "faint"), *part] if line else part
    return line
