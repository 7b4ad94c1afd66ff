"""A statement as sentences and tokens that keep its values and its small words.

Search terms will not do here: they drop `before` and `not`, and make `'x_'` and `'_x'` one word.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tesserae_core.words import terms


class Token(NamedTuple):
    word: str
    """In lower case and without apostrophes; for a literal, what stood between its quotes."""
    literal: bool = False
    """Quoted, or shaped like a number, flag, path or identifier."""


PAUSE = Token(",")
STOP = Token(".")

REPLYING = " (replying to: "

_ABBREVIATIONS = ("e.g.", "i.e.", " vs.", " cf.", "E.g.")
_FULL_STOP = r"[.!?。！？](?:[*\"”)]{0,3}\s+|(?<=[。！？]))"
_PIECE = r"`+[^`\n]{1,200}`+\S*|['\"‘“][^'\"’”\n]{1,80}['\"’”](?![A-Za-z])\S*|\S+"
_QUOTED = r"(?:`+([^`]+)`+|['\"‘“]([^'\"’”]+)['\"’”])(.*)"
_LITERAL = r"^--?\w|[\d_/@=<>+#$~]|\w\.\w|^\.\w"
_TRIM = "*,;:!?()[]'\"‘’“”«»`…。！？，、—–"


def wordlist(text: str) -> frozenset[str]:
    return frozenset(text.split())


def without_prompt(rule: str) -> str:
    """The user's own words, without what they were a reply to."""
    return rule.partition(REPLYING)[0]


def sentences(text: str, start: int, end: int, *, wrapped: bool = False) -> Iterator[tuple[int, int]]:
    """The spans of the sentences in a stretch of text. Unless it is `wrapped`, a line break ends one too."""
    for gap in re.compile(_FULL_STOP if wrapped else _FULL_STOP + r"|\n\s*").finditer(text, start, end):
        stop = gap.start() + len(gap[0].rstrip())
        numbering = stop - start <= 3 and text[start:stop].rstrip(".").isdigit()
        if not numbering and not text.endswith(_ABBREVIATIONS, start, stop):
            if stop > start:
                yield start, stop
            start = gap.end()
    if start < end:
        yield start, end


def tokens(text: str) -> list[Token]:
    """Words and literals in order, with a `PAUSE` at each comma or bracket and a `STOP` at each full stop."""
    return [token for piece in re.findall(_PIECE, text) for token in _piece_tokens(piece)]


def stems(token: Token) -> list[str]:
    return [token.word] if token.literal else terms(token.word)


@lru_cache(maxsize=100_000)
def _piece_tokens(piece: str) -> tuple[Token, ...]:
    found = [PAUSE] if piece[0] == "(" or piece in ("-", "--", "—", "–") else []
    if quoted := re.fullmatch(_QUOTED, piece.lstrip("*(")):
        found.append(_literal((quoted[1] or quoted[2]).strip().rstrip(".,") or piece))
    elif (bare := piece.lstrip(_TRIM).rstrip(_TRIM + ".")).strip("-"):
        if re.search(_LITERAL, bare):
            found.append(_literal(bare))
        else:
            found.append(Token(bare.casefold().replace("'", "").replace("’", "")))
    last = piece.rstrip("*'\"’”")[-1:]
    if last in (".", "!", "?", ";", "。"):
        found.append(STOP)
    elif last in (",", ":", ")", "，", "、"):
        found.append(PAUSE)
    return tuple(found)


def _literal(value: str) -> Token:
    # `-v` and `-V` are different flags.
    words = (word if word.startswith("-") else word.casefold() for word in value.split())
    return Token(" ".join(words), literal=True)
