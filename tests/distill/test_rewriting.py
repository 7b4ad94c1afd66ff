"""Edits and renames reach the distilled files at once. These go through transcripts and a real compile."""

import pytest

from tesserae_core.api.memory import Memory
from tesserae_core.compile.compiler import compile_project
from tesserae_core.compile.opening import open_index
from tesserae_core.distill.rewrite import rekey, rewrite
from tesserae_core.store.edits import Edit, write_edits
from tests.distill.reading import file_of, statuses, text_of, topics_of, written
from tests.support.claude import Transcript
from tests.support.lessons import key

RULE = "Never push directly to the main branch."
CAUSE = "The root cause is that the worker holds the orders table lock, so the migration hangs."
LATER = "Always run the linter before you commit."


@pytest.fixture
def memory(home, project):
    Transcript(home, project).user(RULE).subagent("reviewer", CAUSE)
    memory = Memory(project)
    memory.refresh()
    memory.agents.init()
    return memory


def edit(store, *edits):
    write_edits(store, list(edits))
    compile_project(store)
    return rewrite(store)


def hiding(store, role):
    with open_index(store) as index:
        return Edit("Edit:1", "hide", 1, [one.id for one in index.findings(key(role))])


def test_hiding_reaches_the_rollup_with_no_call_and_undoing_restores_the_bytes(memory, store, server):
    memory.notes.distill()
    before, calls = written(store), len(server.requests)
    assert CAUSE in text_of(store, "default")
    assert [one.key for one in edit(store, hiding(store, "reviewer"))] == [key("reviewer"), key("default")]
    assert not any(b"orders table" in data for data in written(store).values())
    assert [note.quality for note in topics_of(store, "default")] == ["llm"]
    edit(store)
    assert written(store) == before
    assert set(statuses(memory.notes.distill()).values()) == {"skipped"}
    assert len(server.requests) == calls


def test_a_rewrite_takes_in_a_memo_and_leaves_the_backlog_waiting(memory, store, home, project):
    memory.notes.distill()
    Transcript(home, project, "s2", day=3).user(LATER).assistant("Understood.")
    memory.refresh()
    edit(store, Edit("Memo:1", "remember", 1, text="Staging is reset on Mondays.", agent=key("default")))
    assert topics_of(store, "default")[0].body == "- Staging is reset on Mondays."
    assert LATER not in text_of(store, "default")
    state = memory.notes.freshness()[key("default")]
    assert (state.state, state.backlog_findings) == ("stale", 1)


def test_a_rename_keeps_agents_fresh_and_renaming_back_restores_the_bytes(memory, store, server):
    memory.notes.distill()
    before = written(store)
    memory.agents.rename("reviewer", "critic")
    memory.agents.rename("default", "lead")
    rekey(store, {key("default"): key("lead")})
    assert (file_of(store, "critic").key, file_of(store, "critic").parent) == (key("critic"), key("lead"))
    assert {note.agent for note in topics_of(store, "lead")} == {key("lead"), key("critic")}
    assert set(statuses(memory.notes.distill()).values()) == {"skipped"}
    memory.agents.rename("critic", "reviewer")
    memory.agents.rename("lead", "default")
    assert written(store) == before


def test_a_leaked_string_leaves_the_cache(memory, store, server):
    memory.notes.distill()
    assert any("orders table" in path.read_text() for path in store.cache.glob("*"))
    rewrite(store, leaked="orders table")
    assert [RULE in path.read_text() for path in store.cache.glob("*")] == [True]
