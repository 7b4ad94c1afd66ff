"""One project's memory: the entry point of the Python API."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tesserae_core.api.section import Section, explained
from tesserae_core.events import Report, ignore
from tesserae_core.store.paths import Store
from tesserae_core.store.project import find_root

if TYPE_CHECKING:
    from tesserae_core.api.agents import Agents
    from tesserae_core.api.briefing import Briefing
    from tesserae_core.api.connecting import Connecting
    from tesserae_core.api.distilling import Distilling
    from tesserae_core.api.editing import Editing
    from tesserae_core.api.engine import Engine
    from tesserae_core.api.reading import Reading
    from tesserae_core.api.settings import Settings
    from tesserae_core.engine.refresh import Totals
    from tesserae_core.ops.harness import AgentHarness
    from tesserae_core.ops.share import Sharing
    from tesserae_core.transcripts.diagnosis import Diagnosis
    from tesserae_core.transcripts.discovery import FoundProject


class Memory(Section):
    """Opening it writes nothing in the project. Each part is loaded when first used."""

    def __init__(self, project: str | Path | None = None) -> None:
        self.root = find_root(project)
        store = Store(self.root)
        self.read_only = store.foreign
        """Whether the published `tesserae` package wrote the store. Reads work on it, and writes raise."""
        super().__init__(store)
        if self.read_only:
            from tesserae_core.ops.peer.mirror import mirror

            with explained(store.folder):
                self.store = mirror(store)

    def refresh(self, also_cwd: Sequence[str] = (), report: Report = ignore) -> "Totals":
        """Import what is new and compile it; then distil, if the user has enabled that."""
        from tesserae_core.engine.refresh import refresh

        return refresh(self.store, also_cwd, report)

    def drop_cwd(self, folders: Sequence[str]) -> None:
        """Stop reading from these `also_cwd` folders. What was imported from them stays."""
        from tesserae_core.store.gate import gate
        from tesserae_core.transcripts.importer import drop_folders

        with gate(self.store):
            drop_folders(self.store, folders)

    def doctor(self) -> "Diagnosis":
        """Which harness folders were found, what was read, and what was skipped and why."""
        from tesserae_core.transcripts.diagnosis import diagnose

        return diagnose(self.store)

    def write_harness(self, agent: str) -> "AgentHarness":
        """A folder whose MCP settings reach that agent's view alone, with a `purpose.md` seeded once."""
        from tesserae_core.ops.harness import write_harness

        return write_harness(self.store, agent)

    def share(self, account: str | None = None) -> "Sharing":
        """Rename the account `me` to a personal one, and let git see its distilled files."""
        from tesserae_core.ops.share import share

        return share(self.store, account)

    def stop_sharing(self) -> list[str]:
        """Hide the store from git again, and return the files that git still tracks."""
        from tesserae_core.ops.share import stop

        return stop(self.store)

    @cached_property
    def connect(self) -> "Connecting":
        from tesserae_core.api.connecting import Connecting

        return Connecting(self.store)

    @cached_property
    def edits(self) -> "Editing":
        from tesserae_core.api.editing import Editing

        return Editing(self.store)

    @cached_property
    def brief(self) -> "Briefing":
        from tesserae_core.api.briefing import Briefing

        return Briefing(self.store)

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

    @cached_property
    def settings(self) -> "Settings":
        from tesserae_core.api.settings import Settings

        return Settings(self.store)


def find_projects() -> "list[FoundProject]":
    """The projects that this user's transcripts were recorded in, most recently used first."""
    from tesserae_core.transcripts import discovery

    return discovery.find_projects()
