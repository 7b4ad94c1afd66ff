"""The command, as real processes."""

import json
import signal
import subprocess

import pytest

from tesserae_core.api.memory import Memory
from tesserae_core.store.gate import gate
from tests.support.claude import Transcript
from tests.support.engines import headless, until


def living(parent=None):
    listed = subprocess.run(["ps", "-Ao", "pid=,ppid=,stat="], capture_output=True, text=True).stdout
    rows = map(str.split, listed.splitlines())
    return {int(pid) for pid, ppid, state in rows if state[0] != "Z" and parent in (None, int(ppid))}


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_mid_cycle_leaves_no_child_and_frees_the_project(
    sign, session, memory, cli, tmp_path, monkeypatch
):
    memory.refresh()
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
    log = tmp_path / "log"
    with (
        gate(memory.store),
        headless("--consolidate-idle", 0, "--consolidate-check", 0.05, log=log) as engine,
    ):
        until(lambda: "Waiting for another" in log.read_text())
        second = cli("engine")
        assert second.code == 1 and f"process {engine.pid}" in second.err
        children = living(engine.pid)
        engine.send_signal(sign)
        assert engine.wait(10) == (-sign if sign == signal.SIGKILL else 130)
        assert children
        until(lambda: not children & living())
    assert "Traceback" not in log.read_text()
    assert memory.engine.status().mode == "stopped"


def test_a_fleet_runs_one_job_at_a_time_and_outlasts_broken_projects(home, tmp_path, cli, monkeypatch):
    roots = {name: tmp_path.resolve() / name for name in ("a", "b", "broken", "gone")}
    for name, root in roots.items():
        (root / ".tesserae").mkdir(parents=True)
        Transcript(home, root, name).user(f"Never deploy {name} on a Friday.")
        assert cli("projects", "add", root).code == 0
    (roots["broken"] / ".tesserae/config.json").write_text("{")
    roots["gone"].rename(tmp_path / "elsewhere")
    monkeypatch.setenv("TESSERAE_AGENT_DISTILL", "1")
    log = tmp_path / "log"

    def events():
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]]

    def consolidated():
        return {one["project"] for one in events() if one.get("message", "").startswith("Consolidated")}

    with headless("--all", "--json", "--consolidate-idle", 0, "--consolidate-check", 0.05, log=log) as engine:
        until(lambda: consolidated() == {str(roots["a"]), str(roots["b"])})
        assert {one["engine"] for one in cli("projects", "list", "--json").json} == {engine.pid}
    inside = None
    for one in events():
        if one.get("message", "").startswith("Consolidating"):
            assert inside is None
            inside = one["project"]
        elif one.get("message", "").startswith("Consolidated"):
            inside = None
        elif one["event"] in ("progress", "cycle"):
            assert inside == (one["project"] if one["event"] == "cycle" else None)
    errors = [one["project"] for one in events() if one.get("level") == "error"]
    assert errors == [str(roots["broken"]), str(roots["gone"])]

    served = Memory(roots["a"]).store.graph.read_bytes()
    for name in ("graph.json", "index.db"):
        (roots["a"] / ".tesserae" / name).unlink()
    once = cli("engine", "--all", "--once", "--json")
    assert once.code == 1
    assert [one["failed"] for one in json.loads(once.out)] == [False, False, True, True]
    assert Memory(roots["a"]).store.graph.read_bytes() == served


def test_projects_are_added_once_and_removed_even_when_gone(project, tmp_path, cli):
    (other := tmp_path.resolve() / "other").mkdir()
    for arguments in ([], [project], [other]):
        assert cli("projects", "add", *arguments).code == 0
    other.rmdir()
    listed = cli("projects", "list", "--json").json
    assert [(one["root"], one["exists"]) for one in listed] == [(str(other), False), (str(project), True)]
    assert cli("projects", "remove", other).code == 0
    assert "not a listed project" in cli("projects", "remove", other).err
    assert cli("projects", "add", other).code == 1


@pytest.mark.parametrize(
    "flags", [["--consolidate-check", "0"], ["--consolidate-idle", "nan"], ["--all", "--also-cwd", "/x"]]
)
def test_wrong_flags_are_usage_errors(flags, project, cli):
    assert cli("engine", *flags).code == 2
