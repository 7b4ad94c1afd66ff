"""How far each agent's distilled file is behind L0, and how faded one finding is. Nothing is written."""

from typing import Literal

from msgspec import Struct

from tesserae_core.compile.index import Index
from tesserae_core.compile.model import AgentTotals, Finding
from tesserae_core.distill import tuning, watermarks
from tesserae_core.distill.watermarks import Watermark
from tesserae_core.errors import StoreError
from tesserae_core.instants import DAY
from tesserae_core.org.chart import Chart
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import Access

State = Literal["never", "fresh", "stale", "empty"]
"""`empty`: no file, and nothing to make one from. A file from another machine counts as `fresh`."""


class Freshness(Struct):
    state: State
    backlog_findings: int = 0
    """How many more live findings there are than the file was made from."""
    backlog_chars: int = 0
    pressure: float = 0.0
    """The backlog over half a read. Beyond 1, automatic distillation takes the agent."""
    chars: int = 0
    """The file's length."""
    notes: int = 0
    fallbacks: int = 0
    distilled_through: int | None = None


def freshness(store: Store, index: Index, chart: Chart) -> dict[str, Freshness]:
    """For every agent in the chart. A manager is stale when anyone beneath it is."""
    totals = index.agents()
    marks = {key: watermarks.read_watermark(store, key) for key in chart.keys}
    found: dict[str, Freshness] = {}
    for key in chart.leaves_first():
        own, mark = totals.get(key), marks[key]
        beneath = {found[report].state for report in chart.reports(key)}
        one = found[key] = _marked(mark, own) if mark else _unmarked(store, index, key, own)
        one.pressure = one.backlog_chars / tuning.PRESSURE_CHARS
        if key in chart.teammates:
            continue
        if mark and (
            mark.pending
            or beneath & {"never", "stale"}
            or mark.guidance != watermarks.guidance_mark(watermarks.read_guidance(store, key))
            or not watermarks.is_current(store, chart, key, own, marks)
        ):
            one.state = "stale"
        elif not mark and (own or beneath - {"empty"}):
            one.state = "never" if one.state == "empty" else "stale"
    return found


def decay(finding: Finding, clock: int, access: Access | None = None) -> float:
    """From 1, just made or read, halving each month of the corpus clock. The user's own word never fades."""
    if is_standing(finding):
        return 1.0
    last_use = max(finding.at, access.last_accessed_at) if access else finding.at
    return round(float(0.5 ** (max(0, clock - last_use) / (tuning.HALF_LIFE_DAYS * DAY))), 6)


def is_standing(finding: Finding) -> bool:
    """What was remembered or pinned is never absorbed, demoted or reworded."""
    return finding.pinned or finding.kind == "memo"


def backlog(store: Store, index: Index, key: str) -> list[Finding]:
    """The agent's live findings that its file does not account for."""
    from tesserae_core.distill.files import read_members

    known = {
        ref.node_id: ref.content_hash for lists in read_members(store, key).values() for ref in lists.members
    }
    return [
        one for one in index.findings(key) if one.status == "live" and known.get(one.id) != one.content_hash
    ]


def _marked(mark: Watermark, own: AgentTotals | None) -> Freshness:
    findings, chars = (
        (max(0, own.findings - mark.findings), max(0, own.chars - mark.chars)) if own else (0, 0)
    )
    return Freshness(
        "fresh", findings, chars, 0.0, mark.file_chars, mark.notes, mark.fallbacks, mark.distilled_through
    )


def _unmarked(store: Store, index: Index, key: str, own: AgentTotals | None) -> Freshness:
    from tesserae_core.distill.files import read_distilled

    try:
        file = read_distilled(store, key)
        waiting = backlog(store, index, key) if file and own else []
    except StoreError:  # a newer format, which `lint` and `distill` name
        return Freshness("stale")
    if file is None:
        return Freshness("empty", own.findings, own.chars) if own else Freshness("empty")
    return Freshness(
        "fresh",
        len(waiting),
        sum(len(one.text) for one in waiting),
        chars=file.chars,
        notes=sum(note.is_knowledge for note in file.notes),
        fallbacks=sum(note.quality == "fallback" for note in file.notes),
        distilled_through=file.distilled_through,
    )
