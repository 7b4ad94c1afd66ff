"""What the rules share: a cheap way to find where to look, and a sense of what a secret looks like."""

import re
from collections.abc import Iterator
from functools import cache

MARK = "[redacted]"

Span = tuple[int, int]

VALUE = (
    r"(?:[bru]?(?P<quote>\\{0,3}[\"'`])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){0,4096}+)(?P=quote)"
    r"|\\{0,3}[\"'`]?(?P<bare>(?:[^\s\"'`\\]|\\(?![nrt\"'\\]))++))"
)
"""A quoted string, whose quotes may be JSON-escaped, or else one word."""

_PLACEHOLDER = r"""(?x)
    \$(?:[{(].*|[A-Z_][A-Z_0-9]*|[a-z_]+|[a-z][A-Za-z_]+|\d|env:\w+)(?:[/:.@].*)?
  | <[^<>]*>.{0,3} | <[A-Za-z_-]+ | \#?\{.* | %(?:\w+%|\(\w+\)s|[svq]) | \[[A-Za-z _-]*\]?
  | [^\w\x80-\U0010ffff]* | [•●…]+
  | (?i: (?:[a-z_-]{0,12}[_-])?(?:x{3,}|\*{3,}|\.{3}|…) | (?:your|insert|enter|replace)[ _-][a-z _-]*
       | [a-z _-]*[ _-]here | redacted | placeholder
       | none | null | nil | undefined | true | false | yes | no )
"""


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled when a cue first calls for it, as most runs need few of the rules."""
    return re.compile(source, re.ASCII)


def places(folded: bytes, cue: bytes) -> Iterator[int]:
    at = folded.find(cue)
    while at >= 0:
        yield at
        at = folded.find(cue, at + len(cue))


def matches(text: str, folded: bytes, cue: bytes, source: str) -> Iterator[re.Match[str]]:
    """The pattern's matches that begin at a cue. They never overlap, which keeps the work linear."""
    at = folded.find(cue)
    while at >= 0:
        match = pattern(source).match(text, at)
        if match:
            yield match
        at = folded.find(cue, match.end() if match else at + 1)


def value_span(match: re.Match[str]) -> Span:
    """Where a matched `VALUE` lies, without its quotes or the punctuation of the sentence round it."""
    if match["quote"]:
        return match.span("quoted")
    start = match.start("bare")
    return start, start + len(match["bare"].rstrip(",;.:)]}"))


def is_placeholder(value: str) -> bool:
    """Whether this only stands for a secret, as `$TOKEN`, `<your-key>` and our own mark do."""
    return value.startswith(MARK[:-1]) or bool(pattern(_PLACEHOLDER).fullmatch(value))


def is_scrambled(value: str, shortest: int) -> bool:
    """Whether this is one word that no one would take for a name or a number."""
    if len(value) < shortest or " " in value or not value.isascii():
        return False
    if pattern(r"[A-Za-z]\d|\d[A-Za-z]|[A-Za-z][_-]\d{3}|[A-Za-z][!@#$%^&*+][A-Za-z\d]").search(value):
        return True
    return len(value) >= 16 and len(pattern("[a-z][A-Z]").findall(value)) * 5 > len(value)
