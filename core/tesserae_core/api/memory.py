"""One project's memory: the entry point of the Python API."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tesserae_core.api.section import Section
from tesserae_core.events import Report, ignore
from tesserae_core.store.paths import Store
from tesserae_core.store.project import find_root

if TYPE_CHECKING:
    from tesserae_core.api.agents import Agents
    from tesserae_core.api.distilling import Distilling
    from tesserae_core.api.engine import Engine
    from tesserae_core.api.reading import Reading
    from tesserae_core.engine.refresh import Totals


class Memory(Section):
    """Opening it reads and writes nothing. Each part is loaded when first used."""

    def __init__(self, project: str | Path | None = None) -> None:
        self.root = find_root(project)
        super().__init__(Store(self.root))

    def refresh(self, also_cwd: Sequence[str] = (), report: Report = ignore) -> "Totals":
        """Import what is new and compile it; then distil, if the user has enabled that."""
        from tesserae_core.engine.refresh import refresh

        return refresh(self.store, also_cwd, report)

    @cached_property
    def agents(self) -> "Agents":
        from tesserae_core.api.agents import Agents

        return Agents(self.store)

    @cached_property
    def notes(self) -> "Distilling":
        from tesserae_core.api.distilling import Distilling

        return Distilling(self.store)

    @cached_property
    def read(self) -> "Reading":
        from tesserae_core.api.reading import Reading

        return Reading(self.store)

    @cached_property
    def engine(self) -> "Engine":
        from tesserae_core.api.engine import Engine

        return Engine(self.store)
