import shutil
from collections import Counter

import pytest

from tesserae_core.api.distilling import Distilling
from tesserae_core.distill.files import size_of
from tesserae_core.distill.results import Options
from tesserae_core.errors import InputError
from tesserae_core.store.paths import Store
from tests.distill.reading import file_of, listed, statuses, text_of, topics_of, written
from tests.support.lessons import Lessons, about, key


def test_a_working_manager_keeps_half_and_every_report_gets_a_share(lessons, notes, store):
    for topic in range(60):
        lessons.add(["lead", "big", "huge"][topic % 3], about(topic, 12), topic)
    lessons.add("small", about(70, 2), 99)
    lessons.org(big="lead", huge="lead", small="lead", lead="chief")
    notes.distill()
    room = Counter()
    for note in topics_of(store, "lead"):
        room[note.agent] += size_of(note)
    assert room[key("lead")] >= 24_000
    assert abs(room[key("big")] - room[key("huge")]) < 3_500
    assert room[key("small")]
    assert file_of(store, "chief").distilled_through == file_of(store, "small").distilled_through


def test_a_change_travels_up_and_no_further(lessons, notes):
    for no, role in enumerate(("dev", "other")):
        lessons.add(role, about(no, 3))
    lessons.org(dev="lead", lead="chief", other="boss")
    notes.distill()
    lessons.add("dev", about(5, 3), 1)
    notes.distill(Options(agent="dev"))
    assert {name for name, one in notes.freshness().items() if one.state == "stale"} == {
        key("lead"),
        key("chief"),
    }
    assert [role for role, status in statuses(notes.distill()).items() if status == "written"] == [
        "lead",
        "chief",
    ]


def test_of_notes_that_share_their_evidence_the_fullest_is_carried(lessons, notes, store):
    fewer = lessons.add("one", about(0, 4))
    lessons.add("two", about(0, 5))
    lessons.org(one="lead", two="lead")
    notes.distill()
    assert topics_of(store, "lead") == topics_of(store, "two")
    assert set(fewer) <= listed(store, "lead")


@pytest.mark.parametrize(
    ("one", "two", "disputed"),
    [
        (
            "The session cache is safe to share between threads.",
            "The session cache is not safe to share between threads.",
            True,
        ),
        ("Always squash commits before merging.", "Never squash commits before merging.", True),
        ("The upload timeout must be 30 seconds.", "The upload timeout must be 90 seconds.", True),
        ("The upload suite took 30 seconds.", "The upload suite took 90 seconds.", False),
        ("Always squash commits before merging.", "Never rebase a shared branch.", False),
    ],
)
def test_contradictions_stand_side_by_side(lessons, notes, store, one, two, disputed):
    lessons.add("one", [one])
    lessons.add("two", [two], 1)
    lessons.org(one="lead", two="lead")
    notes.distill()
    found = [note.body for note in topics_of(store, "lead") if note.kind == "arbitration"]
    assert [one in body and two in body for body in found] == [True] * disputed


def test_two_notes_may_dispute_several_points(lessons, notes, store):
    points = ["run migrations before the deploy.", "run backups before the deploy."]
    lessons.add("one", [f"Always {point}" for point in points])
    lessons.add("two", [f"Never {point}" for point in points], 1)
    lessons.org(one="lead", two="lead")
    notes.distill()
    (body,) = [note.body for note in topics_of(store, "lead") if note.kind == "arbitration"]
    assert [body.count(point) for point in points] == [2, 2]


def test_a_teammates_file_is_rolled_up_and_never_written(lessons, notes, store, tmp_path):
    theirs, mate = Store(tmp_path / "theirs"), "codex:ana:reviewer"
    there = Lessons(theirs)
    there.add(mate, said := about(0, 3))
    there.org(**{mate: "lead"})
    Distilling(theirs).distill()
    shutil.copytree(theirs.agent_folder(mate), store.agent_folder(mate))
    before = written(store)
    lessons.add("lead", about(1, 3))
    assert statuses(notes.distill(Options(full=True))) == {"lead": "written"}
    assert said[0] in text_of(store, "lead")
    assert before.items() <= written(store).items()
    assert notes.topics(mate).path is None
    with pytest.raises(InputError, match="teammate"):
        notes.distill(Options(agent=mate))
