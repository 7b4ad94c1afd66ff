import json
import shutil
import subprocess

import pytest

from tesserae_core import Memory
from tesserae_core.api.memory import find_projects
from tesserae_core.store import config, user
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.readers import claude
from tests.support.claude import Transcript
from tests.support.files import snapshot

RULE = "Always run `make lint` before you commit."


def stored(memory):
    return b"".join([*snapshot(memory.store.folder).values(), *snapshot(memory.store.archive).values()])


def git(folder, *arguments):
    subprocess.run(
        ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *arguments],
        cwd=folder,
        check=True,
        capture_output=True,
    )


def test_no_other_projects_text_enters(home, project, tmp_path):
    (project / "vendor" / "lib" / ".git").mkdir(parents=True)
    others = [
        f"{project}-old",
        tmp_path / "other" / project.name,
        project / "vendor" / "lib",
        project.parent,
        user.cache_folder() / "llm",
    ]
    for number, cwd in enumerate(others):
        Transcript(home, cwd, f"other{number}").user("Always use zebra stripes here.")
    chat = Transcript(home, project / "src").user(RULE)
    chat.cwd = str(others[0])
    chat.user("Always use zebra stripes there.")
    memory = Memory()
    assert memory.refresh().sessions == 1
    assert b"zebra" not in stored(memory) and b"-old" not in stored(memory)


def test_folders_whose_slugs_collide_stay_apart(home, tmp_path):
    for name in ("가나", "다라"):
        (tmp_path / name).mkdir()
        Transcript(home, tmp_path / name, f"s-{ord(name[0])}").user(f"Always call it {name} in the docs.")
    memory = Memory(tmp_path / "가나")
    assert memory.refresh().sessions == 1 and "다라".encode() not in stored(memory)


def test_worktrees_and_symlinked_spellings_are_the_project(home, project, tmp_path, monkeypatch):
    git(project, "init")
    git(project, "commit", "--allow-empty", "-m", "Start")
    git(project, "worktree", "add", str(tmp_path / "beside"))
    git(project, "worktree", "add", "trees/inside")
    (tmp_path / "link").symlink_to(project)
    places = [
        tmp_path / "beside" / "src",
        project / "trees" / "inside",
        project / ".claude/worktrees/gone",
        tmp_path / "link",
    ]
    for number, cwd in enumerate(places):
        Transcript(home, cwd, f"s{number}").user(RULE)
    monkeypatch.chdir(tmp_path / "beside")
    assert Memory().root == project and Memory().refresh().sessions == 4


def test_also_cwd_is_remembered_outside_the_project(home, project, cli):
    Transcript(home, project).user(RULE)
    Transcript(home, "/old/shop/api", "s2").user(RULE)
    assert cli("refresh", "--json").json["sessions"] == 1
    assert cli("refresh", "--also-cwd", "/old/shop/", "--json").json["sessions"] == 2
    shutil.rmtree(project / ".tesserae")
    Transcript(home, "/old/shop", "s3").user(RULE)
    assert cli("refresh", "--json").json["sessions"] == 3
    assert "every project" in cli("refresh", "--also-cwd", home).err


def test_a_growing_file_is_read_from_where_it_stopped(home, project, monkeypatch):
    chat = Transcript(home, project).user(RULE)
    Memory().refresh()
    size, starts, read = chat.path.stat().st_size, [], claude.read
    monkeypatch.setattr(
        claude, "read", lambda path, cursor, scope: starts.append(cursor.offset) or read(path, cursor, scope)
    )
    chat.user("Never push to main directly.")
    assert Memory().refresh().findings == 2 and starts == [size]


@pytest.mark.parametrize("fate", ["deleted", "emptied", "replaced", "rewritten longer"])
def test_memory_outlives_its_source(home, project, fate):
    chat = Transcript(home, project).user(RULE)
    memory = Memory()
    memory.refresh()
    chat.path.unlink() if fate in ("deleted", "replaced") else chat.path.write_text("")
    if fate in ("replaced", "rewritten longer"):
        chat.user("Never push to main directly, whatever the hurry, since it deploys.")
    assert memory.refresh().findings == (1 if fate in ("deleted", "emptied") else 2)


def test_a_secret_reaches_no_file(home, project):
    secret = "ghp_" + "Zq7" * 12
    chat = (
        Transcript(home, project)
        .user(f"Always use {secret} for the API.")
        .bash(f"curl -H 'Authorization: Bearer {secret}' x", f"error: bad token {secret}", 1)
    )
    chat.subagent("reviewer", f"The root cause is that {secret} expired.").record(
        "custom-title", None, customTitle=secret
    )
    memory = Memory()
    memory.refresh()
    assert secret[4:].lower().encode() not in stored(memory).lower()
    assert all(
        path.stat().st_mode & 0o077 == 0
        for top in (memory.store.folder, memory.store.archive)
        for path in (top, *top.rglob("*"))
    )


def test_accounts_come_from_folders_and_the_users_config(home, project, monkeypatch):
    Transcript(home, project).user(RULE)
    Transcript(home / "x", project, "s2").user(RULE)
    (home / "x" / ".claude").rename(home / ".claude-work")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude-work"))
    config.write_user_config(config.UserConfig(account="ana"))
    Memory().refresh()
    assert [one.key for one in Memory().agents.list()] == [
        "claude-code:ana:default",
        "claude-code:claude-work:default",
    ]


@pytest.mark.parametrize("harm", ["header", "middle", "cut", "gone"])
def test_a_harmed_archive_file_is_named_and_healed(home, project, harm):
    Transcript(home, project).user(RULE).user("Never push to main directly.")
    memory, notices = Memory(), []
    memory.refresh()
    graph, (path,) = memory.store.graph.read_bytes(), archive.folder(memory.store).iterdir()
    data = path.read_bytes()
    spot = {"header": 3, "middle": data.index(b"Always") - 9}.get(harm, 0)
    harmed = data[:spot] + b"\xff\xff" + data[spot + 2 :] if spot else data[:-30]
    path.unlink() if harm == "gone" else path.write_bytes(harmed)
    memory.refresh(report=notices.append)
    assert any(path.name in getattr(notice, "message", "") for notice in notices)
    assert memory.store.graph.read_bytes() == graph
    assert not spot or path.with_name(path.name + ".damaged-1").read_bytes() == harmed


def test_a_damaged_archive_keeps_its_readable_turns_when_the_source_is_gone(home, project):
    chat = Transcript(home, project).user(RULE).user("Never push to main directly.")
    memory = Memory()
    memory.refresh()
    chat.path.unlink()
    (path,) = archive.folder(memory.store).iterdir()
    path.write_bytes(b"garbage" + path.read_bytes())
    assert memory.refresh().findings == 2


def test_a_newer_archive_is_refused_untouched(home, project, cli):
    chat = Transcript(home, project).user(RULE)
    Memory().refresh()
    (path,) = archive.folder(Memory().store).iterdir()
    path.write_text(json.dumps(["session", 2, "claude-code", "s1"]) + '\n["new kind"]\n')
    before = path.read_bytes()
    chat.user("More.")
    assert "format version 2" in cli("refresh").err and path.read_bytes() == before


def test_projects_are_found_for_the_picker(home, project):
    for number, cwd in enumerate([project, project / "src", home, "/gone/away"]):
        Transcript(home, cwd, f"s{number}").user(RULE)
    assert [(str(one.root), one.sessions, one.exists) for one in find_projects()] == [
        (str(project), 2, True),
        ("/gone/away", 1, False),
    ]


def test_a_folder_that_holds_no_session_is_pointed_out_and_can_be_dropped(home, project, cli):
    Transcript(home, project).user(RULE)
    assert "--drop-cwd /old/shpo" in cli("refresh", "--also-cwd", "/old/shpo").err
    Transcript(home, "/old/shpo", "s2").user(RULE)
    assert cli("refresh", "--drop-cwd", "/old/shpo", "--json").json["sessions"] == 1
    assert "not a remembered" in cli("refresh", "--drop-cwd", "/old/shpo").err
