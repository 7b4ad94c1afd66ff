"""The engine and its sleep cycle, for one project or for the fleet."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from tesserae_core.api.section import Section
from tesserae_core.api.settings import disk_errors
from tesserae_core.engine import projects
from tesserae_core.engine.schedule import Options
from tesserae_core.engine.state import Outcome, State
from tesserae_core.errors import InputError, NothingToReadError, TesseraeError
from tesserae_core.events import Report, ignore
from tesserae_core.store.paths import Store
from tesserae_core.store.project import find_root
from tesserae_core.store.user import expanded

if TYPE_CHECKING:
    from tesserae_core.engine.association import Association
    from tesserae_core.engine.headless import FleetReport
    from tesserae_core.engine.refresh import Totals
    from tesserae_core.engine.runner import Runner

_USUAL = Options()


class Engine(Section):
    def start(
        self,
        options: Options = _USUAL,
        also_cwd: Sequence[str] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> "Runner":
        """Run the engine, or follow the one that owns the project and take over when it ends.

        Nothing happens between calls of `Runner.tick`. The first job is the import.
        """
        from tesserae_core.engine.runner import Runner

        return Runner(self.store, options, clock, also_cwd)

    def run(
        self,
        options: Options = _USUAL,
        also_cwd: Sequence[str] = (),
        report: Report = ignore,
        stop: threading.Event | None = None,
    ) -> None:
        """Run it here until `stop` is set or the thread is interrupted. Refused if one already runs."""
        from tesserae_core.engine.headless import serve

        self.store.refuse_unsafe()
        serve(self.store, options, also_cwd, report, stop or threading.Event())

    def once(self, also_cwd: Sequence[str] = (), report: Report = ignore) -> "Totals":
        """Recompile as the engine does. Nothing is distilled."""
        from tesserae_core.engine import refresh

        refresh.update(self.store, also_cwd, report)
        refresh.embed(self.store, report)
        return refresh.totals(self.store)

    def status(self) -> State:
        """What the project's engine has posted. With none running, its mode is `stopped`."""
        from tesserae_core.engine.board import Board

        board = Board(self.store)
        return board.read() if board.is_claimed() else State()

    def consolidate(self, report: Report = ignore) -> Outcome:
        """One cycle, here and now, which takes every changed agent. It is no consent to LLM calls."""
        from tesserae_core.engine.cycle import run_cycle

        return run_cycle(self.store, "asked", report=report)

    def associate(self, report: Report = ignore) -> "Association":
        from tesserae_core.engine.association import associate
        from tesserae_core.providers.configured import configured_embedder

        return associate(self.store, configured_embedder(), report)


class Project(Struct):
    root: str
    exists: bool
    engine: int | None
    """The process that serves it, if one does."""


class Refreshed(Struct):
    root: str
    totals: "Totals | None"
    problem: str | None = None
    failed: bool = False
    """Having no transcripts yet is no failure."""


class Projects:
    """The fleet. It belongs to the user, and needs no current project."""

    @disk_errors()
    def list(self) -> "Sequence[Project]":
        return [_project(root) for root in projects.read_projects()]

    @disk_errors()
    def add(self, folder: str | Path | None = None) -> Project:
        root = find_root(folder)
        Store(root).refuse_unsafe()
        if not str(root).isprintable():
            raise InputError(f"The path {root!a} cannot be saved as text. Rename the folder.")
        with projects.editing_projects() as roots:
            roots.append(root)
        return _project(root)

    @disk_errors()
    def remove(self, folder: str | Path | None = None) -> Project:
        """Its memory stays. The folder need not exist any more."""
        root = expanded(folder).resolve() if folder else find_root()
        listed = projects.read_projects()
        if root not in listed and root.is_dir():
            root = find_root(root)
        if root not in listed:
            raise InputError(f"{root} is not a listed project. See: tesserae projects list")
        with projects.editing_projects() as roots:
            roots[:] = [one for one in roots if one != root]
        return _project(root)

    @disk_errors()
    def run(self, options: Options, report: "FleetReport", stop: threading.Event | None = None) -> None:
        """Serve every listed project, one job at a time, until `stop` is set or the thread is interrupted."""
        from tesserae_core.engine.headless import serve_fleet

        serve_fleet(options, report, stop or threading.Event())

    @disk_errors()
    def once(self, report: "FleetReport") -> "Sequence[Refreshed]":
        """Recompile each project in turn. One that fails stops no other."""
        found = []
        for root in projects.read_projects():
            try:
                if not root.is_dir():
                    raise InputError(f"The folder is gone. Run: tesserae projects remove {root}")
                found.append(Refreshed(str(root), Engine(Store(root)).once(report=partial(report, root))))
            except TesseraeError as error:
                found.append(
                    Refreshed(str(root), None, str(error), not isinstance(error, NothingToReadError))
                )
        return found


def _project(root: Path) -> Project:
    return Project(str(root), root.is_dir(), Engine(Store(root)).status().pid)
