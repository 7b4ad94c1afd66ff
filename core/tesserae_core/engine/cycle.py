"""One sleep cycle: compress, fade, associate."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from tesserae_core.distill import automatic
from tesserae_core.distill.results import Options, Result
from tesserae_core.engine.state import Outcome, Trigger
from tesserae_core.errors import TesseraeError
from tesserae_core.events import CycleStep, Report, ignore
from tesserae_core.store.config import read_user_config
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store
from tesserae_core.words import count

Ending = tuple[Literal["done", "skipped", "failed"], str]


def excuse(store: Store, trigger: Trigger) -> str | None:
    """Why a cycle would do nothing. Loads nothing."""
    if not store.graph.is_file():
        return "nothing is compiled yet"
    if store.foreign:
        return "the store is read-only"
    if trigger != "asked" and not automatic.is_enabled(store):
        return "distillation is off"
    return None


def run_cycle(store: Store, trigger: Trigger, pressure: float = 1.0, report: Report = ignore) -> Outcome:
    """A step that fails is reported, and the next one runs."""
    outcome = Outcome(trigger, excuse(store, trigger))
    if outcome.skipped:
        return outcome
    steps: dict[Literal["compress", "fade", "associate"], Callable[[], Ending]] = {
        "compress": lambda: _compress(store, outcome, pressure, report),
        "fade": lambda: _fade(store, outcome),
        "associate": lambda: _associate(store, outcome, report),
    }
    with gate(store, report):
        for name, step in steps.items():
            report(CycleStep(name, "running"))
            try:
                status, detail = step()
            except Exception as error:
                status, detail = "failed", describe(error)
            if status == "failed":
                outcome.failures.append(f"{name}: {detail}")
            report(CycleStep(name, status, detail))
    return outcome


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, TesseraeError | OSError) else f"{type(error).__name__}: {error}"


def _compress(store: Store, outcome: Outcome, pressure: float, report: Report) -> Ending:
    before = _note_ids(store)
    if outcome.trigger == "asked":
        result = _distill_changed(store, report)
    else:
        result = automatic.distill_under_pressure(store, report, pressure)
    for total in ("folded", "absorbed", "demoted", "promoted"):
        setattr(outcome, total, sum(getattr(agent, total) for agent in result.agents))
    outcome.agents = sum(agent.status == "written" for agent in result.agents)
    outcome.added = len(_note_ids(store) - before) if outcome.agents else 0
    outcome.llm_calls = result.llm_calls
    if failed := [f"{agent.key}: {agent.error}" for agent in result.agents if agent.status == "failed"]:
        return "failed", "; ".join(failed)
    if not outcome.agents:
        return "done", "no agent has enough that is new"
    calls = f", {count(result.llm_calls, 'LLM call')}" if result.llm_calls else ""
    return "done", f"{count(outcome.agents, 'agent')} distilled, {count(outcome.added, 'new note')}{calls}"


def _note_ids(store: Store) -> set[str]:
    """A note counts once, however many managers carry it. A file that cannot be read fails further on."""
    from tesserae_core.engine.association import own_notes

    with suppress(TesseraeError):
        return {note.id for notes in own_notes(store).values() for note in notes}
    return set()


def _distill_changed(store: Store, report: Report) -> Result:
    """Asking for a cycle shows no estimate first, so it is no consent to LLM calls."""
    from tesserae_core.distill.run import distill
    from tesserae_core.providers.configured import configured_model

    model = configured_model() if automatic.may_call(store) else None
    options = Options(max_llm_calls=read_user_config().llm.auto_max_calls, extractive=model is None)
    return distill(store, options, model, report)


def _fade(store: Store, outcome: Outcome) -> Ending:
    """Decay is applied as a file is written, so this step accounts for what reads did to that."""
    from tesserae_core.store.sidecar import open_sidecar

    with open_sidecar(store) as sidecar:
        read = len(sidecar.accesses())
    moves = f"{outcome.absorbed} absorbed, {outcome.demoted} demoted, {outcome.promoted} promoted"
    return "done", f"{moves}; {read:,} freshened by reads"


def _associate(store: Store, outcome: Outcome, report: Report) -> Ending:
    from tesserae_core.engine.association import associate
    from tesserae_core.providers.configured import configured_embedder

    found = associate(store, configured_embedder(), report)
    outcome.links = found.added
    if found.skipped:
        return "skipped", found.skipped
    return "done", f"{count(found.added, 'new link')}, {len(found.edges):,} in all"
