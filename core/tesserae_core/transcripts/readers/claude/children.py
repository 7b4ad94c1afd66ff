"""Finding a sub-agent's file by its prompt, for a result that does not name the agent.

The file is begun before the result is written, so the answer is the same whichever is read first.
"""

import os
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache
from glob import escape, glob
from typing import NamedTuple

from tesserae_core.transcripts.readers import lines
from tesserae_core.transcripts.readers.base import Cursor
from tesserae_core.transcripts.readers.claude.records import RECORD, Message, text_of
from tesserae_core.transcripts.readers.claude.state import Call
from tesserae_core.transcripts.readers.writer import instant, turn_id

_OPENINGS_KEPT = 2**14


class _Opening(NamedTuple):
    at: int
    agent: str
    session: str
    prompt_hash: str


class Children:
    def __init__(self, source: str) -> None:
        self.source = source

    def started_by(self, call: Call, session: str, ended: int, taken: set[str]) -> str:
        """Calls that share a prompt take its files in the order in which those began."""
        fitting = [
            one
            for one in self._by_prompt.get(call.prompt_hash, [])
            if one.session in ("", session) and one.at <= ended and one.agent not in taken
        ]
        return min(fitting, key=lambda one: (one.at < call.at, one)).agent if fitting else ""

    @cached_property
    def _by_prompt(self) -> dict[str, list[_Opening]]:
        found = defaultdict(list)
        own = os.path.join(self.source.removesuffix(".jsonl"), "subagents")
        for folder in (os.path.dirname(self.source), own):
            for path in glob(os.path.join(escape(folder), "agent-*.jsonl")):
                with suppress(OSError):
                    stat = os.stat(path)
                    if path != self.source and (opening := _opening(path, stat.st_size, stat.st_mtime_ns)):
                        found[opening.prompt_hash].append(opening)
        return found


@lru_cache(maxsize=_OPENINGS_KEPT)
def _opening(path: str, *_stamp: int) -> _Opening | None:
    agent = os.path.basename(path).removeprefix("agent-").removesuffix(".jsonl")
    for _, record in lines.records(path, Cursor(), RECORD, Counter()):
        if isinstance(record.message, Message) and not record.is_meta:
            prompt = text_of(record.message.content).strip()
            if record.type != "user" or not prompt:
                break
            return _Opening(instant(record.timestamp, 0), agent, record.session_id, turn_id(prompt))
    return None
