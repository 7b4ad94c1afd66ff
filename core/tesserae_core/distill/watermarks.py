"""What each distilled file was made from. These are derived: without one, an agent is distilled again."""

from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from tesserae_core.compile.model import AgentTotals
from tesserae_core.distill import tuning
from tesserae_core.ids import digest
from tesserae_core.org.chart import Chart
from tesserae_core.store import atomic, documents
from tesserae_core.store.paths import Store, folder_name


class Stamp(Struct, array_like=True):
    size: int
    mtime_ns: int
    checksum: int


class Watermark(Struct):
    own: str
    """Its findings, sessions and the user's edits."""
    setting: str
    """Its name, and its place in the org."""
    guidance: str
    reports: str
    model: str
    """Empty with no LLM."""
    findings: int
    chars: int
    """The live findings that were distilled, and their length."""
    file: Stamp
    members: Stamp
    file_chars: int
    notes: int
    fallbacks: int
    pending: int
    """Clusters that still wait for a call."""
    distilled_through: int


def read_watermark(store: Store, key: str) -> Watermark | None:
    """None unless the agent's files are still the ones that it describes."""
    mark = last_watermark(store, key)
    intact = mark and _matches(store.distilled(key), mark.file) and _matches(store.members(key), mark.members)
    return mark if intact else None


def last_watermark(store: Store, key: str) -> Watermark | None:
    try:
        return msgspec.json.decode(_path(store, key).read_bytes(), type=Watermark)
    except (OSError, ValueError, msgspec.DecodeError, RecursionError):
        return None


def is_current(
    store: Store, chart: Chart, key: str, totals: AgentTotals | None, marks: Mapping[str, Watermark | None]
) -> bool:
    """Whether the file answers to L0, the org and the reports' files as they are now."""
    mark = marks[key]
    return (
        mark is not None
        and mark.own == own_mark(totals)
        and mark.setting == setting_mark(chart, key)
        and mark.reports == reports_mark(store, chart, key, marks)
    )


def write_watermark(store: Store, key: str, mark: Watermark) -> None:
    atomic.write(_path(store, key), msgspec.json.encode(mark), durable=False)


def drop_watermark(store: Store, key: str) -> None:
    _path(store, key).unlink(missing_ok=True)


def move_watermark(store: Store, old: str, new: str) -> None:
    if _path(store, old).exists():
        _path(store, old).replace(_path(store, new))


def stamp(path: Path) -> Stamp:
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns, crc32(path.read_bytes()))


def own_mark(totals: AgentTotals | None) -> str:
    return totals.digest if totals else ""


def setting_mark(chart: Chart, key: str) -> str:
    return digest(str(tuning.RECIPE), key, chart.label(key), chart.parent(key))


def guidance_mark(guidance: str) -> str:
    return digest(guidance)


def reports_mark(store: Store, chart: Chart, key: str, marks: Mapping[str, Watermark | None]) -> str:
    """`marks` saves reading the files that they vouch for."""

    def checksum(report: str) -> str:
        if mark := marks.get(report):
            return f"{mark.file.checksum} {mark.members.checksum}"
        paths = store.distilled(report), store.members(report)
        return " ".join(str(stamp(path).checksum) for path in paths if path.is_file())

    return digest(*map(checksum, chart.reports(key)))


def read_guidance(store: Store, key: str) -> str:
    """The project's guidance with the agent's after it, which therefore has the last word."""
    paths = store.project_guidance, store.guidance(key)
    texts = (documents.read_text(path) or "" for path in paths if not path.is_symlink())
    return "\n\n".join(filter(None, map(str.strip, texts)))


def _path(store: Store, key: str) -> Path:
    return store.folder.joinpath("watermarks", f"{folder_name(key)}.json")


def _matches(path: Path, known: Stamp) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return status.st_size == known.size and (
        status.st_mtime_ns == known.mtime_ns or stamp(path).checksum == known.checksum
    )
