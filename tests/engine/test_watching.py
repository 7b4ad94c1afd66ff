import os
import subprocess
import time
from contextlib import contextmanager

import pytest
import watchfiles

from tesserae_core.engine import tuning
from tesserae_core.engine.tree import Tree
from tesserae_core.engine.watcher import ProjectWatch, TranscriptWatch
from tests.support.engines import until


@contextmanager
def watching(kind, store):
    seen, told = [], []
    watch = kind(store, lambda: seen.append(True), told.append)
    try:
        yield seen, told
    finally:
        watch.cancel()
        watch.join()


def test_the_tree_agrees_with_git_and_never_enters_what_is_ignored(project, monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    (project / ".gitignore").write_text("node_modules/\n*.log\n!keep.log\n/build\n\\\n")
    (project / ".git/info/exclude").write_text("scratch\n")
    names = ["a.py", "a.log", "keep.log", "build/x", "src/build/x", "src/a.log", "src/gen/x", "scratch/x"]
    for name in [*names, "src/node_modules/deep/x", "node_modules/deep/x"]:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    (project / "src/.gitignore").write_text("gen\n!a.log\n")
    (project / "nested/.git").mkdir(parents=True)
    listed = subprocess.run(["git", "ls-files", "-o", "--exclude-standard"], capture_output=True, text=True)

    entered, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: entered.append(path) or scandir(path))
    tree = Tree(project, [])
    assert {name for name in names if tree.counts(str(project / name), is_folder=False)} == set(names) & set(
        listed.stdout.split()
    )
    assert entered == tree.folders == [str(project / name) for name in ("", "src", "src/build")]


def test_edits_count_in_new_folders_too_but_not_ignored_or_own_ones(project, store, monkeypatch):
    monkeypatch.setattr(tuning, "PROJECT_QUIET_MS", 10)
    monkeypatch.setattr(tuning, "LOOK_SECONDS", 0)
    (project / ".gitignore").write_text("*.log\nout/\n")
    with watching(ProjectWatch, store) as (seen, _):
        until(lambda: (project / "a.py").write_text("x") and seen)
        (project / "new").mkdir()
        time.sleep(0.15)
        seen.clear()
        store.create()
        (project / "out").mkdir()
        for name in ("a.log", "out/a.py", ".git/index"):
            (project / name).write_text("x")
        time.sleep(0.15)
        assert not seen
        until(lambda: (project / "new/b.py").write_text("x") and seen)


def test_a_session_that_never_stops_writing_is_noticed(session, memory):
    memory.refresh()
    with watching(TranscriptWatch, memory.store) as (seen, _):
        until(lambda: session.assistant("Still going.") and len(seen) > 2)


@pytest.mark.parametrize("kind", [ProjectWatch, TranscriptWatch])
def test_running_out_of_watches_falls_back_to_polling(kind, session, project, memory, monkeypatch):
    memory.refresh()
    watch, polled = watchfiles.watch, []

    def limited(*folders, force_polling, **options):
        if not force_polling:
            raise OSError("OS file watch limit reached")
        for changes in watch(*folders, force_polling=True, **options | {"poll_delay_ms": 10, "step": 10}):
            polled.extend(changes)
            yield changes

    monkeypatch.setattr(watchfiles, "watch", limited)
    with watching(kind, memory.store) as (seen, told):
        names = iter(range(10**6))

        def stir():
            name = next(names)
            return (project / f"{name}.py").touch() or session.path.with_name(f"{name}.jsonl").write_text(
                "{}\n"
            )

        until(lambda: stir() and polled and seen)
    assert [notice.message for notice in told] == [
        "Cannot watch for changes (OS file watch limit reached), so polling instead."
    ]
