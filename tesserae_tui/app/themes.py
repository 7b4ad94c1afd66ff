"""The two themes, and the tones that every line of the app is drawn in."""

from functools import lru_cache
from typing import Any, Literal

from rich.style import Style
from textual.app import App
from textual.theme import Theme

Tone = Literal["", "dim", "faint", "strong", "accent", "agent", "good", "warn", "bad", "key", "heading"]

DARK = Theme(
    name="dark",
    primary="#7aa2f7",
    secondary="#5fd0c5",
    accent="#c4a1ff",
    success="#9ece6a",
    warning="#e8b45f",
    error="#f7768e",
    foreground="#d5dbee",
    background="#14161f",
    surface="#1b1e2b",
    panel="#283050",
    variables={"dim": "#8d96b5", "faint": "#454d6b", "input-selection-background": "#36427a"},
)
LIGHT = Theme(
    name="light",
    primary="#2455c3",
    secondary="#07706b",
    accent="#7640c4",
    success="#33700f",
    warning="#915800",
    error="#c0233f",
    foreground="#232838",
    background="#fbfaf6",
    surface="#f0efe9",
    panel="#d9e2f7",
    dark=False,
    variables={"dim": "#5f667c", "faint": "#b4b8c6", "input-selection-background": "#b9caf2"},
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}


def tones(app: App[Any]) -> dict[str, Style]:
    """By `Tone`; `found` for a word searched for; `cursor` for its row, or `resting` out of focus."""
    return _tones(app.theme)


@lru_cache
def _tones(name: str) -> dict[str, Style]:
    theme = THEMES[name]
    return {
        "": Style(color=theme.foreground),
        "dim": Style(color=theme.variables["dim"]),
        "faint": Style(color=theme.variables["faint"]),
        "strong": Style(color=theme.foreground, bold=True),
        "accent": Style(color=theme.primary),
        "agent": Style(color=theme.secondary),
        "good": Style(color=theme.success),
        "warn": Style(color=theme.warning),
        "bad": Style(color=theme.error),
        "key": Style(color=theme.primary, bold=True),
        "heading": Style(color=theme.accent, bold=True),
        "found": Style(color=theme.warning, bold=True, underline=True),
        "cursor": Style(bgcolor=theme.panel),
        "resting": Style(bgcolor=theme.surface),
    }
