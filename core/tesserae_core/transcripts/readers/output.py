"""The telling lines of a failed command's output."""

from collections.abc import Iterable

from tesserae_core.transcripts.redaction import redact
from tesserae_core.transcripts.secrets.scanning import pattern

EXCERPT_CHARS = 400
_LINE_CHARS = 200
_END_CHARS = 8_000
"""Of a long output only this much of each end is searched: errors come first or are summed up last."""

_ESCAPES = (
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|[(@-_]B?)"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
)
_CAUSE = (
    r"(?:Error|Exception)\b(?::|$)|^E  |\b(?:FAIL|FAILED|ERROR|ERR!)(?!\w).*\w|^[✗✕×●] |^not ok "
    r"|\.\w{1,4}:\d+(?::\d+)?: "
    r"|(?i:\b(?:error|fatal|panic)(?:\[\w+\]| \w+\d)?:|panicked at|not found|no such |denied|cannot |can't "
    r"|could not|couldn't|unable to|undefined|not permitted|timed out|refused|conflict \(|segmentation fault)"
)
_SYMPTOM = (
    r"(?i)\b(?:errors?|fail\w*|invalid|unknown|unexpected|expected|missing|unrecognized|rejected|abort\w*)\b"
)
_NOISE = (
    r"(?i)exit (?:code|status):? -?\d+$|traceback \(most|at \S.*:\d+\)?$"
    r"|(?:ok|pass|passed|--- pass:|=== run)\s|[✓✔]|fail$|[^\w\x80-\U0010ffff]*$"
)


def failure_excerpt(output: str) -> str:
    """Lines that name a cause, else lines that speak of failure, else the last ones; redacted and short."""
    # Escapes go first, as one may split a secret, and cutting comes last for the same reason.
    text = redact(pattern(_ESCAPES).sub("", _ends(output, 8 * _END_CHARS)))
    shown = (line.rstrip("\r").rpartition("\r")[2].strip() for line in _ends(text, _END_CHARS).split("\n"))
    lines = [line for line in dict.fromkeys(map(_shorten, shown)) if not pattern(_NOISE).match(line)]
    for telling in (_CAUSE, _SYMPTOM):
        if chosen := _fitting(filter(pattern(telling).search, lines)):
            return "\n".join(chosen)
    return "\n".join(reversed(_fitting(reversed(lines[-4:]))))


def _ends(text: str, chars: int) -> str:
    """Both ends of a long text, cut between lines so that no secret is halved."""
    head, tail = text.find("\n", chars), text.rfind("\n", 0, -chars)
    return text[:head] + text[tail:] if 0 <= head < tail else text


def _shorten(line: str) -> str:
    return line if len(line) <= _LINE_CHARS else line[: _LINE_CHARS - 1] + "…"


def _fitting(lines: Iterable[str]) -> list[str]:
    chosen, room = [], EXCERPT_CHARS + 1
    for line in lines:
        room -= len(line) + 1
        if room < 0:
            break
        chosen.append(line)
    return chosen
