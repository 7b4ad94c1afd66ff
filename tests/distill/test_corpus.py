"""Distillation of real transcripts."""

from benchmarks.distill import text_chars
from tesserae_core.api.memory import Memory
from tests.distill.reading import file_of, start_over, written
from tests.support.corpora import install, needs_shared


@needs_shared
def test_entire_cli_is_cheap_mostly_text_and_leaves_l0_alone(home, project, store, request):
    memory = Memory(project)
    memory.refresh([install("entire-cli", home)])
    memory.agents.init()
    graph = store.graph.read_bytes()
    memory.notes.distill()
    manager, first = file_of(store, "default"), written(store)
    assert text_chars(manager) > 0.6 * manager.chars
    assert len({one.agent for one in [*manager.notes, *manager.findings]}) == 17
    assert store.graph.read_bytes() == graph

    start_over(store)
    store.index.unlink()
    assert {one.status for one in memory.notes.estimate().agents} == {"due"}
    assert not store.index.exists()
    memory.notes.distill()
    assert written(store) == first

    server = request.getfixturevalue("server")
    assert memory.notes.distill().llm_calls <= 35
    assert sum(len((one.system + one.prompt).encode()) for one in server.requests) <= 400_000
