"""What an extractive note and a brief quote, and how it reads."""

from tesserae_core import Memory
from tesserae_core.compile.opening import open_index
from tesserae_core.distill.files import read_distilled
from tesserae_core.recall import brief
from tests.distill.reading import file_of, listed, text_of, topics_of
from tests.support.claude import Transcript
from tests.support.lessons import about

SOUND = [
    "The migration hangs because the worker holds the orders table lock.",
    "Refunds fail when the gateway times out.",
    "The thumbnail cache leaks file handles.",
]
WEAK = ["Added the documentation for the orders table.", "Updated the changelog.", "Renamed two tests."]


def brief_of(store):
    with open_index(store) as index:
        return brief.for_project(index).text


def test_weak_findings_fall_to_the_index_and_stay_reachable(lessons, notes, store):
    lessons.add("dev", SOUND)
    weak = lessons.add("dev", WEAK, confidence=0.15)
    notes.distill()
    assert [text in text_of(store, "dev") for text in SOUND + WEAK] == [True] * 3 + [False] * 3
    assert listed(store, "dev", "demoted") == set(weak)
    assert all(one in file_of(store, "dev").notes[-1].body for one in weak)
    assert [text in brief_of(store) for text in SOUND + WEAK] == [True] * 3 + [False] * 3


def test_an_agent_with_only_weak_findings_still_gets_a_note(lessons, notes, store):
    lessons.add("dev", WEAK[:2], confidence=0.15)
    notes.distill()
    assert all(text in text_of(store, "dev") and text in brief_of(store) for text in WEAK[:2])


def test_a_statements_own_list_is_indented_and_commands_are_not_counted(lessons, notes, store):
    lessons.add("dev", ["The lock leaks when\n- a job fails\n- a job is killed", ("command", "make test")])
    lessons.add("dev", [("command", "make test")])
    notes.distill()
    assert {note.body for note in topics_of(store, "dev")} == {
        "- The lock leaks when\n  - a job fails\n  - a job is killed",
        "- make test",
    }


def test_a_note_and_the_profile_are_named_by_a_subject(lessons, notes, store):
    points = ["It is never released.", "A killed job keeps it."]
    lessons.add("dev", [f"Shop › Deploy lock leak: {point}" for point in points])
    notes.distill()
    assert [note.title for note in topics_of(store, "dev")] == ["Deploy lock leak"]
    assert file_of(store, "dev").profile.text == "Knows about: Deploy lock leak"


def test_a_brief_tells_a_gotcha_and_a_command_once(lessons, store):
    again = "The nightly migration hangs forever because a worker still holds the orders table lock."
    lessons.add("dev", [again, ("command", "make lint && make test")], confidence=0.7)
    lessons.add("dev", [f"Nightly, {SOUND[0]} Forever.", SOUND[1], ("command", "make lint")])
    lines = [line.rpartition(" [")[0] for line in brief_of(store).split("\n") if line.startswith("- ")]
    assert lines == ["- make lint && make test", f"- {again}", f"- {SOUND[1]}"]


def test_an_agent_with_few_findings_has_all_quoted_but_junk(lessons, notes, store):
    slight, junk = "The importer skips hidden files.", "The layout is neat and tidy."
    lessons.add("few", SOUND)
    lessons.add("many", about(0, 21))
    for role in ("few", "many"):
        lessons.add(role, [f"{slight} ({role})"], confidence=0.12)
        lessons.add(role, [f"{junk} ({role})"], confidence=0.04)
    notes.distill()
    assert [text in text_of(store, "few") for text in (slight, junk)] == [True, False]
    assert [text in text_of(store, "many") for text in (slight, junk)] == [False, False]


def test_a_managers_index_owns_up_to_what_is_left_out_beneath_it(lessons, notes, store):
    lessons.add("dev", SOUND)
    lessons.add("dev", WEAK, confidence=0.15)
    lessons.add("other", about(0, 3))
    lessons.org(dev="lead", lead="chief", other="boss")
    notes.distill()
    whole = [
        file_of(store, role).notes[-1].body == "Nothing is left out." for role in ("lead", "chief", "boss")
    ]
    assert whole == [False, False, True]


def test_a_command_keeps_its_case_in_a_title(home, project):
    cause = "`uv sync --frozen` fails because the lock file is older than `pyproject.toml`."
    Transcript(home, project).subagent("tester", cause)
    memory = Memory()
    memory.refresh()
    memory.notes.distill()
    assert read_distilled(memory.store, "claude-code:me:tester").notes[0].title.startswith("uv sync")
