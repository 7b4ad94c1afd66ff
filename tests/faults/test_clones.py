"""A `.tesserae/` folder that came with someone else's repository."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tesserae_core import Memory
from tests.support.children import run
from tests.support.claude import Transcript
from tests.support.corpora import SHARED, needs_shared
from tests.support.files import snapshot
from tests.support.lessons import summarise
from tests.support.llm import Server
from tests.support.stores import CAUSE, MEMO, READS, REVIEWER, WRITES, files_of

RULE = "Never push to main directly."


@pytest.fixture
def clone(furnished, tmp_path, home, monkeypatch):
    """A second project, now the current one, with a transcript and an empty `.tesserae/` of its own."""
    root = tmp_path / "clone"
    (root / ".git").mkdir(parents=True)
    (root / ".tesserae" / "agents").mkdir(parents=True)
    Transcript(home, root, "c1").user(RULE).subagent(
        "reviewer", "The root cause is that `sync()` skips a lock."
    )
    monkeypatch.chdir(root)
    return root / ".tesserae"


def said(commands):
    return "".join(f"{result.out}{result.err}" for result in (run(*command) for command in commands))


def test_a_link_at_any_path_neither_reads_nor_writes_what_it_points_at(furnished, clone):
    theirs = [path for path in furnished.folder.rglob("*") if not path.name.endswith(("-wal", "-shm"))]
    names = ["renaming.json", "purging.json", "editing", "index.db-wal", "vectors.db", "vectors.mark"]
    commands = [("brief", "--agent", "org"), ("query", "idempotency"), ("refresh",), ("distill",)]
    before = snapshot(furnished.folder) | snapshot(furnished.archive)
    for target in [furnished.folder, *theirs, *(furnished.folder / name for name in names)]:
        link = clone / target.relative_to(furnished.folder)
        clone.unlink() if clone.is_symlink() else shutil.rmtree(clone)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
        told = said(commands)
        assert f"{link} is a symbolic link" in told
        assert "charge" not in told and MEMO not in told
    assert snapshot(furnished.folder) | snapshot(furnished.archive) == before


def test_a_marker_does_not_open_another_projects_archive(furnished, clone, tmp_path):
    marker, archive = clone / "tesserae-archive-id", furnished.archive
    moved = furnished.root.rename(tmp_path / "moved")  # so that its archive is waiting to be found again
    marker.write_text(f"{archive.name} guess\n")
    assert Memory().store.archive != archive
    marker.unlink()
    marker.symlink_to(moved / ".tesserae" / marker.name)
    assert Memory().store.archive != archive


def test_planted_indexes_are_never_served(furnished, clone):
    for name in ("index.db", "notes.db"):
        shutil.copy(furnished.folder / name, clone)
    assert "charge" not in said(READS)
    assert run("refresh").code == run("distill").code == 0
    told = said(READS)
    assert RULE in told and "charge" not in told


@pytest.mark.parametrize("name", ["index.db", "notes.db", "sidecar.db", "overlay.db"])
def test_a_database_with_the_right_version_and_the_wrong_tables_is_replaced(furnished, clone, name):
    with closing(sqlite3.connect(furnished.folder / name)) as real:
        (version,) = real.execute("PRAGMA user_version").fetchone()
    with closing(sqlite3.connect(clone / name)) as db:
        db.executescript(f"CREATE TABLE other(x); PRAGMA user_version={version}")
    commands = [("refresh",), ("distill",), ("query", "lock", "--agent", "org")]
    said(commands)
    assert [run(*command).code for command in commands] == [0, 0, 0]
    assert "sync()" in said(commands)


def test_planted_journals_are_not_carried_out(clone):
    assert run("refresh").code == run("distill").code == 0
    registry = {"version": 1, "agents": {}}
    renaming = {"version": 1, "seal": "", "keys": {REVIEWER: "a:b:../../../x"}, "registry": registry}
    before = snapshot(clone / "agents")
    (clone / "renaming.json").write_text(json.dumps(renaming))
    (clone / "purging.json").write_text(
        '{"version": 1, "seal": "", "sessions": ["Session:../../x"], "holders": []}'
    )
    (clone / "editing").touch()
    assert said([("agents", "tree")] * 2).count("not written by Tesserae on this machine") == 2
    assert run("agents", "tree").code == 0
    assert snapshot(clone / "agents") == before


def test_keys_that_look_like_paths_write_nothing_outside_the_store(clone, tmp_path):
    boss, outside = "claude-code:..:../../../../x", f"codex:me:{tmp_path}/y"
    agents = {
        boss: {"parent": outside, "aliases": [REVIEWER]},
        outside: {"label": "../z", "match": {"cwd": "*"}},
    }
    (clone / "agents" / "registry.json").write_text(json.dumps({"version": 1, "agents": agents}))
    assert run("refresh").code == 0
    before = set(tmp_path.rglob("*"))
    commands = [("distill",), ("agents", "topics", boss), ("agents", "harness", boss)]
    commands += [("remember", MEMO, "--agent", outside), ("agents", "rename", boss, "../../w")]
    assert [run(*command).code for command in commands] == [0] * 5
    archive = Memory().store.archive
    assert all({clone, archive} & set(path.parents) for path in set(tmp_path.rglob("*")) - before)


def test_its_files_cause_no_call_and_pick_no_provider(furnished, clone, monkeypatch):
    for path in files_of(furnished):
        if path.is_relative_to(furnished.archive) and path.suffix == ".json":
            (clone / path.name).write_text(path.read_text().replace('distill": false', 'distill": true'))
    for request in ("consolidate", "refresh", "state.json", "engine.lock"):
        (clone / request).touch()
    (clone / "config.json").write_text('{"agent_distill": {"enabled": true}}')
    with Server(lambda request: summarise(request.prompt)) as server:
        server.choose(monkeypatch)
        said([("refresh",), ("engine", "--once"), ("remember", MEMO), ("brief",), ("agents", "tree")])
        assert Memory().notes.consolidate(pressure=0).agents
        for name in server.env():
            monkeypatch.delenv(name)
        llm = {"provider": "openai", "base_url": server.env()["TESSERAE_LLM_BASE_URL"], "model": "m"}
        (clone / "config.json").write_text(json.dumps({"llm": llm}))
        assert "unknown field `llm`" in said([("refresh",), ("distill", "--full"), ("ask", "lock")])
        assert not server.requests


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_its_ignore_rules_do_not_show_private_memory_to_git(clone):
    subprocess.run(["git", "init", "-q"], check=True)
    for rules in ("*\n!graph.json\n", ""):
        (clone / ".gitignore").write_text(rules)
        assert run("remember", MEMO).code == 0
        assert subprocess.check_output(["git", "status", "--porcelain"]) == b""


def test_every_file_is_private_to_its_owner(furnished):
    said(READS + WRITES)
    paths = [path for top in (furnished.folder, furnished.archive) for path in (top, *top.rglob("*"))]
    assert [path for path in paths if path.stat().st_mode & 0o077 and "guidance" not in path.name] == []


@needs_shared
def test_no_command_changes_a_store_of_the_published_package(home, project):
    theirs = shutil.copytree(SHARED / "peer-store", project / ".tesserae")
    Transcript(home, project).user(RULE).subagent("reviewer", CAUSE)
    for planted in ((), ("editing", "renaming.json")):
        for name in planted:
            (theirs / name).touch()
        before = snapshot(theirs), sorted(theirs.rglob("*"))
        found = [hit["id"] for hit in run("query", "webhook", "--json").json[:1]]
        by_id = [(*verb, *found) for verb in (("pin",), ("hide",), ("agents", "drill"))]
        more = [("share", "ann"), ("share", "--stop"), ("associate",), ("embeddings", "off")]
        said([*READS, *WRITES, *by_id, *more, ("connect", "gemini", "--yes")])
        assert (snapshot(theirs), sorted(theirs.rglob("*"))) == before
