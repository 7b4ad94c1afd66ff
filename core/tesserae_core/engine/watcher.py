"""Noticing new turns in the transcripts and edits in the project, each in a thread of its own."""

import os
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles
from watchfiles import Change

from tesserae_core.engine import refresh, tuning
from tesserae_core.engine.cycle import describe
from tesserae_core.engine.tree import IGNORE_FILE, Tree
from tesserae_core.errors import TesseraeError
from tesserae_core.events import Notice, Report
from tesserae_core.store import user
from tesserae_core.store.paths import Store
from tesserae_core.transcripts.discovery import watched_folders

Changes = set[tuple[Change, str]]


class Watch(ABC):
    """Calls `notify` and `report` from its thread, which no error ends."""

    def __init__(self, store: Store, notify: Callable[[], None], report: Report) -> None:
        self._store, self._notify, self._report = store, notify, report
        self._polling = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name=type(self).__name__, daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._stop.set()

    def join(self) -> None:
        self._thread.join(tuning.GRACE_SECONDS)

    @abstractmethod
    def _watch(self) -> None:
        """Return when the folders to watch have changed."""

    def _run(self) -> None:
        told = None
        while not self._stop.is_set():
            try:
                self._watch()
            except Exception as error:
                # A broken setting is reported by the refresh that it also breaks.
                if not isinstance(error, TesseraeError) and told != (told := describe(error)):
                    self._report(Notice(f"Watching failed, and is tried again: {told}", "warning"))
                self._stop.wait(tuning.SURVEY_SECONDS)

    def _batches(
        self, folders: Sequence[str | Path], *, recursive: bool, quiet_ms: int, poll_ms: int
    ) -> Iterator[Changes]:
        """Bursts of changes, and an empty one after each survey's length of quiet."""
        if not folders:
            while not self._stop.wait(tuning.LOOK_SECONDS):
                yield set()
            return
        try:
            yield from watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=tuning.TRANSCRIPT_BURST_MS,
                step=quiet_ms,
                stop_event=self._stop,
                rust_timeout=int(tuning.SURVEY_SECONDS * 1000),
                yield_on_timeout=True,
                debug=False,
                force_polling=self._polling or None,
                poll_delay_ms=poll_ms,
                recursive=recursive,
                # It would also hide that the system has run out of watches.
                ignore_permission_denied=self._polling,
            )
        except FileNotFoundError:
            self._stop.wait(tuning.LOOK_SECONDS)
        except (OSError, RuntimeError) as error:
            if self._polling:
                raise
            self._polling = True
            self._report(Notice(f"Cannot watch for changes ({error}), so polling instead.", "warning"))


class TranscriptWatch(Watch):
    """Notifies when a refresh would find something. Other projects' sessions cost only a look."""

    def _watch(self) -> None:
        folders = self._survey()
        surveyed, watching = time.monotonic(), False
        self._look()
        for changes in self._batches(
            list(folders),
            recursive=True,
            quiet_ms=tuning.TRANSCRIPT_QUIET_MS,
            poll_ms=tuning.TRANSCRIPT_POLL_MS,
        ):
            if changes or not watching:  # the first look also covers the time that the watch took to start
                watching = True
                self._look()
            if not changes or time.monotonic() - surveyed > tuning.SURVEY_SECONDS:
                surveyed = time.monotonic()
                if self._survey() != folders:
                    return

    def _survey(self) -> dict[Path, int]:
        """With their inodes, since a watch does not pass to a folder that is made anew."""
        return {folder: folder.stat().st_ino for folder in watched_folders() if folder.exists()}

    def _look(self) -> None:
        """Where looking is slow, busy sessions elsewhere are not allowed to keep a core at it."""
        started = time.thread_time()
        if refresh.has_news(Store(self._store.root)):
            self._notify()
        self._stop.wait((time.thread_time() - started) * tuning.REST_AFTER_LOOK)


class ProjectWatch(Watch):
    """Notifies of edits. Linux spends a watch on each folder, so there they are chosen one by one."""

    def _watch(self) -> None:
        root = self._store.root
        own = (self._store.folder, user.data_folder(), user.cache_folder(), user.config_folder())
        tree = Tree(root, [path.resolve() for path in (*own, *watched_folders())])
        whole = sys.platform != "linux" and not self._polling
        folders = tree.folders[:1] if whole else tree.folders
        walked, outdated = time.monotonic(), False
        for changes in self._batches(
            folders, recursive=whole, quiet_ms=tuning.PROJECT_QUIET_MS, poll_ms=tuning.PROJECT_POLL_MS
        ):
            edited = False
            for change, path in changes:
                is_folder = os.path.isdir(path)
                if change == Change.deleted and not tree.counts(path, is_folder=True):
                    continue  # it may have been an ignored folder
                if not (is_folder and change == Change.modified) and tree.counts(path, is_folder=is_folder):
                    edited = True
                    outdated |= is_folder or os.path.basename(path) == IGNORE_FILE
            if edited:
                self._notify()
            outdated |= bool(folders) != root.is_dir() or (Change.deleted, str(root)) in changes
            if outdated and time.monotonic() - walked > tuning.LOOK_SECONDS:
                return
