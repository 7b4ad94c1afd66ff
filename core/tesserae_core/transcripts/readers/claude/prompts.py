"""Telling the user's words from all else that arrives in the user role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_INJECTED = re.compile(
    r"<(system-reminder|local-command-[a-z]+|bash-std(?:out|err)|ide_[a-z_]+|task-notification|teammate-message"
    r"|command-(?:name|args|message|contents)|bash-input|user-prompt-submit-hook|session-start-hook"
    r"|fork-boilerplate)[ >]"
)
_BOILERPLATE = (
    "Caveat: The messages below",
    "Full transcript available at:",
    "Read the output file to retrieve",
)
_UNFINISHED = re.compile(
    r"(?:the )?(?:task|agent|status:)(?: \S+)?(?: is| was| has)?(?: still)? "
    r"(?:running|pending|in progress|not (?:ready|found|finished|completed?)|failed|killed|timed out)\b"
    r".{0,80}|(?:(?:still )?running|pending|not[ _]ready|timeout|timed out"
    r"|no (?:task )?output(?: yet| available)?)\W*",
    re.IGNORECASE,
)
_INTERRUPTED = "[Request interrupted by user"


class Prompt(NamedTuple):
    words: str
    slash_command: str = ""
    shell_command: str = ""
    interrupted: bool = False


def parse(text: str) -> Prompt:
    words, place = [], 0
    wrapped: dict[str, str] = {}
    while found := _INJECTED.search(text, place):
        words.append(text[place : found.start()])
        inner, place = _until(text, found.end(), f"</{found[1]}>")
        if place < 0:  # a tag that is never closed is being talked about, unless it opens the message
            words.append(text[found.start() :] if "".join(words).strip() else "")
            place = len(text)
        wrapped[found[1]] = inner.strip()
    rest = "".join([*words, text[place:]]).strip()
    interrupted = rest.startswith(_INTERRUPTED)
    if interrupted:
        rest = rest.partition("]")[2].strip()
    if rest.startswith(_BOILERPLATE):
        rest = ""
    if command := wrapped.get("command-name", ""):
        rest = f"{command} {wrapped.get('command-args', '')}".strip()
    return Prompt(rest, command, wrapped.get("bash-input", ""), interrupted)


def notifications(text: str) -> Iterator[tuple[str, str]]:
    """The id and the result of each background task that reports in."""
    for notice in text.split("<task-notification>")[1:]:
        result = notice.partition("<result>")[2].rpartition("</result>")[0]
        if result.strip():
            yield tagged(notice, "task-id"), _unescaped(result)


def task_output(text: str) -> str:
    """What a background task handed back, or nothing while it has not finished."""
    text = text.strip()
    if not text.startswith("<"):
        return "" if _UNFINISHED.fullmatch(text.partition("\n")[0]) else text
    tag = min(("output", "result"), key=lambda name: len(text.partition(f"<{name}>")[0]))
    head, _, rest = text.partition(f"<{tag}>")
    body, _, tail = rest.rpartition(f"</{tag}>")
    states = {tagged(head + tail, name) for name in ("status", "retrieval_status")}
    return body if states <= {"", "completed", "success"} else ""


def summary(text: str) -> str:
    """A compaction's summary, without the harness's words before and after it."""
    if text.startswith("This session is being continued"):
        text = text.partition("\nSummary:\n")[2] or text.partition("\n")[2]
    for closing in ("\nIf you need specific details from before", "\nPlease continue the conversation from"):
        text = text.partition(closing)[0]
    return text


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _until(text: str, start: int, closing: str) -> tuple[str, int]:
    end = text.find(closing, start)
    return (text[start:end], end + len(closing)) if end >= 0 else ("", -1)


def _unescaped(result: str) -> str:
    """Newer versions escape a result as XML, and then it holds no bare `<`."""
    if "<" in result:
        return result
    return result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
