"""Reading one source and making its records fit to keep: pure work, so that several can run at once."""

import os
import re
from collections import Counter
from typing import NamedTuple

from tesserae_core.transcripts.cursors import Place
from tesserae_core.transcripts.discovery import READERS, Home
from tesserae_core.transcripts.model import SERVED_TAGS, Fact, Record, Turn
from tesserae_core.transcripts.purged import Purged
from tesserae_core.transcripts.readers.base import Cursor, Scope
from tesserae_core.transcripts.redaction import redact
from tesserae_core.words import clip

_SERVED_LINES = (
    r"(?m)^(?:.* \[id [0-9a-f]{8}\]|### \[[A-Za-z]+:[0-9a-f]{12}\] .*(?:\n(?:>|\*\*).*)*"
    r"|What earlier sessions of .* through Tesserae\.)$"
)
"""The lines of a brief or a context, which an agent may repeat without the tags."""
_TURN_CHARS = 1_000_000
_COMMAND_CHARS = 8_000
_FACT_CHARS = 1_000


class Job(NamedTuple):
    home: Home
    source: str
    place: Place | None
    scope: Scope
    purged: Purged


class Intake(NamedTuple):
    place: Place | None
    """None for another project's source."""
    sessions: dict[str, list[Record]]


def take_in(job: Job) -> Intake:
    """A source that cannot be read costs that source alone."""
    fresh = Place(job.home.harness, os.fsencode(job.source), Cursor())
    try:
        stat = os.stat(job.source)
        known = job.place
        place = known if known and known.cursor != Cursor() and known.still_holds(stat) else fresh
        batch = READERS[job.home.harness].read(job.source, place.cursor, job.scope)
        place.inode, place.size, place.sample = stat.st_ino, stat.st_size, place.take_sample()
    except OSError as error:
        fresh.error = error.strerror or str(error)
        return Intake(fresh, {})
    if batch.foreign:
        return Intake(None, {})
    place.turns += sum(isinstance(record, Turn) for records in batch.sessions.values() for record in records)
    place.skipped = dict(Counter(place.skipped) + batch.skipped)
    place.quiet &= batch.quiet and not batch.skipped
    if place.cursor == Cursor() and place.quiet:
        place.path = b""  # whose source it is cannot be told yet
    sessions = {
        key: [Fact("account", job.home.account), *_cleaned(records, job.purged)]
        for key, records in batch.sessions.items()
        if records and not _is_purged(job, key, records)
    }
    return Intake(place, sessions)


def _is_purged(job: Job, key: str, records: list[Record]) -> bool:
    if not job.purged.sessions:
        return False
    parents = [record.value for record in records if isinstance(record, Fact) and record.name == "parent"]
    return any(job.purged.has_session(job.home.harness, one) for one in (key, *parents))


def _cleaned(records: list[Record], purged: Purged) -> list[Record]:
    """Secrets go before anything is cut, so that no cut leaves half of one."""
    kept: list[Record] = []
    facts: set[tuple[str, str, int]] = set()
    for record in records:
        if isinstance(record, Fact):
            if (fact := (record.name, record.value, record.rank)) not in facts:
                facts.add(fact)
                value = redact(record.value) if record.name in ("title", "command") else record.value
                kept.append(
                    Fact(record.name, clip(purged.scrub(_printable(value)), _FACT_CHARS), record.rank)
                )
        else:
            if record.text:
                text = purged.scrub(redact(_printable(_unserved(record.text))))
                record.text = clip(text, _COMMAND_CHARS if record.kind == "command" else _TURN_CHARS)
            if not purged.has_turn(record):
                kept.append(record)
    return kept


def _printable(text: str) -> str:
    return text.replace("\0", "")


def _unserved(text: str) -> str:
    """Without the memory that Tesserae served, wherever it was echoed. A cut echo runs to the end."""
    opening, closing = SERVED_TAGS
    if "[id " in text or "### [" in text or "through Tesserae." in text:
        text = re.sub(_SERVED_LINES, "", text).strip()
    if opening not in text:
        return text
    first, *rest = text.split(opening)
    tails = (
        part.partition(closing)[2] if closing in part or part.startswith("\n") else opening + part
        for part in rest
    )
    return "".join([first, *tails]).strip()
