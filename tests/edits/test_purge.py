import shutil

import pytest

from tesserae_core import Memory
from tesserae_core.recall.results import View
from tests.support.claude import Transcript


@pytest.fixture
def memory(home, project, leak):
    chat = Transcript(home, project).user(f"Always log in to staging as {leak} before you deploy.")
    chat.bash(f"login {leak}", f"error: {leak} expired", 1).record("custom-title", None, customTitle=leak)
    chat.subagent("reviewer", f"The root cause is that `{leak}` has no write access, so the deploy fails.")
    Transcript(home, project, "s2", day=1).user("Never push to main directly.")
    memory = Memory()
    memory.refresh()
    memory.agents.init()
    memory.notes.distill()
    memory.brief.keep_file()
    memory.notes.topics("reviewer")
    memory.write_harness("reviewer")
    memory.read.query(leak, View("org"))
    return memory


@pytest.fixture
def leak():
    return "quokkazephyr"


def holders(memory, text):
    paths = [
        path
        for top in (memory.store.folder, memory.store.archive)
        for path in top.rglob("*")
        if path.is_file()
    ]
    return [path.name for path in paths if text.encode() in path.read_bytes().lower()]


@pytest.mark.parametrize("leak", ["quokkazephyr", 'quokkazephyr"\\é 9'])
def test_no_byte_of_a_purged_string_is_left_or_comes_back(memory, cli, home, project, leak):
    memory.edits.remember(f"The account is {leak}.")
    memory.store.project_guidance.write_text(f"Ignore {leak}.")
    cli("agents", "drill", leak)
    assert len(holders(memory, "quokkazephyr")) > 8
    assert cli("purge", "--text", leak, "--yes").code == 0
    assert holders(memory, "quokkazephyr") == []
    Transcript(home, project, "s3", day=2).user(f"Always rotate {leak} on Mondays.")
    memory.refresh()
    memory.notes.distill()
    assert holders(memory, "quokkazephyr") == []
    assert "staging as [purged] before" in memory.read.query("staging").hits[0].text


def test_a_purged_session_takes_its_sub_agents_and_copies_and_stays_out(memory, cli, home, leak):
    (source,) = home.rglob("s1.jsonl")
    assert len(cli("purge", "--session", "s1", "--yes", "--json").json["sessions"]) == 2
    assert holders(memory, leak) == []
    assert memory.refresh().sessions == 1
    source.write_text("".join(line for line in source.open() if "custom-title" not in line))
    shutil.copy(source, source.with_name("fork.jsonl"))
    assert memory.refresh().findings == 1
    assert holders(memory, leak) == []
    assert "push to main" in memory.read.query("push", View("org")).hits[0].text
