"""A full disk and a read-only store."""

import errno
import json
import sys
from unittest import mock

import pytest

from tesserae_core import Memory
from tesserae_core.mcp.tools import Tools
from tests.support.children import Child, limit_files, obey_permissions, run
from tests.support.files import snapshot
from tests.support.kills import OPERATIONS, Trial
from tests.support.stores import CAUSE, HIDDEN, MEMO, READS, WRITES

FULL = OSError(errno.ENOSPC, "No space left on device")
NO_ROOM = ["File too large", "disk may be full"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="root gives up its rights by a Linux call")


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_run_after_a_full_disk_ends_at_the_bytes_of_an_undisturbed_one(
    name, tmp_path, project, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    trial = Trial(name, tmp_path, project)
    told = trial.run_out_of_room(0)
    assert any(words in told for words in NO_ROOM)
    trial.run_out_of_room(33_000)
    trial.close()


def everything(*by_id):
    """What the read commands and the MCP tools answer, and then the write commands."""
    tools = Tools(Memory(), None)
    reads = {command: run(*command) for command in READS}
    hit = json.loads(tools.search_nodes("billed twice"))["hits"][0]
    served = [tools.compile_context("billed"), *(getattr(tools, name)(hit["id"]) for name in by_id)]
    served += [tools.graph_ppr("billed"), tools.ask("what bills twice"), tools.agent_topics("reviewer")]
    return reads, served, {command: run(*command) for command in WRITES}


def check(outcome, cause):
    reads, served, writes = outcome
    assert {command: result.err for command, result in reads.items() if result.code} == {}
    assert MEMO in reads["brief",].out and CAUSE in reads["query", "idempotency", "--json"].out
    assert all("charge" in text for text in served)
    unexplained = {
        command: result.err
        for command, result in writes.items()
        if result.code != 1 or not any(words in result.err + result.out for words in cause)
    }
    assert unexplained == {}


def test_on_a_full_disk_reads_work_and_writes_say_why_not(chat, furnished):
    chat.user("Never push to main directly.")

    def cramped():
        limit_files(0)
        assert "disk may be full" in run("agents", "drill", "Session").err  # no drill goes unaudited
        return everything("node_context")

    check(Child(cramped).result(), NO_ROOM)


@on_linux
@pytest.mark.parametrize("with_indexes", [True, False])
def test_on_a_read_only_store_reads_work_and_writes_say_why_not(chat, furnished, tmp_path, with_indexes):
    chat.user("Never push to main directly.")
    if not with_indexes:
        furnished.index.unlink()
        (furnished.folder / "notes.db").write_bytes(b"junk")
    before, paths = snapshot(tmp_path), list(tmp_path.rglob("*"))

    def bound():
        obey_permissions()
        return everything("node_context", "drill_down")

    for path in paths:
        path.chmod(0o500 if path.is_dir() else 0o400)
    try:
        check(Child(bound).result(), ["Permission denied"])
    finally:
        for path in paths:
            path.chmod(0o700)
    assert snapshot(tmp_path) == before


def test_an_edit_that_is_saved_but_finds_no_room_says_so_and_shows_later(furnished):
    def cramped():
        with mock.patch("tesserae_core.ops.edits.compile_project", side_effect=[None, *[FULL] * 9]):
            return run("undo"), run("brief")

    undo, brief = Child(cramped).result()
    assert undo.code == 1 and "do not repeat it" in undo.err
    assert MEMO in brief.out and HIDDEN not in brief.out
    assert HIDDEN in run("brief").out
