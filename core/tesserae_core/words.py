"""Text as words: the one notion of a term that findings, clusters and search share."""

import re
from functools import lru_cache

import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could d did do does doing each for from had has have having he her here hers him his how i if in into
    is it its itself just ll m me more most my of on once or other our ours out own re s same she should
    so some such t than that the their theirs them then there these they this those through to too until
    us ve very was we were what when where which while who whom why will with would you your yours""".split()  # noqa: SIM905
)

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_stem = Stemmer.Stemmer("english", 0).stemWord


def terms(text: str) -> list[str]:
    """Lower-case stems in order, without stop words or accents.

    An identifier gives its parts and, in camel case, itself too. Scripts written without spaces
    give overlapping pairs of characters.
    """
    return [term for chunk in text.split() for term in _chunk_terms(chunk)]


@lru_cache(maxsize=200_000)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    found: list[str] = []
    for word in _words(chunk):
        lower = word.lower()
        if lower not in STOP_WORDS:
            found.append(_stem(lower))
        if word[1:] != lower[1:] and len(parts := re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word)) > 1:
            found.extend(_stem(part) for part in map(str.lower, parts) if part not in STOP_WORDS)
    return tuple(found)


def _words(chunk: str) -> list[str]:
    words = chunk.translate(_ASCII_GAPS).split()
    if chunk.isascii():
        return words
    import unicodedata

    bare = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", chunk).translate(_ACCENTS))
    found: list[str] = []
    for unspaced, word in re.findall(rf"([{_CJK}]+)|([^\W_{_CJK}]+)", bare):
        found.extend([word] if word else (unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1))))
    return found


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a word where there is one, and marked when cut."""
    if len(text) <= limit:
        return text
    head = text[: max(0, limit - 1)]
    space = head.rfind(" ", limit // 2)
    return (head[:space] if space > 0 else head).rstrip() + "…"[:limit]


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text[: limit * 8].split()), limit)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
