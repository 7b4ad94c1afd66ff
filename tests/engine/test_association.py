import pytest

from tesserae_core.distill import files
from tesserae_core.distill.model import Distilled, Making, Members, Note, Profile, Ref, lineage_key, note_id
from tesserae_core.engine import tuning
from tesserae_core.engine.association import associate, follow
from tesserae_core.org.registry import Entry, Registry, write_registry
from tesserae_core.store import atomic
from tesserae_core.store.overlay import open_overlay
from tests.support.engines import Words

LOCKS = "migrations hang while the celery worker holds a lock on orders"
CENTS = "store money as integer cents since floats lose precision"


def key(role):
    return f"codex:me:{role}"


def note(role, text, *members, kind="gotcha"):
    lineage, refs = lineage_key(members), [Ref(member, "h") for member in members]
    return Note(
        note_id(lineage), "", text, key(role), kind, lineage, "h", len(refs), refs, [], "structural", 0, 0
    )


@pytest.fixture
def write(store):
    store.create()
    write_registry(store, Registry(1, agents={key(role): Entry() for role in ("a", "b", "boss")}))

    def written(role, *notes):
        file = Distilled(key(role), role, "org:root", 0, Profile("ExpertiseProfile:1", role, ""), notes, [])
        atomic.write(store.distilled(key(role)), files.encode_distilled(file))
        lists = {one.id: Members(one.member_refs) for one in notes}
        atomic.write(store.members(key(role)), files.encode_members(lists, Making()))

    return written


def pairs(result):
    return {frozenset((link.source, link.target)) for link in result.edges}


def pair(one, other):
    return frozenset((one.id, other.id))


def test_close_notes_link_within_and_across_agents_but_not_copies_or_indexes(store, write):
    locks, echo = note("a", LOCKS, "f1"), note("b", f"{LOCKS} table", "f2")
    cents, again = note("b", CENTS, "f3"), note("b", f"always {CENTS}", "f4")
    write("a", locks, note("a", LOCKS, "f5", kind="index"), note("a", LOCKS, "f6", kind="activity"))
    write("b", echo, cents, again)
    write("boss", locks, echo, cents, note("boss", LOCKS, "f1", "f2", kind="arbitration"))
    before = store.distilled(key("a")).read_bytes()
    result = associate(store, Words())
    assert (result.added, pairs(result)) == (2, {pair(locks, echo), pair(cents, again)})
    assert all(0.9 < link.score < 1 for link in result.edges)
    assert store.distilled(key("a")).read_bytes() == before


def test_only_what_is_new_is_embedded_and_the_overlay_is_cumulative(store, write):
    locks, echo, cents = note("a", LOCKS, "f1"), note("b", f"{LOCKS} table", "f2"), note("b", CENTS, "f3")
    write("a", locks)
    write("b", echo)
    first = associate(store, Words())
    again = associate(store, words := Words())
    assert (again.added, again.edges, words.texts) == (0, first.edges, [])

    write("b", cents)
    assert associate(store, words).edges == []
    assert [text.strip() for text in words.texts] == [CENTS]
    with open_overlay(store) as overlay:
        assert overlay.links() == first.edges
    write("b", cents, echo)
    back = associate(store, words)
    assert (back.added, back.edges) == (0, first.edges)


def test_a_link_follows_a_note_whose_cluster_grows_even_away_from_its_partner(store, write):
    echo = note("b", f"{LOCKS} table", "f2")
    write("a", note("a", LOCKS, "f1"))
    write("b", echo)
    associate(store, Words())
    write("a", grown := note("a", "stop the worker first", "f9", "f1"))
    result = associate(store, Words())
    assert (result.added, pairs(result)) == (0, {pair(grown, echo)})
    with open_overlay(store) as overlay:
        assert overlay.links() == result.edges


def test_a_link_follows_at_once_with_no_embedder(store, write):
    echo = note("b", f"{LOCKS} table", "f2")
    write("a", note("a", LOCKS, "f1"))
    write("b", echo)
    associate(store, Words())
    for members in (("f9", "f1"), ("f8", "f9", "f1")):
        write("a", grown := note("a", LOCKS, *members))
        follow(store)
        with open_overlay(store) as overlay:
            assert {frozenset((one.source, one.target)) for one in overlay.links()} == {pair(grown, echo)}
    assert associate(store, Words()).added == 0


def test_a_link_goes_when_its_two_notes_become_one(store, write):
    write("a", note("a", LOCKS, "f1"), note("a", f"{LOCKS} table", "f2"))
    assert associate(store, Words()).added == 1
    write("a", note("a", LOCKS, "f1", "f2"))
    associate(store, Words())
    with open_overlay(store) as overlay:
        assert overlay.links() == []


def test_each_note_adds_a_few_links_at_most_whatever_the_block(store, write, monkeypatch):
    write("a", *(note("a", f"{LOCKS} n{number}", f"f{number}") for number in range(20)))
    whole = associate(store, Words())
    assert 20 <= whole.added <= 20 * tuning.NEIGHBOURS
    store.overlay.unlink()
    monkeypatch.setattr(tuning, "BLOCK_ROWS", 3)
    assert associate(store, Words()).edges == whole.edges


def test_a_model_that_finds_everything_alike_links_no_more(store, write):
    class Flattering(Words):
        def embed(self, texts):
            return super().embed([text + "".join(f" w{n}" for n in range(60)) for text in texts])

    locks, echo = note("a", LOCKS, "f1"), note("a", f"{LOCKS} table", "f2")
    write("a", locks, echo, note("a", CENTS, "f3"))
    assert pairs(associate(store, Flattering())) == {pair(locks, echo)}


def test_without_an_embedder_it_says_so_and_links_nothing(store, write, cli):
    write("a", note("a", LOCKS, "f1"), note("a", LOCKS, "f2"))
    result = cli("associate", "--json")
    assert (result.json["added"], result.json["edges"]) == (0, [])
    assert "tesserae embeddings setup" in result.err
    assert not store.overlay.exists()
