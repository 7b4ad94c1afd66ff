"""Distillation that nobody typed: what `refresh` and the sleep cycle both call. Importing it costs little."""

import os
from typing import TYPE_CHECKING

from tesserae_core.events import Report, ignore
from tesserae_core.store.archives import read_card
from tesserae_core.store.config import read_project_config, read_user_config
from tesserae_core.store.paths import Store

if TYPE_CHECKING:
    from tesserae_core.compile.index import Index
    from tesserae_core.distill.results import Result

VARIABLE = "TESSERAE_AGENT_DISTILL"


def is_enabled(store: Store) -> bool:
    """The variable decides, either way. Without it, the project's settings do."""
    said = _variable()
    return read_project_config(store).agent_distill.enabled if said is None else said


def may_call(store: Store) -> bool:
    """Whether this user agreed to automatic LLM calls. A project's own files cannot say so."""
    return bool(_variable()) or read_card(store.archive).auto_distill


def distill_under_pressure(store: Store, report: Report = ignore, pressure: float = 1.0) -> "Result":
    """Distil each changed agent whose pressure is above `pressure`, and the managers over them.

    With 0, that is every changed agent. The result lists only the agents that were taken.
    """
    from tesserae_core.compile.opening import open_index
    from tesserae_core.distill.results import Options, Result
    from tesserae_core.providers.configured import configured_model

    if not is_enabled(store):
        return Result()
    cap, consent = read_user_config().llm.auto_max_calls, may_call(store)

    def due(index: "Index") -> set[str]:
        return _due(store, index, pressure, calling=consent and cap > 0)

    with open_index(store) as index:
        if not due(index):
            return Result()
    from tesserae_core.distill.run import distill

    return distill(store, Options(max_llm_calls=cap), configured_model() if consent else None, report, due)


def _due(store: Store, index: "Index", pressure: float, *, calling: bool) -> set[str]:
    from tesserae_core.distill import watermarks
    from tesserae_core.distill.status import freshness

    chart = index.chart(store)
    states = freshness(store, index, chart)
    stale = [
        key for key, one in states.items() if one.state in ("never", "stale") and key not in chart.teammates
    ]
    marks = {key: watermarks.read_watermark(store, key) for key in stale}
    due: set[str] = set()
    for key in stale:  # leaves first
        beneath = chart.reports(key)
        if mark := marks[key]:
            waiting = (calling and mark.pending) or mark.reports != watermarks.reports_mark(
                store, chart, key, marks
            )
        else:
            waiting = any(store.distilled(report).exists() for report in beneath)
        if waiting or pressure <= 0 or states[key].pressure > pressure or not due.isdisjoint(beneath):
            due.add(key)
    return due


def _variable() -> bool | None:
    value = os.environ.get(VARIABLE, "").strip().lower()
    return value in ("1", "true", "yes", "on") if value else None
