import shutil

import pytest

from tesserae_core import Memory
from tesserae_core.recall.results import View
from tests.support.claude import Transcript
from tests.support.corpora import SHARED, needs_shared
from tests.support.files import snapshot

pytestmark = needs_shared


@pytest.fixture
def theirs(home, project):
    shutil.copytree(SHARED / "peer-store", project / ".tesserae")
    Transcript(home, project).user("Never push to main directly.")
    before = snapshot(project / ".tesserae")
    yield project / ".tesserae"
    assert snapshot(project / ".tesserae") == before


def test_its_tree_notes_and_evidence_can_be_read(theirs):
    memory = Memory()
    agents = memory.agents.list()
    assert memory.read_only
    assert [(one.label, one.depth) for one in agents] == [("Claude Code", 0), ("planner", 1), ("reviewer", 1)]
    assert all(one.findings for one in agents)
    assert "webhook" in memory.read.query("webhook retry").hits[0].text
    note = next(hit for hit in memory.read.query("webhook", View("org")).hits if hit.type == "DistilledNote")
    refs = memory.read.drill(note.id).refs
    assert refs and all(ref.status != "gone" for ref in refs)
    assert memory.read.drill(refs[0].node_id).refs[0].text == refs[0].text


@pytest.mark.parametrize(
    "arguments",
    [
        *(
            ("refresh",),
            ("distill",),
            ("agents", "init"),
            ("agents", "rename", "planner", "x"),
        ),
        *(("remember", "Hello there."), ("purge", "--text", "webhook", "--yes"), ("engine", "--once")),
        ("agents", "harness", "planner"),
    ],
)
def test_every_write_is_refused(theirs, cli, arguments):
    result = cli(*arguments)
    assert result.code == 1 and "TESSERAE_DIR" in result.err


def test_tesserae_dir_keeps_ours_elsewhere(theirs, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSERAE_DIR", str(tmp_path / "ours"))
    assert cli("refresh", "--json").json["findings"] == 1
    assert (tmp_path / "ours" / "graph.json").exists()
