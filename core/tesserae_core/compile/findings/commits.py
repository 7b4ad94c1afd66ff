"""Commit messages and pull requests: what the agent itself thought worth writing down."""

import re

from tesserae_core.compile.findings import tuning
from tesserae_core.compile.findings.prose import Setting, prose_findings
from tesserae_core.compile.model import Excerpt
from tesserae_core.transcripts.model import Turn

_WRITES = r"\bgit (?:-[Cc] \S+ )?commit\b|\b(?:gh pr|glab mr) create\b"
_MESSAGE = (
    r"""(?:\s(?:-[a-z]?[mtb]|--message|--title|--body|--description)[ =](?:"\$\(cat )?"""
    r"""|\s(?:-F|--body-file) - )"""
    r"""(?:<<-? ?['"]?(\w+)['"]?[^\n]*\n|"((?:[^"\\]++|\\.)*+)"|'([^']*+)')"""
)
_CHORE = r"(?i)(?:tests?|docs|style)(?:\([\w/-]+\))?: |document "
_TRAILERS = r"(?im)^\W{0,4}(?:co-authored-by:|signed-off-by:|generated with |test plan\b)"


def commit_findings(turn: Turn) -> list[Excerpt]:
    command = turn.text[: tuning.MESSAGE_CHARS]
    if "commit" not in command and " create" not in command:
        return []
    starts = [match.end() for match in re.finditer(_WRITES, command)]
    found = []
    for start, end in zip(starts, [*starts[1:], len(command)], strict=False):
        subject = ""
        for first, last in _messages(command, start, end):
            if not subject:
                subject = command[first:last].partition("\n")[0]
                opening, first = first, first + len(subject)
            if trailer := re.compile(_TRAILERS).search(command, first, last):
                last = trailer.start()
            found += prose_findings(turn.id, command[first:last], Setting.COMMIT, title=subject, offset=first)
        if subject and not found:
            found += prose_findings(turn.id, subject, Setting.COMMIT, offset=opening)
    for excerpt in found:
        excerpt.weight *= tuning.CHORE_COMMIT if re.match(_CHORE, excerpt.text) else 1
        excerpt.text = excerpt.text.replace("\\`", "`").replace('\\"', '"')
    return found


def _messages(command: str, position: int, end: int) -> list[tuple[int, int]]:
    spans = []
    while match := re.compile(_MESSAGE, re.DOTALL).search(command, position, end):
        if match[1]:
            close = command.find(f"\n{match[1]}", match.end(), end)
            spans.append((match.end(), end if close < 0 else close))
        else:
            spans.append(match.span(2 if match[2] is not None else 3))
        position = max(match.end(), spans[-1][1])
    return spans
