"""Killing each writing operation, at a chosen write or moment, and checking what the next run makes of it."""

import builtins
import os
import shutil
import signal
import sqlite3
import sys
import time
from contextlib import suppress
from pathlib import Path
from unittest import mock

from tesserae_core import Memory, TesseraeError
from tesserae_core.errors import InputError
from tesserae_core.recall.results import View
from tesserae_core.store.overlay import open_overlay
from tesserae_core.store.sidecar import open_sidecar
from tests.support.children import Child, limit_files
from tests.support.claude import Transcript
from tests.support.files import snapshot
from tests.support.llm import FakeEmbedder

LEAK = "quokkazephyr"
_FILE_EVENTS = ("os.rename", "os.remove", "os.link", "os.mkdir", "os.truncate", "os.rmdir")
_STATEMENTS = ("BEGIN IMMEDIATE", "COMMIT", "VACUUM")


def write_sessions(project, first, last):
    for n in range(first, last):
        chat = Transcript(Path.home(), project, f"s{n}", day=40 * n).user(
            f"Always run `make check{n}` as {LEAK} first."
        )
        chat.bash(f"make test{n}", f"error: fixture{n} not found", 1).tool(
            "Edit", {"file_path": f"{project}/src/m{n}.py"}
        )
        chat.bash(f"make test{n}")
        for role in ("reviewer", "planner"):
            cause = f"The root cause is that `charge{n}()` has no idempotency key, so {role} fails."
            chat.subagent(role, cause)


def _fresh(memory):
    write_sessions(memory.root, 0, 2)


def _compiled(memory):
    _fresh(memory)
    memory.refresh()
    memory.agents.init()


def _distilled(memory):
    _compiled(memory)
    memory.notes.distill()
    memory.store.guidance("claude-code:me:reviewer").write_text("Be brief.")
    memory.read.query("idempotency")
    memory.brief.keep_file()


def _grown(memory):
    _distilled(memory)
    write_sessions(memory.root, 2, 4)


def _behind(memory):
    _grown(memory)
    memory.refresh()


def _linked(memory):
    _behind(memory)
    memory.notes.distill()
    _associate(memory)


def _associate(memory):
    with mock.patch("tesserae_core.providers.configured.configured_embedder", FakeEmbedder):
        memory.engine.associate()


def _rename(memory):
    if not memory.agents.resolve("reviewer").endswith("critic"):
        memory.agents.rename("reviewer", "critic")


def _purge_session(memory):
    with suppress(InputError):  # it is gone, if opening the store finished the killed purge
        memory.edits.purge(session="s0")


def _connect(memory):
    memory.connect.apply(memory.connect.plan("claude-code"))


def _remember(memory):
    with mock.patch("tesserae_core.instants.now", lambda: 1_772_442_000_000):
        memory.edits.remember("Refunds need a second approver.", "reviewer")


OPERATIONS = {
    "import": (_fresh, Memory.refresh),
    "compile": (_grown, Memory.refresh),
    "distill": (_behind, lambda memory: memory.notes.distill()),
    "rename": (_linked, _rename),
    "associate": (_distilled, _associate),
    "remember": (_distilled, _remember),
    "purge text": (_distilled, lambda memory: memory.edits.purge(text=LEAK)),
    "purge session": (_distilled, _purge_session),
    "connect": (_compiled, _connect),
}


class Trial:
    """One operation on one starting state, which is put back in the same place for each kill."""

    def __init__(self, name, top, project):
        self.name, self.top, self.project = name, top, project
        prepare, self.operate = OPERATIONS[name]
        self._in_child(lambda: prepare(Memory(project)))
        self.saved = top.with_name(f"{top.name}-saved")
        shutil.copytree(top, self.saved)
        self._restore()
        started = time.monotonic()
        self.writes = self._in_child(lambda: self._counting(None))
        self.seconds = time.monotonic() - started
        self.expected = self._outcome()

    def kill_at_write(self, number):
        """Returns whether the process was killed. Raises if the store is then wrong."""
        self._restore()
        return self._check(self._in_child(lambda: self._counting(number)) is None)

    def kill_after(self, seconds):
        self._restore()
        return self._check(self._in_child(lambda: self.operate(Memory(self.project)) and 0, seconds) is None)

    def run_out_of_room(self, size):
        """Returns the error or the result of a run in which no file could pass this size."""

        def cramped():
            limit_files(size)
            try:
                return str(self.operate(Memory(self.project)))
            except TesseraeError as error:
                return str(error)

        self._restore()
        return self._check(self._in_child(cramped))

    def close(self):
        shutil.rmtree(self.saved)

    def _check(self, killed):
        memory = Memory(self.project)
        keys = {agent.key for agent in memory.agents.list()}
        if self.name == "rename":
            (key,) = keys & {"claude-code:me:reviewer", "claude-code:me:critic"}
            assert memory.store.distilled(key).exists() and memory.store.guidance(key).exists()
        memory.read.query("idempotency", View("org"), record=False)
        self.operate(memory)
        outcome = self._outcome()
        wrong = sorted(
            name for name in {*outcome, *self.expected} if outcome.get(name) != self.expected.get(name)
        )
        assert not wrong, f"{self.name}: {wrong}"
        return killed

    def _outcome(self):
        store = Memory(self.project).store
        files = {name: data for name, data in snapshot(self.project).items() if "watermarks/" not in name}
        with open_sidecar(store) as sidecar, open_overlay(store) as overlay:
            rows = {"ledger": sidecar.ledger(), "links": overlay.links()}
        leaked = any(
            LEAK.encode() in data
            for data in [*snapshot(store.folder).values(), *snapshot(store.archive).values()]
        )
        return (
            {name: data for name, data in files.items() if name.endswith((".json", ".md"))}
            | rows
            | {"leak": leaked}
        )

    def _restore(self):
        for entry in self.top.iterdir():
            shutil.rmtree(entry)
        shutil.copytree(self.saved, self.top, dirs_exist_ok=True)

    def _counting(self, fatal):
        """Run the operation, counting each change to the disk and dying just before one of them."""
        count, connect, opening = 0, sqlite3.connect, builtins.open

        def write():
            nonlocal count
            count += 1
            if count == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

        def traced(*args, **options):
            db = connect(*args, **options)
            db.set_trace_callback(lambda statement: statement.startswith(_STATEMENTS) and write())
            return db

        def opened(path, mode="r", *args, **options):
            file = opening(path, mode, *args, **options)
            if set(mode) & set("wxa"):
                write()
            return file

        sqlite3.connect, builtins.open = traced, opened
        sys.addaudithook(lambda event, _: event in _FILE_EVENTS and write())
        self.operate(Memory(self.project))
        return count

    @staticmethod
    def _in_child(work, deadline=None):
        """What the work returned, as a number, or None if its process was killed."""
        child = Child(lambda: work() or 0)
        if deadline is not None:
            time.sleep(deadline)
            os.kill(child.pid, signal.SIGKILL)
        return child.result()
