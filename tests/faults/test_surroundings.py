"""Odd terminals, folders and arguments end in a message, never a traceback."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.children import run
from tests.support.stores import MEMO, READS, WRITES

COMMAND = [sys.executable, "-P", "-m", "tesserae_tui"]
BAD = os.fsdecode(b"caf\xe9")


def spawn(*arguments, **options):
    done = subprocess.run([*COMMAND, *arguments], stderr=subprocess.PIPE, **options)
    assert b"Traceback" not in done.stderr and b"Exception ignored" not in done.stderr, done.stderr.decode()
    return done


def test_a_closed_pipe_ends_the_command_quietly(furnished):
    reading, writing = os.pipe()
    os.close(reading)
    assert spawn("brief", stdout=writing).stderr == b""
    os.close(writing)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_a_failure(furnished):
    with open("/dev/full", "w") as full:
        done = spawn("brief", stdout=full)
    assert done.returncode == 1 and b"No space left" in done.stderr


@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
def test_a_terminal_that_lacks_a_character_still_gets_the_rest(furnished, encoding):
    run("remember", "배포 needs a ticket.")
    env = os.environ | {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONIOENCODING": encoding,
    }
    assert b"needs a ticket" in spawn("brief", env=env, stdout=subprocess.PIPE).stdout


def test_a_deleted_working_directory_is_named(furnished, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    for command in [*READS, *WRITES, ("projects", "add")]:
        result = run(*command)
        assert result.code == 1 and "current folder" in result.err, command
    assert MEMO in run("brief", "--project", furnished.root).out


def test_with_no_home_folder_the_variable_to_set_is_named(furnished, monkeypatch):
    def unknown(user):
        raise KeyError(user)

    monkeypatch.delenv("HOME")
    monkeypatch.setattr("pwd.getpwuid", unknown)
    for command in [*READS, *WRITES, ("projects", "list"), ("config", "set", "theme", "nord")]:
        result = run(*command)
        assert result.code == 1 and "HOME" in result.err, command


@pytest.mark.parametrize("as_json", [(), ("--json",)])
def test_arguments_that_are_not_utf8_work_or_are_refused(furnished, as_json):
    verbs = "query,context,ask,remember,pin,hide,undo,share,ledger --agent,brief --agent,distill --agent"
    verbs += ",agents show,agents drill,agents add,agents rename planner,agents topics,refresh --also-cwd"
    verbs += (
        ",purge --yes --text,purge --yes --session,config set account,config set,projects add,brief --project"
    )
    for verb in verbs.split(","):
        result = run(*verb.split(), BAD, *as_json)
        assert result.code == 0 or "Error" in result.err, verb
    assert "Error" in run("brief", "--project", "~nobody-at-all/x").err
    assert run("refresh").code == 0 and MEMO in run("brief").out


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse such a name")
def test_a_project_whose_name_is_not_utf8_is_refused_by_name(tmp_path, monkeypatch):
    (tmp_path / BAD).mkdir()
    monkeypatch.chdir(tmp_path / BAD)
    results = {command: run(*command) for command in [*READS, *WRITES, ("doctor", "--json")]}
    assert "not valid UTF-8" in results["remember", "Invoices are numbered without gaps."].err


@pytest.mark.parametrize(
    "place",
    [
        "shop/.tesserae",
        "shop/.tesserae/agents",
        "shop/.tesserae/watermarks",
        "home/.local/share",
        "home/.config",
    ],
)
def test_a_file_where_a_folder_should_be_is_named(furnished, tmp_path, place):
    shutil.rmtree(tmp_path / place, ignore_errors=True)
    (tmp_path / place).write_text("mine")
    told = "".join(run(*command).err for command in [*READS, *WRITES, ("config", "set", "account", "ann")])
    assert str(tmp_path / place) in told
    assert (tmp_path / place).read_text() == "mine"


@pytest.mark.parametrize("name", ["sidecar.db", "index.db", "config.json", "graph.json"])
def test_a_folder_where_a_file_should_be_is_named(furnished, name):
    (furnished.folder / name).unlink()
    (furnished.folder / name).mkdir()
    assert f"{furnished.folder / name}: " in "".join(run(*command).err for command in [*READS, *WRITES])
