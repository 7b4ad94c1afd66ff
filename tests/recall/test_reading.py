"""Reads record what they return, and go on whatever writers and the disk do."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from tesserae_core.api.memory import Memory
from tesserae_core.api.reading import View
from tesserae_core.instants import from_iso
from tesserae_core.store import database
from tesserae_core.store.gate import gate
from tesserae_core.store.sidecar import open_sidecar

ORG = View("org")


def accesses(memory):
    with open_sidecar(memory.store) as sidecar:
        return sidecar.accesses()


def test_a_read_is_recorded_at_the_corpus_clock(said, memory):
    said("Always run the linter before you push.")
    said("Something later.", day=30)
    memory.read.query("linter", record=False)
    memory.read.browse()
    assert accesses(memory) == {}
    (hit,) = memory.read.query("linter").hits
    memory.read.context("linter")
    access = accesses(memory)[hit.id]
    assert (access.last_accessed_at, access.access_count) == (from_iso("2026-04-01T09:01:00"), 2)


def test_reading_a_note_refreshes_its_findings(distilled):
    note = distilled.read.query("keptreviewer", ORG).hits[0]
    assert [ref.reads for ref in distilled.read.drill(note.id).refs] == [1, 1]


def test_reads_do_not_wait_for_writers(distilled):
    read, store = distilled.read, distilled.store
    first = read.query("keptreviewer", ORG).hits[0].id
    store.distilled("claude-code:me:planner").touch()
    paths = store.index, store.sidecar, store.folder / "notes.db"
    writers = [sqlite3.connect(path, isolation_level=None) for path in paths]
    with ThreadPoolExecutor(1) as pool, gate(store):
        try:
            for writer in writers:
                writer.execute("BEGIN IMMEDIATE")
            assert pool.submit(read.query, "keptreviewer", ORG).result(10).hits[0].id == first
        finally:
            for writer in writers:
                writer.close()
    read.query("keptdefault")
    assert accesses(distilled)[first].access_count == 2


def test_a_read_does_not_wait_for_the_first_import(said, memory):
    said("Always run the linter before you push.")
    database.discard(memory.store.index)
    memory.store.graph.unlink()
    with ThreadPoolExecutor(1) as pool, gate(memory.store):
        assert pool.submit(memory.read.query, "linter").result(10).hits == []
        assert memory.read.query("linter").hits


def test_a_read_waits_for_the_rebuild_of_a_lost_index(said, memory):
    said("Always run the linter before you push.")
    database.discard(memory.store.index)
    with ThreadPoolExecutor(1) as pool:
        with gate(memory.store):
            reading = pool.submit(memory.read.query, "linter")
            assert not wait([reading], 0.1).done
        assert reading.result(10).hits


def test_a_read_only_store_is_read_and_left_alone(distilled, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in distilled.store.folder.rglob("*") if path.is_file()}

    before = contents()
    monkeypatch.setattr(database, "is_writable", lambda path: False)
    note = distilled.read.query("keptreviewer", ORG).hits[0]
    assert distilled.read.drill(note.id).refs
    assert distilled.read.context("lock").text
    assert contents() == before


def test_a_kept_reader_sees_new_memory(said, memory):
    said("Always run the linter before you push.")
    assert memory.read.query("linter").hits
    assert not memory.read.query("linter", ORG).hits
    for name in ("index.db", "sidecar.db"):
        database.discard(memory.store.folder / name)
    said("Never commit the generated bindings.")
    memory.notes.distill()
    hits = memory.read.query("bindings", ORG).hits
    assert hits[0].id in accesses(memory)
    memory.store.distilled("claude-code:me:default").unlink()
    assert not memory.read.query("bindings", ORG).hits


def test_damaged_files_cost_no_read(distilled):
    (distilled.store.folder / "notes.db").write_bytes(b"rubbish" * 999)
    distilled.store.sidecar.write_bytes(b"rubbish" * 999)
    distilled.store.distilled("claude-code:me:planner").write_text("<<<<<<< HEAD")
    distilled.store.graph.write_text("never parsed")
    found = distilled.read.query("keptreviewer", ORG)
    assert "keptreviewer" in found.hits[0].text
    assert "distill --agent claude-code:me:planner" in found.warnings[0]
    assert "was not recorded" in found.warnings[1]


def test_many_readers_index_the_notes_once(distilled, project):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda _: Memory(project).read.query("table lock", ORG).hits, range(8)))
    assert found[0]
    assert all(hits == found[0] for hits in found)
    with closing(sqlite3.connect(distilled.store.folder / "notes.db")) as db:
        assert db.execute("SELECT count(*) FROM nodes WHERE kind = 'profile'").fetchone() == (3,)


def test_reading_an_empty_project_writes_nothing(project, cli):
    assert cli("query", "anything", "--json").json == []
    assert "tesserae refresh" in cli("context", "anything", "--agent", "org").err
    assert cli("agents", "drill", "abc").code == 1
    assert cli("audit", "--json").json == []
    assert not (project / ".tesserae").exists()
