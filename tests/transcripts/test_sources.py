import json
import unicodedata

import pytest

from tesserae_core import limits
from tesserae_core.store import user
from tesserae_core.store.paths import Store
from tesserae_core.transcripts import archive, cursors, importer
from tesserae_core.transcripts.diagnosis import diagnose
from tests.support.claude import Transcript
from tests.support.importing import archived, imported, run_import, said, stored_bytes


@pytest.fixture
def chat(home, project):
    return Transcript(home, project).user("First.")


def add(chat, data):
    with chat.path.open("ab") as file:
        file.write(data)


def texts(store):
    return [text for _, text in said(imported(store)["s1"])]


def worktree(project, folder):
    private = project / ".git" / "worktrees" / folder.name
    private.mkdir(parents=True)
    folder.mkdir(parents=True)
    (private / "gitdir").write_text(f"{folder}/.git\n")
    (private / "commondir").write_text("../..\n")
    (folder / ".git").write_text(f"gitdir: {private}\n")
    return folder


def test_what_belongs_to_a_project(home, project, store, tmp_path):
    (project / "vendor" / ".git").mkdir(parents=True)
    (tmp_path / "link").symlink_to(project)
    reused = worktree(project, tmp_path / "reused")
    (reused / ".git").unlink()
    (reused / ".git").mkdir()
    ours = [
        project / "src",
        project / ".worktrees" / "gone",
        worktree(project, tmp_path / "fix"),
        tmp_path / "link",
    ]
    theirs = [f"{project}-old", tmp_path / "other" / "shop", project / "vendor", project / ".." / "x", reused]
    for number, cwd in enumerate([*ours, *theirs]):
        Transcript(home, cwd, f"s{number}").user("Ours." if cwd in ours else "Theirs.")
    assert {key: one.facts["folder"] for key, one in imported(store).items()} == {
        "s0": "src",
        "s1": ".",
        "s2": ".",
        "s3": ".",
    }
    assert b"Theirs" not in stored_bytes(store)


def test_names_in_other_scripts_are_told_apart(home, tmp_path):
    root = tmp_path / "상점"
    root.mkdir()
    Transcript(home, unicodedata.normalize("NFD", str(root)), "s1").user("Ours.")
    Transcript(home, tmp_path / "은행", "s2").user("Theirs.")
    assert list(imported(Store(root))) == ["s1"]


def test_a_file_that_names_no_folder_leaves_no_trace(home, store):
    other = Transcript(home, "/work/merger", "s9")
    other.path.write_text('{"type": "custom-title", "customTitle": "Buying the merger target"}\n')
    assert not importer.has_transcripts(store)
    run_import(store)
    assert b"merger" not in stored_bytes(store)
    assert not importer.has_news(store)


def test_records_from_outside_and_own_llm_calls_are_dropped(chat, home, store):
    chat.record("user", "Elsewhere.", cwd="/work/other").user("Back.")
    Transcript(home, user.cache_folder() / "llm", "s2").user("Summarise.")
    assert list(imported(store, str(user.cache_folder()))) == ["s1"]
    assert texts(store) == ["First.", "Back."]


def test_news_and_a_half_written_line(chat, store):
    data = chat.user("Second.").path.read_bytes()
    chat.path.write_bytes(data[:-30])
    assert texts(store) == ["First."]
    assert not importer.has_news(store)
    add(chat, data[-30:])
    assert importer.has_news(store)
    assert texts(store) == ["First.", "Second."]
    assert importer.skipped_records(store) == 0


def test_odd_characters_cost_nothing_and_damage_one_record(chat, store, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 2_000)
    chat.user("cut \ud83d").user("nul\0").user("a\u2028b").user("BYTE").user("x" * 5_000)
    chat.path.write_bytes(chat.path.read_bytes().replace(b"BYTE", b"bad \xff"))
    add(chat, b'{"type": "user", "mess\n\n{"type": "hologram"}\n')
    chat.user("Last.")
    assert texts(store) == ["First.", "cut ?", "nul", "a\u2028b", "bad \ufffd", "Last."]
    assert sorted(diagnose(store).skipped.values()) == [1, 1, 1]


@pytest.mark.parametrize("placed", [True, False])
def test_an_unknown_format_is_a_warning(chat, store, placed):
    chat.path.write_text(json.dumps({"type": "utterance", "cwd" if placed else "dir": chat.cwd}) + "\n")
    run_import(store)
    add(chat, b"\n")
    run_import(store)
    assert [str(chat.path) in warning for warning in diagnose(store).warnings] == [True]
    assert importer.skipped_records(store) == 1


def test_an_unreadable_source_costs_itself_alone(chat, store):
    chat.path.with_name("s0.jsonl").symlink_to("missing")
    assert ["s0.jsonl" in warning for warning in run_import(store)] == [True]
    assert list(archived(store)) == ["s1"]


def test_lost_cursors_change_nothing(chat, store):
    chat.subagent("dev", "Found.").bash("make")
    run_import(store)
    before = archive.stamps(archive.folder(store))
    cursors.path_of(store).write_bytes(b"junk" * 100)
    assert run_import(store) == []
    assert archive.stamps(archive.folder(store)) == before


HARMS = {
    "emptied": lambda data: b"",
    "header": lambda data: b"#" + data[1:],
    "middle": lambda data: data.replace(b'First."', b"First.#"),
    "last newline": lambda data: data[:-1] + b"#",
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_harmed_archive_file_is_named_kept_and_healed(chat, store, harm):
    before = imported(store)
    [path] = archive.folder(store).iterdir()
    path.write_bytes(harmed := HARMS[harm](path.read_bytes()))
    assert importer.has_news(store)
    assert [path.name in warning for warning in run_import(store)] == [True]
    assert archived(store) == before
    assert not harmed or harmed in [aside.read_bytes() for aside in path.parent.glob("*.damaged-*")]
