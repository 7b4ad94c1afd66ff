"""The loops behind `tesserae engine` and `tesserae engine --all`. Each runs until stopped or interrupted."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tesserae_core.engine import tuning
from tesserae_core.engine.keeper import Shared
from tesserae_core.engine.projects import listing_path, read_projects
from tesserae_core.engine.runner import Runner
from tesserae_core.engine.schedule import Options
from tesserae_core.errors import InputError, TesseraeError
from tesserae_core.events import Event, Notice, Report
from tesserae_core.store.paths import Store

FleetReport = Callable[[Path | None, Event], None]
"""An event and its project, or None where it is about the fleet."""


def serve(
    store: Store, options: Options, also_cwd: Sequence[str], report: Report, stop: threading.Event
) -> None:
    runner = Runner(store, options, time.monotonic, also_cwd)
    try:
        if (state := runner.state()).mode == "following":
            raise InputError(
                f"An engine already runs for {store.root} (process {state.pid}), and a project has one at a "
                "time. Stop that one first, or run `tesserae` to watch it."
            )
        report(Notice(f"Watching {store.root}."))
        while not stop.is_set():
            for event in runner.tick():
                report(event)
            _rest(runner.shared, options)
    finally:
        runner.stop()


def serve_fleet(options: Options, report: FleetReport, stop: threading.Event) -> None:
    """The list is read again as it changes. A project that has an engine is taken over when that ends."""
    shared, roots = Shared(), read_projects()
    runners: dict[Path, Runner] = {}
    listed_at, complaint = time.monotonic(), None
    if not roots:
        report(None, Notice("No projects are listed yet. Add one: tesserae projects add DIR"))
    try:
        while not stop.is_set():
            if time.monotonic() - listed_at > tuning.SURVEY_SECONDS:
                listed_at = time.monotonic()
                try:
                    roots, complaint = read_projects(), None
                except (TesseraeError, OSError) as error:
                    if complaint != (complaint := str(error)):
                        report(None, Notice(f"{listing_path().name} is ignored for now. {error}", "error"))
            for root in runners.keys() - set(roots):
                runners.pop(root).stop()
                report(root, Notice("No longer served."))
            for root in roots:
                if root not in runners:
                    runners[root] = Runner(Store(root), options, time.monotonic, shared=shared)
                    report(root, Notice(f"Watching {root}."))
                for event in runners[root].tick():
                    report(root, event)
            _rest(shared, options)
    finally:
        for runner in runners.values():
            runner.begin_stop()
        for runner in runners.values():
            runner.stop()


def _rest(shared: Shared, options: Options) -> None:
    shared.stirred.wait(min(tuning.LOOK_SECONDS, options.check))
    shared.stirred.clear()
