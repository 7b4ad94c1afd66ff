"""Instants are whole milliseconds since the epoch inside, and ISO 8601 in UTC outside."""

import time
from datetime import UTC, datetime, timedelta

DAY = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_iso(instant: int) -> str:
    return (_EPOCH + instant * _MILLISECOND).isoformat(timespec="seconds")


def from_iso(text: str) -> int:
    """Raises `ValueError` for anything else. A time with no offset is taken as UTC."""
    moment = datetime.fromisoformat(text)
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND


def now() -> int:
    """The wall clock, for logs and the user's edits. Deterministic files never see it."""
    return time.time_ns() // 1_000_000
