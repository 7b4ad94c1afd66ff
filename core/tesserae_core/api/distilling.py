"""Distillation: making each agent's notes, and checking on them."""

from pathlib import Path
from typing import TYPE_CHECKING

from tesserae_core.api.section import Section
from tesserae_core.compile.opening import chart_of, open_index
from tesserae_core.distill.automatic import distill_under_pressure
from tesserae_core.distill.results import Estimate, Options, Problem, Result, Topics
from tesserae_core.distill.status import Freshness, freshness
from tesserae_core.events import Report, ignore
from tesserae_core.store.sidecar import LedgerEntry, open_sidecar

if TYPE_CHECKING:
    from tesserae_core.providers.llm import Model

_USUAL = Options()


class Distilling(Section):
    """Wherever an agent is taken, a unique role will do."""

    def distill(self, options: Options = _USUAL, report: Report = ignore) -> Result:
        """Calling it is consent to the calls that `estimate` foresees."""
        from tesserae_core.distill.run import distill
        from tesserae_core.engine.refresh import follow_notes

        result = distill(self.store, options, _model(options), report)
        follow_notes(self.store)
        return result

    def estimate(self, options: Options = _USUAL) -> Estimate:
        """What `distill` would ask of which provider. It writes nothing, not even a missing index."""
        from tesserae_core.distill.run import estimate

        return estimate(self.store, options, _model(options))

    def consolidate(self, report: Report = ignore, pressure: float = 1.0) -> Result:
        """Automatic distillation, if it is enabled. With a `pressure` of 0 it takes every changed agent."""
        return distill_under_pressure(self.store, report, pressure)

    def lint(self) -> list[Problem]:
        from tesserae_core.distill.lint import lint

        with open_index(self.store) as index:
            return lint(self.store, index)

    def topics(self, agent: str) -> Topics:
        """The agent's table of contents, which is also saved as `topics.md` beside its file."""
        from tesserae_core.distill.topics import write_topics

        chart = chart_of(self.store)
        return write_topics(self.store, chart, chart.resolve(agent))

    def freshness(self) -> dict[str, Freshness]:
        with open_index(self.store) as index:
            return freshness(self.store, index, index.chart(self.store))

    def ledger(self, agent: str | None = None, limit: int = 100) -> list[LedgerEntry]:
        """Promotions, demotions and absorptions, newest first."""
        key = None if agent is None else self._resolve(agent)
        with open_sidecar(self.store) as sidecar:
            return sidecar.ledger(key, limit)

    def guidance_path(self, agent: str | None = None) -> Path:
        """The agent's guidance file, or the project's. It need not exist."""
        return self.store.project_guidance if agent is None else self.store.guidance(self._resolve(agent))

    def _resolve(self, agent: str) -> str:
        return chart_of(self.store).resolve(agent)


def _model(options: Options) -> "Model | None":
    from tesserae_core.providers.configured import configured_model

    return None if options.extractive else configured_model()
