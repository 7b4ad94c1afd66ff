import json
import os
import shutil
import subprocess
import sys

import pytest

from tesserae_core.api.distilling import Distilling
from tesserae_core.distill import files
from tesserae_core.distill.results import Options
from tesserae_core.errors import StoreError
from tesserae_core.events import Notice
from tesserae_core.store import atomic
from tesserae_core.store.paths import Store
from tests.distill.reading import file_of, listed, start_over, statuses, text_of, topics_of, written
from tests.support.lessons import Lessons, about, key

LOCKS = [
    "The migration hangs because the worker holds the orders table lock.",
    "Stop the worker before the migration, or the orders table lock blocks it.",
]
FONTS = [
    "Invoice PDFs show boxes because the container image lacks the Noto fonts.",
    "Installing the Noto fonts in the container image fixed the invoice PDFs.",
]


def test_notes_follow_topics_and_quote_their_statements(lessons, notes, store):
    for day, text in enumerate([LOCKS[0], FONTS[0], LOCKS[1], FONTS[1], LOCKS[0]]):
        lessons.add("dev", [text], day)
    lessons.add("dev", [("rule", "Never push to main."), ("command", "make check")], 6)
    notes.distill()
    rules, *others = topics_of(store, "dev")
    assert (rules.title, rules.body) == ("Standing rules: Never push to main.", "- Never push to main.")
    assert {(note.kind, note.body, note.member_count) for note in others} == {
        ("gotcha", f"- {LOCKS[0]} (said 2 times)\n- {LOCKS[1]}", 3),
        ("gotcha", f"- {FONTS[0]}\n- {FONTS[1]}", 2),
        ("runbook", "- make check", 1),
    }
    assert {note.quality for note in file_of(store, "dev").notes} == {"structural"}


def test_parts_of_one_passage_stand_under_their_heading(lessons, notes, store):
    lessons.add("dev", [f"Why the deploy stalls: {text}" for text in LOCKS])
    lessons.execute("UPDATE docs SET turn_ids = 'one turn'")
    notes.distill()
    assert text_of(store, "dev") == f"- Why the deploy stalls: {LOCKS[0]}\n  - {LOCKS[1]}"


def test_one_new_finding_changes_one_note_and_one_agent(lessons, notes, store):
    for topic in range(6):
        lessons.add("dev", about(topic, 6), topic)
    lessons.add("other", LOCKS)
    notes.distill()
    before = {note.id for note in topics_of(store, "dev")}
    lessons.add("dev", about(2, 1, first=6), 7)
    assert (notes.freshness()[key("dev")].state, notes.freshness()[key("dev")].backlog_findings) == (
        "stale",
        1,
    )
    assert statuses(notes.distill()) == {"dev": "written", "other": "skipped"}
    assert len(before) == 6
    assert len(before ^ {note.id for note in topics_of(store, "dev")}) == 2
    assert {one.state for one in notes.freshness().values()} == {"fresh"}


def test_bytes_ignore_time_zone_and_hash_seed(lessons, store):
    for topic in range(30):
        lessons.add(f"dev{topic % 2}", about(topic % 20, 18, first=topic), topic * 9)
    lessons.org(dev0="dev1")
    seen = []
    for zone, seed in (("Asia/Tokyo", "1"), ("America/Lima", "2")):
        start_over(store)
        environment = os.environ | {"TZ": zone, "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "tesserae_tui", "distill"], env=environment, check=True)
        seen.append(written(store))
    assert seen[0] == seen[1] != {}


@pytest.mark.parametrize("survived", range(6))
def test_a_killed_run_is_finished_by_the_next(lessons, notes, store, monkeypatch, survived):
    for topic in range(14):
        lessons.add("dev", about(topic, 20), topic * 20)
    lessons.org(dev="lead")
    real, writes = atomic.write, []

    def write(path, *arguments, **options):
        if path.suffix == ".json" and path.is_relative_to(store.folder):
            if len(writes) == survived:
                raise KeyboardInterrupt
            writes.append(path)
        return real(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(atomic, "write", write)
        notes.distill()
    notes.distill()
    resumed, entries = written(store), notes.ledger("dev", -1)
    assert sorted(entry.node_id for entry in entries) == sorted(listed(store, "dev", "demoted")) != []
    start_over(store)
    notes.distill()
    assert written(store) == resumed


@pytest.mark.parametrize("name", ["distilled.graph.json", "members.json"])
@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b'{"nodes": []}', b"[" * 100_000])
def test_a_damaged_file_is_named_set_aside_and_made_again(lessons, notes, store, name, damage):
    lessons.add("dev", LOCKS)
    notes.distill()
    before, path = written(store), store.agent_folder(key("dev")) / name
    path.write_bytes(damage)
    assert "AGENT_FILE_DAMAGED" in {problem.code for problem in notes.lint()}
    events = []
    notes.distill(report=events.append)
    assert written(store) == before
    assert path.with_name(f"{name}.damaged-1").read_bytes() == damage
    assert any(str(path) in event.message for event in events if isinstance(event, Notice))


def test_a_newer_format_is_refused_untouched_and_stops_no_one_else(lessons, notes, store, cli):
    lessons.add("dev", LOCKS)
    notes.distill()
    path = store.distilled(key("dev"))
    path.write_bytes(newer := path.read_bytes().replace(b'"version":1', b'"version":2'))
    lessons.add("other", FONTS)
    result = cli("distill", "--json")
    assert (result.code, [one["status"] for one in json.loads(result.out)["agents"]]) == (
        1,
        ["failed", "written"],
    )
    assert path.read_bytes() == newer
    with pytest.raises(StoreError, match="Upgrade"):
        files.read_distilled(store, key("dev"))


def test_a_crlf_checkout_reads_the_same(lessons, notes, store):
    lessons.add("dev", LOCKS)
    notes.distill()
    before = file_of(store, "dev"), listed(store, "dev")
    for path in store.agents.glob("*/*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (file_of(store, "dev"), listed(store, "dev")) == before


def test_a_fresh_clone_never_loses_notes(lessons, notes, store, tmp_path):
    lessons.add("dev", LOCKS)
    lessons.org(dev="lead")
    notes.distill()
    clone = Store(tmp_path / "clone")
    shutil.copytree(store.agents, clone.agents)
    Distilling(clone).distill()
    assert written(clone) == written(store)

    there = Lessons(clone)
    for day, options in enumerate([Options(), Options(), Options(full=True)]):
        there.add("dev", [FONTS[day % 2]], day)
        Distilling(clone).distill(options)
        assert all(text in text_of(clone, role) for text in (*LOCKS, FONTS[0]) for role in ("dev", "lead"))


def test_a_dry_run_writes_nothing(lessons, store, home, server, cli):
    lessons.add("dev", LOCKS)

    def everything():
        return {
            path: path.is_file() and path.read_bytes()
            for top in (store.root, home)
            for path in top.rglob("*")
        }

    before = everything()
    estimate = cli("distill", "--dry-run", "--json").json
    assert (estimate["provider"], estimate["calls"], estimate["llm_calls"]) == ("openai:scripted", 1, 0)
    assert everything() == before
    assert not server.requests


def test_with_no_memory_the_next_step_is_named(project, cli):
    for flags in ([], ["--dry-run"]):
        result = cli("distill", *flags)
        assert result.code == 1
        assert "tesserae refresh" in result.err
    assert not (project / ".tesserae").exists()


def test_lint_reports_zeroes_and_fails_on_size_and_volatile_metadata(lessons, notes, store, cli):
    lessons.add("dev", LOCKS)
    assert notes.lint()[1].message.startswith("2 undistilled findings")
    notes.distill()
    assert [(one["code"], one["message"][0]) for one in cli("lint", "--json").json] == [
        ("AGENT_FORGET_LEDGER", "0"),
        ("AGENT_UNDISTILLED_BACKLOG", "0"),
    ]
    path = store.distilled(key("dev"))
    sound = path.read_text()
    for text, code in [
        (sound.replace('"kind":', '"built":"2026-01-01","kind":'), "AGENT_METADATA_VOLATILE"),
        (sound.replace('"kind":', '"access_count":3,"kind":'), "AGENT_METADATA_VOLATILE"),
        (sound + " " * 48_000, "AGENT_FILE_OVERSIZED"),
    ]:
        path.write_text(text)
        result = cli("lint")
        assert result.code == 1
        assert code in result.out


def test_topics_is_saved_and_kept_up_to_date(lessons, notes, store, cli):
    lessons.add("dev", LOCKS)
    assert "tesserae distill" in cli("agents", "topics", "dev").err
    notes.distill()
    path = store.agent_folder(key("dev")) / "topics.md"
    assert cli("agents", "topics", "dev").out == path.read_text()
    lessons.add("dev", FONTS, 1)
    notes.distill()
    assert all(f"{note.title} (`{note.id}`" in path.read_text() for note in topics_of(store, "dev"))
