import pytest

from tesserae_core.distill.files import load_members
from tesserae_core.distill.results import Options
from tesserae_core.instants import DAY
from tesserae_core.store.sidecar import open_sidecar
from tests.distill.reading import file_of, listed, text_of, topics_of
from tests.support.lessons import START, about, key


def read(store, ids, day):
    with open_sidecar(store, write=True) as sidecar:
        sidecar.record_reads(dict.fromkeys(ids, START + day * DAY))


def test_age_alone_hides_nothing(lessons, notes, store):
    lessons.add("dev", old := about(0, 5))
    lessons.add("dev", about(1, 5), 3000)
    notes.distill()
    assert all(text in text_of(store, "dev") for text in old)
    assert notes.ledger() == []


def test_a_read_brings_a_demoted_finding_back_at_the_next_distillation(lessons, notes, store):
    old = lessons.add("dev", about(0, 8))
    for topic in range(1, 20):
        lessons.add("dev", about(topic, 20), 400)
    assert notes.distill().agents[0].demoted >= len(old)
    assert set(old) <= listed(store, "dev", "demoted")
    assert "older" in file_of(store, "dev").notes[-1].body

    read(store, old, 400)
    assert notes.distill().agents[0].status == "skipped"
    lessons.add("dev", [], 401)
    notes.distill()
    assert set(old).isdisjoint(listed(store, "dev", "demoted"))
    assert [(one.action, one.reason[:10]) for one in notes.ledger(limit=-1) if one.node_id == old[0]] == [
        ("promoted", "read again"),
        ("demoted", "no room in"),
    ]


def test_fading_has_hysteresis(lessons, notes, store):
    """Seventy days after its last use, a finding's decay lies between the two thresholds."""
    (finding,) = lessons.add("dev", about(0, 1))

    def is_faded(day):
        lessons.add("dev", [], day)
        notes.distill()
        return finding in load_members(store.members(key("dev")))[1].faded

    assert not is_faded(70)
    assert is_faded(100)
    read(store, [finding], 100)
    assert is_faded(170)
    read(store, [finding], 170)
    assert not is_faded(171)


@pytest.mark.parametrize("extractive", [False, True])
def test_only_a_models_note_absorbs_and_only_the_faded_and_doubtful(
    lessons, notes, store, server, extractive
):
    said = about(0, 5)
    faded, used, pinned = lessons.add("dev", said[:3])
    lessons.add("dev", said[3:4], confidence=0.9)
    lessons.add("dev", ["Never push to main."], kind="rule")
    lessons.add("dev", said[4:], 200)
    lessons.execute("UPDATE docs SET pinned = 1 WHERE id = ?", pinned)
    read(store, [used], 200)
    notes.distill(Options(extractive=extractive))
    expected = [] if extractive else [faded]
    assert [ref.node_id for note in topics_of(store, "dev") for ref in note.absorbed_refs] == expected
    assert [entry.node_id for entry in notes.ledger() if entry.action == "absorbed"] == expected
    assert topics_of(store, "dev")[0].body == f"- {said[2]}"
    assert not any(said[2] in request.prompt for request in server.requests)


def test_what_the_user_wrote_outranks_all_but_the_bound(lessons, notes, store):
    lessons.add("dev", memos := about(0, 150), kind="memo", confidence=0.1)
    for topic in range(1, 14):
        lessons.add("dev", about(topic, 20), 900, confidence=0.99)
    lessons.add("report", about(20, 100), 900)
    lessons.org(report="dev")
    notes.distill()
    text = text_of(store, "dev")
    assert all(memo in text for memo in memos)
    lessons.add("dev", about(0, 150, first=150), 901, kind="memo")
    assert max(one.chars for one in notes.distill().agents) <= 48_000
