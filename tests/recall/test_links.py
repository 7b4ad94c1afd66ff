import pytest

from tesserae_core.api.reading import View
from tesserae_core.providers import configured, embeddings
from tesserae_core.store.overlay import EDGE_TYPE, Link, open_overlay
from tests.support.llm import FakeEmbedder, Server

ORG = View("org")


@pytest.fixture
def notes(distilled):
    return [distilled.read.query(f"kept{role}", ORG).hits[0] for role in ("reviewer", "planner")]


def linked(memory, note, view):
    return [one.node.id for one in memory.read.node(note.id, view).neighbours if one.relation == EDGE_TYPE]


def test_the_overlay_is_followed_within_the_view(distilled, notes):
    first, second = sorted(notes, key=lambda note: note.id)
    with open_overlay(distilled.store, write=True) as overlay:
        overlay.change([Link(first.id, second.id, 0.8, first.agent, second.agent)])
    read = distilled.read
    assert notes[1].id in [hit.id for hit in read.query("keptreviewer", ORG).hits]
    assert linked(distilled, notes[0], View("reviewer")) == []
    (link,) = read.links("planner", "MIGRATION")
    assert (link.score, link.source_title, link.target_agent) == (0.8, first.title, second.agent)
    assert read.links("default") == read.links(text="xylophone") == read.confined("reviewer").links() == []


def test_bridges_link_agents_only_when_turned_on(distilled, notes):
    assert linked(distilled, notes[0], ORG) == []
    distilled.settings.set("bridges", "true")
    assert (
        linked(distilled, notes[0], ORG)[0] == linked(distilled, notes[0], View("default"))[0] == notes[1].id
    )
    assert linked(distilled, notes[0], View("reviewer")) == []


@pytest.fixture
def embedder(monkeypatch):
    fake = FakeEmbedder({"airship": "zeppelin", "jam": "lock"})
    monkeypatch.setattr(configured, "configured_embedder", lambda: fake)
    return fake


def test_vectors_find_other_words_and_a_query_embeds_only_itself(said, memory, embedder):
    said("Zeppelin docked.")
    assert not memory.read.query("airship").hits
    assert memory.read.update_vectors().added == 1
    said("Second zeppelin.")
    embedder.embedded.clear()
    assert [hit.text for hit in memory.read.query("airship").hits] == ["Zeppelin docked."]
    assert embedder.embedded == ["airship"]
    assert memory.read.update_vectors().added == 1
    assert len(memory.read.query("airship").hits) == 2
    assert not memory.read.query("xylophone").hits


def test_vectors_keep_to_the_view_and_are_pruned(distilled, embedder):
    distilled.read.update_vectors()
    assert {hit.agent for hit in distilled.read.query("jam", View("planner")).hits} == {
        "claude-code:me:planner"
    }
    assert not any(hit.session for hit in distilled.read.query("jam migration", ORG).hits)
    distilled.edits.hide(distilled.read.query("keptdefault").hits[0].id)
    assert distilled.read.update_vectors().pruned


def test_search_goes_on_when_the_embedder_fails(said, memory, embedder):
    def fail(texts):
        raise embeddings.EmbeddingError("The server is down.")

    said("Zeppelin docked.")
    memory.read.update_vectors()
    embedder.embed = fail
    found = memory.read.query("zeppelin")
    assert (len(found.hits), found.warnings) == (1, ["Searched by words alone. The server is down."])


def test_setting_up_embeddings_makes_the_vectors(said, memory):
    said("Zeppelin docked.")
    events = []
    with Server() as server:
        state = memory.settings.setup_embeddings(events.append, base_url=server.url, model="words")
        assert state.vectors
        assert memory.read.update_vectors().added == 0
    assert events[-1].done == events[-1].total == 1
