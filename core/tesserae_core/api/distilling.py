"""Distillation: making each agent's notes, and checking on them."""

from pathlib import Path

from tesserae_core.api.section import Section
from tesserae_core.compile.opening import open_index
from tesserae_core.distill.status import Freshness, freshness
from tesserae_core.store.sidecar import LedgerEntry, open_sidecar


class Distilling(Section):
    """Wherever an agent is taken, a unique role will do."""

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
        with open_index(self.store) as index:
            return index.chart(self.store).resolve(agent)

    # Landing next, with the types of distill/results.py:
    #   distill(options: Options = Options(), report: Report = ignore) -> Result
    #   estimate(options: Options = Options()) -> Estimate
    #   consolidate(report: Report = ignore, pressure: float = 1.0) -> Result
    #   lint() -> list[Problem]
    #   topics(agent: str) -> Topics
