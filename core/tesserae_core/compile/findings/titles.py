"""A finding's title: its bold lead, its heading or its key clause."""

import re

from tesserae_core.compile.findings import tuning
from tesserae_core.words import one_line

_CLAUSE_END = r"[.!?。](?:\s|$)|\n(?=[-*`A-Z])| [—–-] |[:;]\s| \(|, (?:so|but|because|which|since) | because "
_SHORTEST = 24


def title_of(text: str, heading: str = "") -> str:
    lead, closed, _ = text[2:].partition("**") if text.startswith("**") else ("", "", "")
    if closed and lead.count(" ") >= 2:
        return shorten(lead)
    if heading.count(" ") >= 2:
        return shorten(heading)
    text = text[: tuning.TITLE_CHARS * 2].replace("**", "")
    clause = re.compile(_CLAUSE_END).search(text, _SHORTEST)
    return shorten(text[: clause.start()] if clause else text)


def shorten(title: str) -> str:
    return one_line(title.replace("`", "").rstrip(".: \n") or title, tuning.TITLE_CHARS)
