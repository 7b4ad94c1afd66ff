"""Whatever is done in whatever order, the layers keep their promises."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tesserae_core import Memory
from tesserae_core.compile import l0
from tesserae_core.compile.compiler import compile_in_memory
from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.compile.opening import open_index
from tesserae_core.distill.files import read_members
from tesserae_core.errors import InputError
from tesserae_core.limits import READ_CHARS
from tesserae_core.org.registry import read_registry
from tesserae_core.recall.results import View
from tests.support.claude import Transcript
from tests.support.llm import FakeEmbedder

TOPICS = ["charge", "refund", "migrate", "deploy"]
topics, roles = st.sampled_from(TOPICS), st.sampled_from(["reviewer", "planner", "tester"])
picks = st.integers(0, 50)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home, self.root = (Path(self.folder.name).resolve() / name for name in ("home", "shop"))
        (self.root / ".git").mkdir(parents=True)
        self.surroundings = mock.patch.dict(os.environ, HOME=str(self.home))
        self.surroundings.start()
        self.memory = Memory(self.root)
        self.store = self.memory.store
        self.chats = [Transcript(self.home, self.root, f"s{no}", day=200 * no) for no in range(3)]

    def teardown(self):
        self.surroundings.stop()
        self.folder.cleanup()

    def agent(self, pick):
        agents = self.memory.agents.list()
        return agents[pick % len(agents)].key

    def findings(self):
        with open_index(self.store) as index:
            return index.findings_where("status = 'live'")

    @initialize()
    def begin(self):
        self.chats[0].user("Always run `make lint` before you commit.")
        self.report(0, "reviewer", "charge", refresh=True)
        self.memory.agents.init()

    @rule(pick=picks, role=roles, topic=topics, refresh=st.booleans())
    def report(self, pick, role, topic, refresh):
        cause = f"The root cause is that `{topic}{pick}()` holds the {topic} lock, so the worker hangs."
        self.chats[pick % 3].subagent(role, cause)
        if refresh:
            self.memory.refresh()

    @rule(pick=picks, topic=topics, verb=st.sampled_from(["Always", "Never"]))
    def instruct(self, pick, topic, verb):
        self.chats[pick % 3].user(f"{verb} run `make {topic}` before you push.").assistant("Understood.")
        self.memory.refresh()

    @rule(cycle=st.booleans())
    def distill(self, cycle):
        before = self.store.graph.read_bytes()
        if cycle:
            with mock.patch("tesserae_core.providers.configured.configured_embedder", FakeEmbedder):
                assert not self.memory.engine.consolidate().failures
        assert "failed" not in {one.status for one in self.memory.notes.distill().agents}
        assert self.store.graph.read_bytes() == before
        for finding in self.findings():
            lists = read_members(self.store, finding.agent).values()
            assert finding.id in {ref.node_id for one in lists for ref in one.members}

    @rule(pick=picks, name=st.sampled_from(["critic", "reviewer", "a/b", "검토"]))
    def rename(self, pick, name):
        before = {one.id for one in self.findings()}
        with suppress(InputError):
            self.memory.agents.rename(self.agent(pick), name)
        assert {one.id for one in self.findings()} == before

    @rule(child=picks, parent=picks)
    def set_parent(self, child, parent):
        with suppress(InputError):
            self.memory.agents.set_parent(self.agent(child), self.agent(parent))

    @rule(pick=picks, topic=topics)
    def remember(self, pick, topic):
        self.memory.edits.remember(f"Step {pick} of {topic} needs a ticket.", self.agent(pick))

    @rule(pick=picks)
    def hide_and_perhaps_undo(self, pick):
        if found := self.findings():
            before, target = self.store.graph.read_bytes(), found[pick % len(found)]
            self.memory.edits.hide(target.id)
            for view in (View(), View("org")):
                assert target.id not in {hit.id for hit in self.memory.read.query(target.text, view).hits}
            if pick % 2:
                self.memory.edits.undo()
                assert self.store.graph.read_bytes() == before

    @rule()
    def undo(self):
        with suppress(InputError):
            self.memory.edits.undo()

    @rule(pick=picks, topic=topics)
    def read(self, pick, topic):
        before, agents = self.store.graph.read_bytes(), self.memory.agents.list()
        for agent in agents:
            hits = self.memory.read.query(f"{topic} lock", View(agent.key), 50).hits
            if agent.mode == "worker":
                assert {hit.agent for hit in hits} <= {agent.key}
                continue
            keys = [agent.key, *(one.key for one in agents if one.parent == agent.key)]
            paths = filter(Path.exists, map(self.store.distilled, keys))
            shown = {node["id"] for path in paths for node in json.loads(path.read_bytes())["nodes"]}
            assert {hit.id for hit in hits} <= shown
        if found := self.findings():
            finding = found[pick % len(found)]
            assert self.memory.read.node(finding.id).node.type in NODE_TYPES.values()
            assert self.memory.read.drill(finding.id).node.text == finding.text
        assert self.store.graph.read_bytes() == before

    @invariant()
    def l0_equals_a_rebuild_from_the_archive(self):
        db = compile_in_memory(self.store)
        assert b"".join(l0.pieces(db, read_registry(self.store))) == self.store.graph.read_bytes()
        db.close()

    @invariant()
    def every_file_fits_one_read(self):
        for path in self.store.agents.glob("*/distilled.graph.json"):
            assert len(path.read_text(encoding="utf-8")) <= READ_CHARS


TestHistories = History.TestCase
TestHistories.settings = settings(max_examples=8, stateful_step_count=16)
