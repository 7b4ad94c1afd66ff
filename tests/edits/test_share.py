import subprocess

import pytest

from tesserae_core import Memory, TesseraeError
from tesserae_core.recall.results import View
from tests.support.claude import Transcript

LESSONS = {
    "ana": "The root cause is that `charge()` retries without an idempotency key, so a timeout bills twice.",
    "ben": "The root cause is that `migrate()` holds the table lock, so the worker hangs on deploy.",
}


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def person(tmp_path, monkeypatch):
    """Switches to someone's machine: their home, and their clone with one session distilled."""
    git(tmp_path, "init", "--bare", "-b", "main", "remote.git")

    def become(name):
        home, clone = tmp_path / name, tmp_path / name / "shop"
        monkeypatch.setenv("HOME", str(home))
        if not clone.exists():
            home.mkdir()
            (home / ".gitconfig").write_text(
                f"[user]\nname={name}\nemail={name}@example.com\n[pull]\nrebase=false\n"
            )
            git(home, "clone", str(tmp_path / "remote.git"), "shop")
            git(clone, "symbolic-ref", "HEAD", "refs/heads/main")
            Transcript(home, clone, name).user("Have a look at it, rawchatter.").subagent(
                "reviewer", LESSONS[name]
            )
            memory = Memory(clone)
            memory.refresh()
            memory.agents.init()
            memory.notes.distill()
        return Memory(clone)

    return become


def publish(memory):
    git(memory.root, "add", "-A")
    git(memory.root, "commit", "-m", "Share memory")


def test_two_clones_merge_without_conflict_and_each_sees_both(person):
    person("ben")
    ana = person("ana")
    assert git(ana.root, "status", "--porcelain") == ""
    assert ana.share().account == "ana"
    publish(ana)
    git(ana.root, "push", "origin", "main")
    ben = person("ben")
    ben.share()
    publish(ben)
    git(ben.root, "pull", "--no-edit", "--allow-unrelated-histories", "origin", "main")
    git(ben.root, "push", "origin", "main")
    git(ana.root, "pull", "origin", "main")

    for name, other in (("ana", "ben"), ("ben", "ana")):
        memory = person(name)
        memory.refresh()
        memory.notes.distill()
        assert git(memory.root, "status", "--porcelain") == ""
        agents = {one.key: (one.parent, one.teammate) for one in memory.agents.list()}
        assert agents[f"claude-code:{other}:reviewer"] == (f"claude-code:{other}:default", True)
        hits = memory.read.query("root cause", View("org")).hits
        assert {hit.agent for hit in hits} == {"claude-code:ana:reviewer", "claude-code:ben:reviewer"}
        assert "Teammates' notes" in memory.read.query("root cause").warnings[0]
        theirs = next(hit for hit in hits if other in hit.agent)
        assert "machine" in str(memory.read.drill(theirs.id))
        with pytest.raises(TesseraeError, match="teammate"):
            memory.edits.hide(theirs.id)
    assert "rawchatter" not in git(ana.root, "log", "--patch")
    tracked = git(ana.root, "ls-files").split()
    assert {name.rpartition("/")[2] for name in tracked} == {"distilled.graph.json", "members.json"}


def test_roles_seen_later_take_the_personal_account(person):
    ana = person("ana")
    ana.share("ana-laptop")
    Transcript(ana.root.parent, ana.root, "s2", day=1).user("Plan.").subagent("planner", LESSONS["ben"])
    ana.refresh()
    assert {one.key.split(":")[1] for one in ana.agents.list()} == {"ana-laptop"}
    assert ana.stop_sharing() == []


def test_an_account_that_a_teammate_uses_is_refused(person):
    ana = person("ana")
    ana.share()
    publish(ana)
    git(ana.root, "push", "origin", "main")
    with pytest.raises(TesseraeError, match="already shared"):
        person("ben").share("ana")
    assert "git" in " ".join(person("ana").edits.purge(text="idempotency").warnings)


def test_shared_agents_are_still_ones_own_after_git_clean(person):
    ana = person("ana")
    ana.share()
    publish(ana)
    before = [(one.key, one.parent, one.teammate, one.sessions) for one in ana.agents.list()]
    git(ana.root, "clean", "-xfd")
    ana = person("ana")
    assert [(one.key, one.parent, one.teammate, one.sessions) for one in ana.agents.list()] == before
    ana.notes.distill()
    assert git(ana.root, "status", "--porcelain") == ""
    assert len(ana.share().files) == 4
