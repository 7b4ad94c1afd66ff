import os

from tesserae_core.api.demo import Demo, opened_demo
from tesserae_core.api.memory import Memory
from tesserae_core.api.settings import Settings
from tesserae_core.providers import local_embedder
from tesserae_core.providers.tuning import LOCAL_MODEL
from tesserae_core.store import atomic
from tests.support.claude import Transcript


def test_it_is_apart_from_its_user_and_leaves_nothing(home, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSERAE_LLM_PROVIDER", "claude")
    monkeypatch.setenv("TESSERAE_DIR", str(home / "store"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    Transcript(home, tmp_path).user("Mine.")
    before, files = dict(os.environ), set(home.rglob("*"))
    with opened_demo() as demo:
        memory = Memory(demo.project)
        assert Settings().llm() is None and "OPENAI_API_KEY" not in os.environ
        depths = {agent.key: agent.depth for agent in memory.agents.list()}
        assert depths == {
            "claude-code:me:lead": 0,
            "claude-code:me:default": 1,
            "claude-code:me:planner": 2,
            "claude-code:me:reviewer": 2,
            "claude-code:me:security": 3,
            "claude-code:me:tester": 2,
            "codex:me:default": 1,
            "codex:me:explorer": 2,
        }
        past = memory.refresh()
        assert past.skipped_records == 0
        assert '"supersedes"' in memory.store.graph.read_text()
        assert [demo.arrive(number) for number in range(3)] == [True, True, False]
        assert memory.refresh().sessions == past.sessions + 6
        outcome = memory.engine.consolidate()
        assert outcome.added > 0 and outcome.links == 0
    assert (dict(os.environ), set(home.rglob("*"))) == (before, files)
    assert not demo.project.exists()


def test_it_builds_the_same_bytes_anywhere(tmp_path):
    def built(name):
        (demo := Demo(tmp_path / name)).build()
        return [path.read_bytes() for path in sorted(demo.project.rglob("*graph.json"))]

    assert len(first := built("one")) == 9
    assert built("another place") == first


def test_a_model_fetched_inside_it_is_kept(monkeypatch):
    monkeypatch.setattr(Demo, "build", lambda *_: None)
    with opened_demo():
        for name in ("tokenizer.json", "onnx/model.onnx"):
            atomic.write(local_embedder.folder_of(LOCAL_MODEL) / name, b"weights")
    assert local_embedder.is_present(LOCAL_MODEL)
    assert Settings().embeddings().provider is None
