"""A store of the first release. Its files are never made again: every later release must open them."""

import shutil
from pathlib import Path

import pytest

from tesserae_core import Memory
from tesserae_core.distill.cache import Cache
from tesserae_core.distill.files import load_distilled, load_members
from tesserae_core.distill.watermarks import read_guidance
from tesserae_core.recall.results import View
from tesserae_core.store import archives, config, user
from tesserae_core.store.overlay import open_overlay
from tesserae_core.store.sidecar import open_sidecar
from tests.support.claude import Transcript

FIXTURE = Path(__file__).parent.parent / "fixtures" / "store-v1"
REVIEWER = "claude-code:me:reviewer"


@pytest.fixture
def memory(project):
    """As a project that has moved here, and whose transcripts are gone."""
    shutil.copytree(FIXTURE / "store", project / ".tesserae")
    name = (FIXTURE / "store" / "tesserae-archive-id").read_text().split()[0]
    shutil.copytree(FIXTURE / "archive", user.data_folder() / "projects" / name)
    return Memory()


def test_its_org_findings_and_edits_are_served(memory):
    tree = [(agent.label, agent.depth, agent.sessions) for agent in memory.agents.list()]
    assert tree == [("default", 0, 1), ("architect", 1, 1), ("reviewer", 1, 2)]
    assert memory.agents.resolve("planner") == "claude-code:me:architect"
    assert [edit.action for edit in memory.edits.list()] == ["remember", "hide"]
    brief = memory.brief.compose().text
    assert "Refunds need a second approver." in brief and "Friday" not in brief
    assert any("bills twice" in hit.text for hit in memory.read.query("billed twice").hits)


def test_its_notes_still_lead_to_their_evidence(memory):
    file = load_distilled(memory.store.distilled(REVIEWER))
    members, _ = load_members(memory.store.members(REVIEWER))
    note = next(note for note in file.notes if note.quality == "llm")
    assert members[note.id].members
    assert note.id in {hit.id for hit in memory.read.query("idempotency", View("org"), 50).hits}
    assert {ref.status for ref in memory.read.drill(note.id).refs} <= {"alive", "changed"}


def test_its_settings_history_links_and_replies_are_read(memory):
    store = memory.store
    assert config.read_project_config(store).bridges
    assert archives.read_card(store.archive).also_cwd == ["/srv/old-shop"]
    assert read_guidance(store, REVIEWER) == "Prefer commands to prose.\n\nBe brief."
    with open_sidecar(store) as sidecar, open_overlay(store) as overlay:
        assert sidecar.accesses() and sidecar.calls() and overlay.links()
        assert [entry.outcome for entry in sidecar.audit()]
    cache = Cache(store, pytest.fail, writable=False)
    replies = [cache.get(path.stem) for path in store.cache.iterdir()]
    assert replies and all(reply.body for reply in replies)


def test_work_goes_on_in_it_and_what_was_purged_stays_out(memory, home, project):
    Transcript(home, project, "s2", day=3).user("Always sign releases as wombatzenith.")
    assert memory.refresh().sessions == 5
    assert "Always sign releases as [purged]" in memory.store.graph.read_text()
    assert "failed" not in {agent.status for agent in memory.notes.distill().agents}
    assert not memory.doctor().warnings
