"""What the calls to models have cost a project so far."""

from msgspec import Struct

from tesserae_core import instants
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import open_sidecar


class Spent(Struct):
    day: str
    """In UTC."""
    purpose: str
    provider: str
    model: str
    calls: int = 0
    unanswered: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Usage(Struct):
    calls: int
    input_tokens: int
    output_tokens: int
    rows: list[Spent]


def read_usage(store: Store) -> Usage:
    with open_sidecar(store) as sidecar:
        calls = sidecar.calls()
    rows: dict[tuple[str, str, str, str], Spent] = {}
    for call in calls:
        key = (instants.to_iso(call.at)[:10], call.purpose, call.provider, call.model)
        row = rows.setdefault(key, Spent(*key))
        row.calls += 1
        row.unanswered += call.outcome != "ok"
        row.input_tokens += call.input_tokens
        row.output_tokens += call.output_tokens
    read, written = sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls)
    return Usage(len(calls), read, written, [rows[key] for key in sorted(rows)])
