import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesserae_core import Memory
from tesserae_core.compile import session as session_module
from tesserae_core.compile.opening import open_index
from tests.support.claude import Transcript
from tests.support.corpora import install, needs_shared
from tests.support.files import snapshot

RULE = "Always run `make lint` before you commit."
CAUSE = "The root cause is that `charge()` in src/pay.py retries without a key, so a timeout bills twice."
DEFAULT = "claude-code:me:default"


def findings(memory, agent=DEFAULT):
    with open_index(memory.store) as index:
        return index.findings(agent)


def refreshed(project=None, *also):
    memory = Memory(project)
    memory.refresh(also)
    return memory


def test_the_graph_has_one_node_or_edge_a_line_and_no_loose_ends(home, project):
    Transcript(home, project).user(RULE).assistant(CAUSE).subagent(
        "reviewer", CAUSE.replace("charge", "refund")
    )
    text = refreshed().store.graph.read_text()
    graph = json.loads(text)
    assert len(text.splitlines()) == len(graph["nodes"]) + len(graph["edges"]) + 3
    ids = [node["id"] for node in graph["nodes"]]
    assert len(ids) == len(set(ids))
    assert {edge[end] for edge in graph["edges"] for end in ("source", "target")} <= set(ids)
    assert {"Agent", "Session", "SessionRule", "File"} <= {node["type"] for node in graph["nodes"]}
    assert {"performed_by", "derived_from", "spawned_by", "mentions"} <= {
        edge["type"] for edge in graph["edges"]
    }


def test_a_refresh_with_nothing_new_writes_nothing(home, project, tmp_path):
    Transcript(home, project).user(RULE)
    memory = refreshed()
    before, stamp = snapshot(tmp_path), memory.store.graph.stat().st_mtime_ns
    assert memory.refresh().sessions == 1
    assert (snapshot(tmp_path), memory.store.graph.stat().st_mtime_ns) == (before, stamp)


def test_a_finding_that_recurs_gains_confidence_but_a_copy_is_no_witness(home, project):
    first = Transcript(home, project).user(RULE)
    alone = findings(refreshed())[0].confidence
    shutil.copy(first.path, first.path.with_name("fork.jsonl"))
    assert [one.confidence for one in findings(refreshed())] == [alone]
    Transcript(home, project, "s2", day=1).user(RULE)
    assert all(one.confidence > alone for one in findings(refreshed()))


def test_a_shared_turn_goes_to_the_lowest_session_whichever_came_first(home, project):
    later = Transcript(home, project, "z").user(RULE)
    memory = refreshed()
    shutil.copy(later.path, later.path.with_name("a.jsonl"))
    later.assistant(CAUSE)
    memory.refresh()
    with open_index(memory.store) as index:
        owners = {one.kind: index.session(one.session).native for one in index.findings(DEFAULT)}
    assert owners == {"rule": "a", "cause": "z"}


def test_a_changed_rule_supersedes_the_old_one(home, project):
    Transcript(home, project).user("Always use npm to install packages.")
    refreshed()
    Transcript(home, project, "s2", day=3).user("From now on, use pnpm instead of npm to install packages.")
    memory = refreshed()
    old, new = findings(memory)
    assert (old.status, new.status) == ("superseded", "live")
    edge = {"source": new.id, "target": old.id, "type": "supersedes", "metadata": {}}
    assert edge in json.loads(memory.store.graph.read_text())["edges"]


def test_a_new_turn_compiles_only_the_end_of_a_long_session(home, project, monkeypatch):
    chat = Transcript(home, project)
    for n in range(400):
        chat.user(f"What about case {n}?").assistant(f"Case {n} holds.")
    memory, seen, extract = refreshed(), [], session_module.extract
    monkeypatch.setattr(
        session_module, "extract", lambda run, **how: seen.append(len(run)) or extract(run, **how)
    )
    chat.user(RULE)
    memory.refresh()
    assert seen == [51]


@pytest.mark.parametrize("harm", ["missing", "cut", "garbled"])
@pytest.mark.parametrize("name", ["index.db", "graph.json"])
def test_what_is_derived_is_made_again(home, project, name, harm):
    Transcript(home, project).user(RULE).assistant(CAUSE)
    memory = refreshed()
    graph, path = memory.store.graph.read_bytes(), memory.store.folder / name
    data = path.read_bytes()
    path.unlink()
    if harm != "missing":
        path.write_bytes(
            data[: len(data) // 2] if harm == "cut" else data[:200] + b"\xff" * (len(data) - 200)
        )
    assert memory.agents.list()[0].findings == 2
    memory.refresh()
    assert memory.store.graph.read_bytes() == graph


@settings(max_examples=8)
@given(st.data())
def test_transcripts_in_random_pieces_give_the_same_graph_as_whole(data):
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        top = Path(scratch).resolve()
        one = Transcript(top / "whole", "/work/shop", "b").user(RULE).bash("make test", "FAIL test_pay", 1)
        one.assistant(CAUSE).bash("make test").subagent("reviewer", CAUSE.replace("charge", "refund"))
        shutil.copy(one.path, one.path.with_name("a.jsonl"))
        one.user("Always use npm to install packages.")
        Transcript(top / "whole", "/work/shop", "c", day=2).user(RULE).user(
            "Use pnpm instead of npm from now on."
        )
        rest = snapshot(top / "whole")
        for name in ("one", "two"):
            (top / name).mkdir()
        patch.setenv("HOME", str(top / "whole"))
        whole = refreshed(top / "one", "/work/shop").store.graph.read_bytes()
        patch.setenv("HOME", str(top / "pieces"))
        while rest:
            name = data.draw(st.sampled_from(sorted(rest)))
            cut = data.draw(st.integers(400, 1500))
            (top / "pieces" / name).parent.mkdir(parents=True, exist_ok=True)
            with (top / "pieces" / name).open("ab") as file:
                file.write(rest[name][:cut])
            rest[name] = rest[name][cut:]
            rest = {name: left for name, left in rest.items() if left}
            memory = refreshed(top / "two", "/work/shop")
        assert memory.store.graph.read_bytes() == whole


@needs_shared
def test_the_bytes_survive_time_zone_hash_seed_and_the_loss_of_the_transcripts(home, project):
    def build(zone, seed, *also):
        for command in (("refresh", *also), ("agents", "init"), ("distill",)):
            env = {**os.environ, "TZ": zone, "PYTHONHASHSEED": seed}
            subprocess.run([sys.executable, "-m", "tesserae_tui", *command], env=env, check=True)
        files = snapshot(project / ".tesserae")
        return {name: data for name, data in files.items() if name.endswith(("graph.json", "members.json"))}

    first = build("UTC", "1", "--also-cwd", install("entire-cli", home))
    assert len(first) == 1 + 2 * 17
    shutil.rmtree(home / ".claude")
    shutil.rmtree(project / ".tesserae")
    assert build("Asia/Seoul", "2") == first


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Always format with black.", "We switched to ruff. Always format with ruff."),
        ("Never use mocks in unit tests.", "You can use mocks in unit tests now."),
        ("Never use emoji in commit messages.", "It's fine to use emoji in commit messages again."),
    ],
)
def test_a_rule_is_lifted_in_everyday_words(home, project, first, later):
    Transcript(home, project).user(first)
    Transcript(home, project, "s2", day=30).user(later)
    old, *new = findings(refreshed())
    assert old.status == "superseded" and {one.status for one in new} == {"live"}
