"""A small store that has every kind of file, and the commands that read and write one."""

import os
import shutil
from pathlib import Path
from unittest import mock

from tesserae_core import Memory
from tesserae_core.distill.results import Options
from tesserae_core.distill.run import distill
from tesserae_core.recall.results import View
from tesserae_core.store import archives, config
from tests.support import llm
from tests.support.claude import Transcript
from tests.support.lessons import summarise

PURGED = "wombatzenith"
MEMO = "Refunds need a second approver."
HIDDEN = "Never deploy on a Friday."
CAUSE = "The root cause is that `charge()` retries without an idempotency key, so a timeout bills twice."
REVIEWER = "claude-code:me:reviewer"

READS = [
    ("agents", "tree"),
    ("agents", "list", "--json"),
    ("agents", "show", "reviewer"),
    ("agents", "topics", "reviewer"),
    ("query", "idempotency", "--json"),
    ("query", "idempotency", "--agent", "org"),
    ("context", "idempotency", "--agent", "reviewer"),
    ("ask", "why is a timeout billed twice"),
    ("brief",),
    ("brief", "--agent", "org"),
    ("distill", "--dry-run"),
    *((name,) for name in ("lint", "ledger", "audit", "edits", "doctor", "usage", "config")),
]
WRITES = [
    ("refresh",),
    ("distill", "--full"),
    ("remember", "Invoices are numbered without gaps."),
    ("undo",),
    ("agents", "init"),
    ("agents", "add", "lead"),
    ("agents", "set-parent", "planner", "reviewer"),
    ("agents", "rename", "planner", "architect"),
    ("agents", "harness", "reviewer"),
    ("config", "set", "bridges", "false"),
    ("connect", "opencode", "--yes"),
    ("purge", "--text", "timeout", "--yes"),
    ("engine", "--once"),
]


def furnish(project):
    """Returns the transcript, so that a test can go on with it."""
    chat = Transcript(Path.home(), project).user(f"Always run `make lint` as {PURGED} before you commit.")
    chat.user(HIDDEN).subagent("reviewer", CAUSE)
    chat.subagent("reviewer", "The root cause is that `charge()` drops the idempotency key on a retry.")
    chat.subagent("planner", "The root cause is that `charge()` has no idempotency key, so a timeout fails.")
    memory = Memory(project)
    store = memory.store
    memory.refresh()
    memory.agents.init()
    memory.edits.purge(text=PURGED)
    memory.edits.remember(MEMO, "reviewer")
    memory.edits.hide(next(hit.id for hit in memory.read.query("Friday").hits if hit.type != "Passage"))
    store.project_guidance.write_text("Prefer commands to prose.\n")
    store.guidance(REVIEWER).write_text("Be brief.\n")
    config.write_project_config(store, config.ProjectConfig(bridges=True))
    distill(store, Options(), llm.FakeModel(summarise))
    with mock.patch("tesserae_core.providers.configured.configured_embedder", llm.FakeEmbedder):
        memory.engine.associate()
    memory.brief.keep_file()
    memory.read.drill(memory.read.query("idempotency", View("org")).hits[0].id)
    card = archives.read_card(store.archive)
    card.also_cwd = ["/srv/old-shop"]
    archives.write_card(store.archive, card)
    memory.refresh()
    return chat


def files_of(store):
    """Walks the real folders, so that a file added later is covered too."""
    found = (path for top in (store.folder, store.archive) for path in sorted(top.rglob("*")))
    return [path for path in found if path.is_file() and not path.name.endswith(("-wal", "-shm"))]


class Saved:
    """Everything under a folder, to be put back in the same place."""

    def __init__(self, top):
        self.top, self.copy = top, top.with_name(f"{top.name}-saved")
        shutil.copytree(top, self.copy)

    def restore(self):
        here = os.getcwd()
        for entry in self.top.iterdir():
            shutil.rmtree(entry)
        shutil.copytree(self.copy, self.top, dirs_exist_ok=True)
        os.chdir(here)
