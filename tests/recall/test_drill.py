import shutil

import pytest
from msgspec import structs

from tesserae_core.api.reading import View
from tesserae_core.distill import files
from tesserae_core.distill.model import Ref
from tesserae_core.errors import InputError

REVIEWER = "claude-code:me:reviewer"


def rewrite_note(memory, change):
    """Alter the reviewer's topic note and its member lists, as a later or another distill might."""
    store = memory.store
    file = files.read_distilled(store, REVIEWER)
    members, making = files.load_members(store.members(REVIEWER))
    note = file.notes[0]
    change(note, members[note.id])
    store.distilled(REVIEWER).write_bytes(files.encode_distilled(file))
    store.members(REVIEWER).write_bytes(files.encode_members(members, making))
    return note


def test_each_ref_has_its_status(distilled, cli):
    def change(note, lists):
        lists.members[1] = structs.replace(lists.members[1], content_hash="earlier")
        lists.members.append(Ref("SessionRule:000000000000", "x"))

    refs = cli("agents", "drill", rewrite_note(distilled, change).id[:-4], "--json").json
    assert [ref["status"] for ref in refs] == ["alive", "changed", "gone"]
    assert "migration" in refs[0]["text"]
    assert refs[0]["decay"] == 1


def test_an_absorbed_finding_gives_way_to_its_note(distilled):
    def absorb(note, lists):
        note.quality, note.title, note.body, lists.absorbed = "llm", "Locks", "Stop workers.", lists.members

    note, read = rewrite_note(distilled, absorb), distilled.read
    assert read.query("keptreviewer", View("reviewer")).hits[0].id == note.id
    (finding, *_) = read.query("keptreviewer", View("reviewer", include_superseded=True)).hits
    assert finding.labels == ["absorbed"]
    with pytest.raises(InputError):
        read.node(finding.id, View("reviewer"))
    assert {ref.status for ref in read.drill(note.id).refs} == {"absorbed"}
    assert "keptreviewer" in read.drill(finding.id, "reviewer").refs[0].text


def test_a_finding_leads_to_its_turns(said, memory):
    said("Hello.", "Hi.", "Thanks for that. Never deploy on a Friday.", "Understood.", "Bye.")
    rule = memory.read.query("Friday").hits[0]
    before, source, after = memory.read.turns(rule.id.partition(":")[2][:8], 1).turns
    assert (before.text, after.text, before.source, source.source) == ("Hi.", "Understood.", False, True)
    assert source.text[slice(*source.span)].endswith("Never deploy on a Friday.")
    assert [ref.text for ref in memory.read.drill(rule.id).refs] == [source.text]


def test_every_drill_is_audited(distilled, cli):
    rule = distilled.read.query("keptdefault").hits[0].id
    assert cli("agents", "drill", rule).code == 0
    assert cli("agents", "drill", rule, "--agent", "reviewer").code == 1
    assert cli("agents", "drill", rule, "--agent", "nobody").code == 1
    distilled.read.turns(rule, via="app")
    log = [
        (one["via"], one["agent"], one["outcome"].partition(":")[0]) for one in cli("audit", "--json").json
    ]
    assert log == [
        ("app", None, "read turns"),
        ("cli", "nobody", "refused"),
        ("cli", REVIEWER, "refused"),
        ("cli", None, "drilled"),
    ]


def test_an_ambiguous_id_is_refused(distilled):
    with pytest.raises(InputError, match="starts several ids"):
        distilled.read.node("Passage:")


def test_a_teammates_evidence_is_on_their_machine(distilled):
    store, mate = distilled.store, "claude-code:ana:reviewer"
    shutil.copytree(store.agent_folder(REVIEWER), store.agent_folder(mate))
    for path in (store.distilled(mate), store.members(mate)):
        text = path.read_text().replace(":me:", ":ana:").replace("keptreviewer", "keptana")
        path.write_text(text.replace('"Session', '"SessionX').replace("DistilledNote:", "DistilledNote:a"))
    for agent in ("org", mate):
        assert distilled.read.query("keptana", View(agent)).hits[0].agent == mate
    found = distilled.read.drill(distilled.read.query("keptana", View("org")).hits[0].id)
    assert {ref.status for ref in found.refs} == {"gone"}
    assert "teammate's machine (ana)" in found.warnings[0]
