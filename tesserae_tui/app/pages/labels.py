"""The words and tones that notes, findings and turns carry on every page."""

from collections.abc import Iterable

from tesserae_core.instants import from_iso
from tesserae_core.recall.results import Hit
from tesserae_core.words import one_line
from tesserae_tui.app import figures
from tesserae_tui.app.lines import Line, Span, joined, role
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages.page import Detail
from tesserae_tui.app.themes import Tone
from tesserae_tui.app.widgets.reader import Block

_TONES: dict[Tone, tuple[str, ...]] = {
    "good": ("alive", "runbook", "command", "promoted", "pinned", "new", "fix"),
    "warn": ("changed", "gotcha", "stale", "cause", "demoted", "open"),
    "bad": ("gone", "fallback", "arbitration", "refusal", "failed"),
    "accent": ("note", "rule", "decision", "conclusion", "memo", "user", "absorbed"),
    "agent": ("assistant", "report"),
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words}
KIND_CELLS = 12
NAME_CELLS = 20
ROOM_FOR_MORE = 60
"""From this width, a row has a second column of details."""


def toned(word: str, cells: int = 0) -> Span:
    return word.ljust(cells), _TONE_OF.get(word, "dim")


def tags(labels: Iterable[str]) -> Line:
    return joined([[toned(label)] for label in labels], " ")


def gist(text: str, width: int) -> str:
    """The start of some Markdown, for a row."""
    return one_line(text, width + 20).replace("**", "")


def dated(timestamp: str | None) -> Line:
    return [(f"{figures.day(from_iso(timestamp)):>6}", "dim") if timestamp else (" " * 6, "")]


def owner(org: Org, key: str) -> Line:
    return [(role(org.name(key), NAME_CELLS), "agent")]


def timed(timestamp: str | None) -> Line:
    return [(figures.moment(from_iso(timestamp)), "dim")] if timestamp else []


def in_full(node: Hit, org: Org, *facts: Line) -> Detail:
    """A note or finding for the reader: what it says, then what it is."""
    repeats_title = " ".join(node.text.replace("`", "").split()).startswith(
        node.title.replace("`", "").rstrip("…")
    )
    title: list[Block] = [] if repeats_title else [[(node.title, "strong")]]
    about: list[Line] = [
        [toned(node.kind)],
        [(org.name(node.agent), "agent")],
        tags(node.labels),
        timed(node.timestamp),
    ]
    return Detail([*title, node.text, [], joined([*about, *facts, [(node.id, "dim")]])], node.text)
