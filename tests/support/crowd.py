"""Everything at once on one store, each in a process of its own."""

import faulthandler
import json
import threading
from collections import Counter

from tesserae_core import Memory
from tesserae_core.engine.schedule import Options
from tesserae_core.events import Notice
from tesserae_core.mcp.tools import Tools
from tesserae_core.recall.results import View
from tesserae_core.store import database
from tesserae_core.store.gate import gate
from tests.support.children import Child
from tests.support.stores import MEMO

_DEADLOCKED_AFTER = 600


def crowd(project, chat, rounds, servers):
    """Returns how often each part acted. Raises on any error, wrong answer or loss."""
    finished = project.parent / "finished"

    def start(step, times):
        def work():
            faulthandler.dump_traceback_later(_DEADLOCKED_AFTER, exit=True, file=2)
            memory, done = Memory(project), 0
            while done < times if times else not (done and finished.exists()):
                step(memory, done)
                done += 1
            return Counter({step.__name__: done})

        return Child(work)

    def append(memory, no):
        chat.user(f"Always run `make stage{no}` before you push.")
        memory.refresh()

    def refresh(memory, no):
        memory.refresh()

    def distill(memory, no):
        assert "failed" not in {one.status for one in memory.notes.distill().agents}

    def remember(memory, no):
        Tools(memory, None).remember(f"Ledger {no} closes on Monday.")

    def purge(memory, no):
        memory.edits.remember(f"Vault {no} opens with kiwi{no}plum.")
        memory.edits.purge(text=f"kiwi{no}plum")

    def discard(memory, no):
        with gate(memory.store):
            database.discard_derived(memory.store)

    def poll(memory, no):
        assert len(memory.agents.list()) == 3
        assert memory.read.browse(View("org")).notes
        memory.read.links(), memory.notes.ledger(), memory.engine.status()

    def serve(memory, no):
        tools = Tools(memory, None)
        found = json.loads(tools.search_nodes("refunds approver"))
        assert found["hits"][0]["text"] == MEMO and not found.get("warnings"), found
        assert "charge" in tools.search_nodes("idempotency", agent="org")
        tools.drill_down(found["hits"][0]["id"])

    def engine(memory, no):
        stop, events = threading.Event(), []

        def watch():
            while not finished.exists():
                stop.wait(0.05)
            stop.set()

        threading.Thread(target=watch).start()
        memory.engine.run(Options(idle=0.2, check=0.1), report=events.append, stop=stop)
        assert not [one for one in events if isinstance(one, Notice) and one.level == "error"], events

    readers = [start(step, 0) for step in (engine, poll, *[serve] * servers)]
    writers = [start(step, rounds) for step in (append, refresh, distill, remember, purge, discard)]
    try:
        counts = sum((child.result() for child in writers), Counter())
    finally:
        finished.touch()
    counts = sum((child.result() for child in readers), counts)

    memory = Memory(project)
    memory.refresh()
    graph = memory.store.graph.read_text()
    for no in range(rounds):
        assert all(
            text in graph for text in (f"stage{no}`", f"Ledger {no} ", f"Vault {no} opens with [purged]")
        )
    assert len(memory.read.audit(10**9)) == counts["serve"] + 1
    assert "kiwi" not in graph and not memory.doctor().warnings
    return counts
