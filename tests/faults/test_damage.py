"""Each file of the store and the archive, harmed in turn."""

import gc
import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from tesserae_core import Memory, TesseraeError
from tesserae_core.compile import schema
from tesserae_core.distill import rewrite
from tesserae_core.distill.cache import Cache
from tesserae_core.store import archives, database
from tests.support.children import run
from tests.support.claude import Transcript
from tests.support.files import snapshot
from tests.support.stores import CAUSE, HIDDEN, MEMO, PURGED, REVIEWER, Saved, files_of

HARMS = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "garbled": lambda data: data[:3] + random.Random(1).randbytes(len(data))[3:],
}
EDITED_BY_PEOPLE = ("registry.json", "config.json")
SET_ASIDE = ("sidecar.db", "overlay.db", "edits.json", "purged.json", "project.json")
COMMANDS = [
    ("query", "idempotency", "--agent", "org"),
    ("refresh",),
    ("audit",),
    ("distill",),
    ("remember", MEMO, "--agent", "reviewer"),
]


def one_of_each_kind(store):
    def kind(path):
        alike = path.parent.name in ("sessions", "watermarks", "distill_cache")
        return path.parent.name if alike else path.name

    return {kind(path): path for path in files_of(store)}.values()


def answers():
    return [run("query", "idempotency approver", "--json").json, Memory().store.brief.read_text()]


@pytest.mark.parametrize("harm", HARMS)
def test_no_harm_to_one_file_costs_any_memory(furnished, tmp_path, harm):
    store, saved = furnished, Saved(tmp_path)
    graph, expected = store.graph.read_bytes(), answers()
    for path in one_of_each_kind(store):
        gc.collect(1)
        saved.restore()
        sound = path.read_bytes()
        path.write_bytes(harmed := HARMS[harm](sound))
        told = "".join(run(*command).err for command in COMMANDS)
        if path.name in EDITED_BY_PEOPLE or ("guidance" in path.name and harm == "garbled"):
            assert str(path) in told and path.read_bytes() == harmed
            path.write_bytes(sound)
        elif path.name in SET_ASIDE:
            assert str(path) in told, path
            assert path.with_name(f"{path.name}.damaged-1").read_bytes() == harmed
        elif path.suffix == ".jsonl":
            assert str(path) in told
        else:
            assert "Error" not in told, path
        assert run("refresh").code == 0, path
        assert (store.graph.read_bytes(), answers()) == (graph, expected), path


def test_a_damaged_cache_entry_is_named_and_set_aside(furnished):
    path, notices = next(furnished.cache.iterdir()), []
    path.write_bytes(b"{")
    assert Cache(furnished, notices.append, writable=True).get(path.stem) is None
    assert path.with_name(f"{path.name}.damaged-1").read_bytes() == b"{"
    assert path.name in notices[0].message


def change_a_digit(data):
    start = data.index(b'"whole": "') + 10
    return data[:start] + (b"0" if data[start : start + 1] != b"0" else b"1") + data[start + 1 :]


@pytest.mark.parametrize("harm", [*HARMS.values(), change_a_digit, None])
def test_a_purged_string_stays_out_whatever_befalls_the_record_of_it(chat, furnished, harm):
    path = furnished.archive / "purged.json"
    path.write_bytes(harm(path.read_bytes())) if harm else path.unlink()
    chat.user(f"Always sign releases as {PURGED}.")
    assert harm is None or "purged.json was damaged" in run("refresh").err
    assert run("refresh").code == 0
    assert "Always sign releases as [purged]" in furnished.graph.read_text()


@pytest.mark.parametrize("name", ["edits.json", "purged.json", "project.json"])
def test_with_its_spare_gone_too_a_file_stops_writes_until_the_user_gives_it_up(chat, furnished, name):
    paths = [furnished.archive / name, furnished.archive / f"{name}.spare"]
    for path in paths:
        path.write_bytes(b"{")
    chat.user("Never push to main directly.")
    for _ in range(2):
        assert f"move {name} and {name}.spare" in run("refresh").err
    for path in paths:
        assert path.read_bytes() == b"{"
        path.unlink()
    assert run("refresh").code == 0
    assert CAUSE in furnished.graph.read_text()


def test_a_damaged_record_of_connections_does_not_stop_their_removal(furnished):
    assert run("connect", "gemini", "--yes").code == 0
    (furnished.archive / "connections.json").write_bytes(b"{")
    assert "connections.json was damaged" in run("connect", "gemini", "--remove", "--yes").err
    assert run("connect", "gemini", "--remove", "--yes").code == 0
    assert not (furnished.root / ".gemini").exists()


def test_a_moved_project_finds_its_archive_even_without_the_card(furnished, tmp_path):
    for path in furnished.archive.glob("project.json*"):
        path.unlink()
    moved = furnished.root.rename(tmp_path / "moved")
    assert run("refresh", "--project", moved).code == 0
    assert MEMO in run("brief", "--project", moved).out


def test_consent_that_was_withdrawn_does_not_return_with_the_spare(furnished):
    for enabled in ("true", "false"):
        assert run("config", "set", "agent_distill.enabled", enabled).code == 0
    (furnished.archive / "project.json").write_bytes(b"")
    with pytest.raises(TesseraeError, match="restored"):
        archives.read_card(furnished.archive)
    card = archives.read_card(furnished.archive)
    assert not card.auto_distill and card.also_cwd == ["/srv/old-shop"]


def test_a_newer_format_of_each_kept_file_is_refused_untouched(chat, furnished, tmp_path):
    store, saved = furnished, Saved(tmp_path)
    named = [store.archive / name for name in ("edits.json", "purged.json", "project.json")]
    session = next((store.archive / "sessions").iterdir())
    files = [store.registry, store.config, store.distilled(REVIEWER), store.members(REVIEWER), session]
    for path in [*named, *files, store.sidecar, store.overlay]:
        saved.restore()
        chat.user("Never push to main directly.")
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as db:
                db.execute("PRAGMA user_version=2")
        else:
            newer = path.read_text().replace('["session",1', '["session",2')
            path.write_text(
                newer.replace('"version": 1', '"version": 2').replace('"version":1', '"version":2')
            )
        before = path.read_bytes()
        commands = [
            *COMMANDS[:4],
            ("agents", "rename", "planner", "x"),
            ("purge", "--text", "Friday", "--yes"),
        ]
        assert f"{path} has format version 2" in "".join(run(*command).err for command in commands)
        assert path.read_bytes() == before


@pytest.mark.parametrize("journal", ["renaming.json", "purging.json"])
def test_a_damaged_journal_is_named_once_and_blocks_nothing(furnished, journal):
    (furnished.folder / journal).write_bytes(b'{"vers')
    assert f"{journal} is damaged" in run("agents", "tree").err
    assert run("agents", "tree").code == 0


def test_damage_met_in_mid_undo_does_not_undo_two_edits(furnished, monkeypatch):
    real, faults = rewrite.rewrite, [database.damage()]

    def once_damaged(store):
        if faults:
            raise faults.pop()
        real(store)

    monkeypatch.setattr(rewrite, "rewrite", once_damaged)
    Memory().edits.undo()
    assert [edit.text for edit in Memory().edits.list()] == [MEMO]
    assert HIDDEN in run("brief").out


def test_an_index_whose_first_compile_was_killed_is_not_taken_for_an_empty_memory(furnished):
    database.discard(furnished.index)
    database.open_derived(furnished.index, schema.SCHEMA, schema.VERSION).close()
    assert MEMO in run("brief").out


@pytest.mark.parametrize("fate", ["emptied", "halved", "replaced", "deleted"])
def test_a_transcript_that_shrinks_or_is_replaced_takes_no_memory_with_it(chat, furnished, home, fate):
    def ids():
        return {node["id"] for node in json.loads(furnished.graph.read_text())["nodes"]}

    before, data = ids(), chat.path.read_bytes()
    chat.path.unlink()
    if fate == "replaced":
        other = Transcript(home, furnished.root, "s9", day=9).user("Never push to main directly.")
        other.path.rename(chat.path)
    elif fate != "deleted":
        chat.path.write_bytes(HARMS[fate](data))
    assert run("refresh").code == 0
    shutil.rmtree(furnished.folder)
    assert run("refresh").code == 0
    assert ids() >= before


def test_purge_clears_set_aside_copies_spares_and_stale_drafts(furnished):
    store, leak = furnished, "second approver"
    for folder in (store.folder, store.cache, store.agent_folder(REVIEWER), store.archive):
        for name in ("any.json.damaged-1", "any.db.damaged-2-wal", ".any.json.99999999.abcd.tmp"):
            (folder / name).write_text(leak)
            (store.archive / "sessions" / name).write_text(leak)
    assert "deleted too" in run("purge", "--text", leak, "--yes").err
    left = snapshot(store.folder) | snapshot(store.archive)
    assert [name for name, data in left.items() if leak.encode() in data] == []


def test_purge_keeps_the_turns_of_a_session_file_that_lost_its_header(chat, furnished):
    chat.path.unlink()
    (path,) = (
        path for path in files_of(furnished) if path.suffix == ".jsonl" and "Friday" in path.read_text()
    )
    path.write_bytes(b"#" + path.read_bytes())
    assert run("purge", "--text", "Friday", "--yes").code == 0
    assert "make lint" in furnished.graph.read_text()


@pytest.mark.parametrize(
    ("name", "sound", "garbled"),
    [("index.db", b"fts5(terms", b"fts9(terms"), ("notes.db", b"columnsize", b"columns\xffze")],
)
def test_a_garbled_table_definition_is_rebuilt(furnished, name, sound, garbled):
    path = furnished.folder / name
    path.write_bytes(path.read_bytes().replace(sound, garbled))
    assert run("remember", "Invoices have no gaps.", "--agent", "reviewer").code == 0
    assert "Invoices" in run("query", "invoices", "--agent", "reviewer").out
