"""Checks on the distilled files, and each agent's backlog and forgetting. Nothing is written."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from tesserae_core.compile.index import Index
from tesserae_core.distill import files, tuning
from tesserae_core.distill.results import Problem
from tesserae_core.distill.status import backlog
from tesserae_core.errors import StoreError
from tesserae_core.limits import READ_CHARS
from tesserae_core.store import graph
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import open_sidecar

_VOLATILE_NAME = r"(?i)(?:^|_)(?:at|ts|n|num|hits|reads|runs|calls)$|time|date|stamp|count|seen|access"
_VOLATILE_VALUE = r"\d{4}-\d\d-\d\d|[\d.]+$"

_Found = tuple[str, Literal["info", "warning", "error"], str]


def lint(store: Store, index: Index) -> list[Problem]:
    chart = index.chart(store)
    problems = []
    with open_sidecar(store) as sidecar:
        for key, _ in chart.walk():
            actions = Counter(entry.action for entry in sidecar.ledger(key))
            forgetting = ", ".join(f"{actions[name]} {name}" for name in ("promoted", "demoted", "absorbed"))
            found: list[_Found] = [("AGENT_FORGET_LEDGER", "info", forgetting), _backlog(store, index, key)]
            found += _check_files(store, key)
            problems += [Problem(code, severity, key, message) for code, severity, message in found]
    return problems


def _backlog(store: Store, index: Index, key: str) -> _Found:
    try:
        waiting = backlog(store, index, key)
    except StoreError:  # a newer format, which is reported with the files
        waiting = [one for one in index.findings(key) if one.status == "live"]
    chars = sum(len(one.text) for one in waiting)
    message = f"{len(waiting)} undistilled finding{'' if len(waiting) == 1 else 's'}, {chars:,} characters"
    if chars > tuning.PRESSURE_CHARS:
        return "AGENT_UNDISTILLED_BACKLOG", "warning", f"{message}. Run: tesserae distill"
    return "AGENT_UNDISTILLED_BACKLOG", "info", message


def _check_files(store: Store, key: str) -> Iterator[_Found]:
    path = store.distilled(key)
    if not path.is_file():
        return
    if _is_oversized(path):
        yield (
            "AGENT_FILE_OVERSIZED",
            "error",
            f"{path} is over {READ_CHARS:,} characters. Run: tesserae distill",
        )
    try:
        file, (members, _) = files.load_distilled(path), files.load_members(store.members(key))
    except files.DamagedError as error:
        yield "AGENT_FILE_DAMAGED", "error", f"{error} Run: tesserae distill"
        return
    except StoreError as error:
        yield "AGENT_FILE_TOO_NEW", "error", str(error)
        return
    yield from _probe(graph.read(path) or graph.Graph([]))
    notes = file.notes if file else []
    if missing := sum(note.id not in members for note in notes):
        yield "AGENT_MEMBERS_MISSING", "warning", f"{store.members(key)} lacks {missing} of the notes"
    if fallbacks := sum(note.quality == "fallback" and note.agent == key for note in notes):
        yield (
            "AGENT_FALLBACK_NOTES",
            "warning",
            f"{fallbacks} flagged. Run: tesserae distill --retry-fallbacks",
        )


def _is_oversized(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return len(file.read(READ_CHARS + 1)) > READ_CHARS


def _probe(whole: graph.Graph) -> Iterator[_Found]:
    """A time or a counter outside the closed set would make the bytes differ from run to run."""
    holders = [
        (one.id, one.metadata, files.METADATA.get(one.type, files.KEPT_METADATA)) for one in whole.nodes
    ]
    holders += [(f"the edge from {one.source}", one.metadata, frozenset()) for one in whole.edges]
    for holder, metadata, allowed in holders:
        for name in sorted(metadata.keys() - allowed):
            value = metadata[name]
            if re.search(_VOLATILE_NAME, name) or re.match(_VOLATILE_VALUE, str(value)):
                yield (
                    "AGENT_METADATA_VOLATILE",
                    "error",
                    f'{holder} has "{name}", shaped like a time or a counter',
                )
            else:
                yield (
                    "AGENT_METADATA_UNKNOWN",
                    "warning",
                    f'{holder} has "{name}", which is outside the closed set',
                )
