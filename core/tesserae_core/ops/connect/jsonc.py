"""JSON with comments, edited in place. `remove` takes away exactly the bytes that `append` added."""

import json
import re
from typing import Any

from msgspec import Struct

_SPACE = " \t\r\n"
_GAP = re.compile(r"(?:[ \t\r\n]++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*+(?://[^\r\n]*+|/\*.*?\*/))*+(?:[ \t]++(?=\r?\n))?", re.DOTALL)
_DEPTH = 100
_decoder = json.JSONDecoder()


class Span(Struct):
    """A value and where it lies. `head` is where its key starts, and `comma` is the one after it."""

    value: Any
    start: int
    end: int
    items: list["Span"] = []
    key: str | None = None
    head: int = 0
    comma: int | None = None

    def member(self, key: str) -> "Span | None":
        found = [item for item in self.items if item.key == key]
        if len(found) > 1:
            raise ValueError(f"the key `{key}` appears twice in one object")
        return found[0] if found else None


def is_blank(text: str) -> bool:
    return _skip(text, 0) == len(text)


def parse(text: str) -> Span:
    """Raises `json.JSONDecodeError`, which holds the line and column."""
    root = _value(text, _skip(text, 0), 0)
    if (end := _skip(text, root.end)) < len(text):
        raise json.JSONDecodeError("Text after the end", text, end)
    return root


def padding(text: str, box: Span) -> str | None:
    """What lies between the brackets, if that is white space alone."""
    inner = text[box.start + 1 : box.end - 1]
    return None if inner.strip(_SPACE) else inner


def pad(text: str, box: Span, inner: str) -> str:
    return text[: box.start + 1] + inner + text[box.end - 1 :]


def append(text: str, box: Span, key: str | None, value: object) -> str:
    """Add a last member to an object, or with no key a last item to an array, in the file's own layout."""
    newline, step = line_end(text), _step(text)
    outer = _indent(text, box.start)
    last = box.items[-1] if box.items else None
    inline = last is not None and "\n" not in text[box.start : box.end]
    indent = _indent(text, last.head) if last else outer + step
    written = json.dumps(value, ensure_ascii=False, indent=None if inline else step)
    written = written if key is None else f"{json.dumps(key)}: {written}"
    written = f" {written}" if inline else f"\n{written}".replace("\n", newline + indent)
    if last is None:
        inner = text[box.start + 1 : box.end - 1]
        comments = inner.rstrip(_SPACE)
        return pad(text, box, comments + written + (inner[len(comments) :] if comments else newline + outer))
    if last.comma is not None:
        at = _past_remarks(text, last.comma + 1)
        return f"{text[:at]}{written},{text[at:]}"
    at = _past_remarks(text, last.end)
    return f"{text[: last.end]},{text[last.end : at]}{written}{text[at:]}"


def replace(text: str, span: Span, value: object) -> str:
    return text[: span.start] + json.dumps(value, ensure_ascii=False) + text[span.end :]


def remove(text: str, box: Span, item: Span) -> str:
    before = text[: item.head].rstrip(_SPACE)
    gap = text[len(before) : item.head]
    if broken := re.search(r"\r?\n", gap):
        before += gap[: broken.start()]
    after = text[item.end :] if item.comma is None else text[item.end : item.comma] + text[item.comma + 1 :]
    if broken and "//" in before.rpartition("\n")[2] and not re.match(r"[ \t]*\r?\n", after):
        before = text[: item.head]  # that line break may be what ends a comment
    if item.comma is None and len(box.items) > 1 and (comma := box.items[-2].comma) is not None:
        before = before[:comma] + before[comma + 1 :]
    return before + after


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _value(text: str, at: int, depth: int) -> Span:
    closer = {"{": "}", "[": "]"}.get(text[at : at + 1])
    if closer is None:
        value, end = _decoder.raw_decode(text, at)
        return Span(value, at, end)
    if depth > _DEPTH:
        raise json.JSONDecodeError("Nested too deeply", text, at)
    start, items = at, []
    at = _skip(text, at + 1)
    while not text.startswith(closer, at):
        head, key = at, None
        if closer == "}":
            key, at = _key(text, at)
        item = _value(text, at, depth + 1)
        item.head, item.key = head, key
        items.append(item)
        at = _skip(text, item.end)
        if text.startswith(",", at):
            item.comma, at = at, _skip(text, at + 1)
        elif not text.startswith(closer, at):
            raise json.JSONDecodeError(f"Expecting a comma or {closer}", text, at)
    whole = {item.key: item.value for item in items} if closer == "}" else [item.value for item in items]
    return Span(whole, start, at + 1, items)


def _key(text: str, at: int) -> tuple[str, int]:
    if not text.startswith('"', at):
        raise json.JSONDecodeError("Expecting a key in double quotes", text, at)
    key, at = _decoder.raw_decode(text, at)
    at = _skip(text, at)
    if not text.startswith(":", at):
        raise json.JSONDecodeError("Expecting a colon", text, at)
    return key, _skip(text, at + 1)


def _skip(text: str, at: int) -> int:
    return found.end() if (found := _GAP.match(text, at)) else at


def _past_remarks(text: str, at: int) -> int:
    """A comment at the end of a line stays with that line."""
    return found.end() if (found := _REST_OF_LINE.match(text, at)) else at


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(text: str) -> str:
    return found[1] if (found := re.search(r'^([ \t]++)"', text, re.MULTILINE)) else "  "
