"""Transcript text as Markdown with highlighted code. It gains emphasis, and never links or loses a word."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.style import Style
from rich.syntax import Syntax
from rich.theme import Theme

from tesserae_tui.plain import plain

_SWALLOWING = ["link", "image", "autolink", "reference", "entity", "escape", "lheading", "code", "table"]
"""Rules that would hide an address, decode a control character, eat a backslash or cut a cell."""
_PARSER = MarkdownIt("commonmark", {"html": False}).disable(_SWALLOWING)


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Syntax(
            str(self.text).rstrip(), self.lexer_name, theme=self.theme, word_wrap=True, padding=(0, 1)
        )


class Prose(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _Heading,
        "fence": _Code,
    }

    def __init__(self, text: str, *, dark: bool) -> None:
        super().__init__("", code_theme="one-dark" if dark else "friendly", hyperlinks=False)
        self.parsed = _PARSER.parse(plain(text))
        for token in self.parsed:
            token.children = token.children and list(_as_written(token.children))


def markdown_theme(styles: Mapping[str, Style]) -> Theme:
    tones = {"code": "agent", "block_quote": "dim", "item.bullet": "accent", "item.number": "accent"}
    tones |= {"hr": "faint", **{f"h{level}": "heading" for level in range(1, 7)}}
    return Theme({f"markdown.{name}": styles[tone] for name, tone in tones.items()})


def _as_written(tokens: list[Token]) -> Iterator[Token]:
    """People break lines on purpose, and `__init__` is a name."""
    for token in tokens:
        if token.type == "softbreak":
            yield Token("hardbreak", "br", 0)
        elif token.markup.startswith("_"):
            yield Token("text", "", 0, content=token.markup)
        else:
            yield token
