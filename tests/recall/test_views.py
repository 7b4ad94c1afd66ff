"""No read gives a manager anything but distilled files, or a worker anything of another agent's."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesserae_core.api.reading import Reading, View
from tesserae_core.errors import InputError
from tesserae_core.store import graph

ROLES = ("default", "reviewer", "planner")
MARKS = {f"{sort}{role}" for sort in ("raw", "kept") for role in ROLES}
WORDS = sorted({*MARKS, "migration", "lock", "queue", "db/migrate.py"})
DISTILLED = {f"kept{role}" for role in ROLES}
ALLOWED = {
    (None, View("reviewer")): {"rawreviewer", "keptreviewer"},
    (None, View("default", own=True)): {"rawdefault", "keptdefault"},
    (None, View("default")): DISTILLED,
    (None, View("org", own=True)): DISTILLED,
    ("reviewer", View()): {"rawreviewer", "keptreviewer"},
    ("default", View()): DISTILLED,
    ("default", View("planner", own=True)): {"keptplanner"},
    ("org", View()): DISTILLED,
    ("org", View("reviewer")): {"keptreviewer"},
}
READS = {
    "query": lambda read, view, text, node: read.query(text, view, 50).hits,
    "context": lambda read, view, text, node: read.context(text, view, 40_000, multi_pool=True),
    "ask": lambda read, view, text, node: read.ask(text, view),
    "node": lambda read, view, text, node: read.node(node, view),
    "ppr": lambda read, view, text, node: [read.ppr(text, view, 50), read.ppr([node], view, 50)],
    "explain": lambda read, view, text, node: read.explain(view),
    "browse": lambda read, view, text, node: [read.browse(view), read.browse(view, as_manager=True)],
}


def marks(result):
    text = msgspec.json.encode(result).decode()
    return {mark for mark in MARKS if mark in text}


def every_id(memory):
    passages = [hit.id for hit in memory.read.query(" ".join(WORDS), limit=50).hits]
    nodes = [node.id for node in graph.read(memory.store.graph).nodes]
    return sorted({*passages, *nodes, *(note.id for note in memory.read.browse(View("org")).notes)})


def test_every_public_read_is_checked_here():
    others = {"confined", "resolve", "drill", "turns", "audit", "links", "update_vectors"}
    assert {name for name in vars(Reading) if not name.startswith("_")} == set(READS) | others


def test_no_read_leaks(distilled):
    distilled.settings.set("bridges", "true")
    readers = {within: distilled.read.confined(within) if within else distilled.read for within, _ in ALLOWED}

    @settings(max_examples=80)
    @given(
        st.sampled_from(list(ALLOWED)),
        st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join),
        st.sampled_from(every_id(distilled)),
        st.booleans(),
    )
    def check(case, text, node, superseded):
        view = msgspec.structs.replace(case[1], include_superseded=superseded)
        for name, read in READS.items():
            with suppress(InputError):
                seen = marks(read(readers[case[0]], view, text, node))
                as_its_manager = DISTILLED if name == "browse" and view.agent == "default" else set()
                assert seen <= ALLOWED[case] | as_its_manager, name

    check()


def test_each_view_finds_all_that_it_may(distilled):
    for (within, view), allowed in {**ALLOWED, (None, View()): MARKS}.items():
        read = distilled.read.confined(within) if within else distilled.read
        assert marks([read.query(mark, view).hits for mark in MARKS]) == allowed


def test_a_manager_is_given_only_what_its_files_hold(distilled):
    files = "".join(path.read_text() for path in distilled.store.agents.glob("*/distilled.graph.json"))
    hits = distilled.read.ppr("migration lock", View("default"), 50).hits
    assert hits
    assert all(f'"id":"{hit.id}"' in files and hit.session is None for hit in hits)


def test_a_confined_reader_reaches_no_one_above_or_beside(distilled):
    read = distilled.read.confined("reviewer")
    for agent in ("default", "planner", "org", "plannr"):
        for attempt in (read.confined, read.links, lambda agent: read.query("lock", View(agent))):
            with pytest.raises(InputError, match=r"reaches only: claude-code:me:reviewer\.$"):
                attempt(agent)


def test_a_confined_reader_cannot_become_its_report(distilled):
    with pytest.raises(InputError, match="already confined"):
        distilled.read.confined("default").confined("reviewer")


def test_a_drill_goes_down_but_not_sideways(distilled):
    def reached(read, agent=None):
        seen = set()
        for node in every_id(distilled):
            for way in (lambda node: read.drill(node, agent), lambda node: read.turns(node, 9, agent)):
                with suppress(InputError):
                    seen |= marks(way(node))
        return seen

    assert reached(distilled.read.confined("default")) == MARKS
    assert reached(distilled.read, "planner") == {"rawplanner", "keptplanner"}
    reviewer = distilled.read.confined("reviewer")
    assert reached(reviewer) == {"rawreviewer", "keptreviewer"}
    assert {entry.agent for entry in reviewer.audit()} == {"claude-code:me:reviewer"}


def test_a_view_names_the_files_that_it_lacks(org, memory, cli):
    result = cli("query", "migration", "--agent", "default", "--json")
    assert result.json == []
    assert "Run: tesserae distill --agent claude-code:me:reviewer" in result.err
    assert len(memory.read.explain(View("default")).missing) == 3
    memory.notes.distill()
    assert cli("query", "migration", "--agent", "default", "--json").err == ""
    shown = cli("agents", "show", "default", "--json").json
    assert (shown["mode"], shown["missing"]) == ("manager", [])
    assert all(member["distilled_through"] for member in shown["members"])


def test_a_worker_gets_the_note_in_place_of_its_findings(distilled):
    hits = distilled.read.query("table lock", View("reviewer")).hits
    assert hits[0].type == "DistilledNote"
    assert sum("keptreviewer" in hit.text for hit in hits) == 1


def test_notes_are_stale_once_their_agent_has_moved_on(distilled, org):
    org.subagent("reviewer", "The export is slow because every row opens a new connection to the cache.")
    distilled.refresh()
    hits = distilled.read.query("table lock", View("org")).hits
    assert {hit.agent.split(":")[2] for hit in hits if "stale" in hit.labels} >= {"reviewer"}
    assert not any(hit.labels for hit in hits if hit.agent.endswith("planner"))


def test_browsing_shows_findings_until_notes_hold_them(org, memory):
    before = memory.read.browse(View("reviewer"))
    assert (before.notes, len(before.findings)) == ([], 2)
    memory.notes.distill()
    after = memory.read.browse(View("reviewer"))
    assert (after.notes[0].kind, after.findings) == ("profile", [])
    assert memory.read.browse(View("reviewer"), as_manager=True).mode == "manager"
