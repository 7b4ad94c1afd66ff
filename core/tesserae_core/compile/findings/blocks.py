"""Markdown as a flat list of blocks that know where they stand in the text."""

import re
from typing import Literal

from msgspec import Struct

Form = Literal["heading", "paragraph", "item", "row", "code"]

_BULLET = r"(?:[-*+•]|\d{1,2}[.)]) +(?:\[[ xX]\] +)?"
_JSON_LINE = r'[][{},]+|"\w+": (?:"(.{60,})",?|.*)'
_DRAWING = "│├└┌┐┘─┬┴┼╭╰║╔╚▼↓>"
_BOLD_HEADING = 7


class Block(Struct, gc=False):
    form: Form
    start: int
    end: int
    """The span leaves out bullets, heading marks and fences."""
    depth: int = 0
    """A heading's level, or else the indentation."""


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    bullet = re.compile(_BULLET).match
    position, fence, open_block = 0, "", None
    for line in text.split("\n"):
        body = line.lstrip()
        start = position + len(line) - len(body)
        depth, position = start - position, position + len(line) + 1
        body = body.rstrip()
        end = start + len(body)
        if fence:
            if body.startswith(fence) and not body.strip(fence[0]):
                fence = ""
            else:
                found[-1].end = end
            continue
        first = body[:1]
        previous, open_block = open_block, None
        if not first or first in _DRAWING or (first in "-*_=" and not body.strip("-*_= ")):
            continue
        if body.startswith(("```", "~~~")):
            fence = body[: len(body) - len(body.lstrip(first))]
            found.append(Block("code", position, position))
        elif first == "#" and (title := body.lstrip("#")).startswith(" "):
            found.append(Block("heading", end - len(title) + 1, end, len(body) - len(title)))
        elif first in '"[]{}' and (field := re.compile(_JSON_LINE).fullmatch(body)):
            # Some reviewers answer in JSON, whose longer strings are the prose.
            if field[1]:
                found.append(Block("paragraph", start + field.start(1), start + field.end(1)))
        elif first == "|":
            found.append(Block("row", start, end))
        elif mark := bullet(body):
            found.append(open_block := Block("item", start + mark.end(), end, depth))
        elif first == "*" and _is_bold_line(body):
            found.append(Block("heading", start, end, _BOLD_HEADING))
        elif previous and not body.startswith("**"):
            previous.end, open_block = end, previous
        else:
            found.append(open_block := Block("paragraph", start, end, depth))
    return found


def _is_bold_line(line: str) -> bool:
    return (
        line.startswith("**") and line.endswith(("**", "**:")) and line.count("**") == 2 and len(line) < 100
    )
