import pytest

from tesserae_core.providers import configured
from tesserae_core.providers.embeddings import EmbeddingError
from tesserae_core.providers.vectors import VectorCache, vectors_path
from tesserae_core.store.config import EmbeddingsConfig, UserConfig, write_user_config
from tests.support.engines import Words


@pytest.fixture
def loads(monkeypatch):
    """Each embedder that is made."""
    made = []
    write_user_config(UserConfig(embeddings=EmbeddingsConfig("onnx")))
    monkeypatch.setattr(configured, "embedder_for", lambda _: made.append(Words()) or made[-1])
    return made


def test_refresh_makes_vectors_and_loads_no_model_when_nothing_is_new(session, memory, loads):
    memory.refresh()
    memory.refresh()
    assert len(loads) == 1 and VectorCache(memory.store, Words()).count() > 0
    session.assistant("The build is green again.")
    memory.refresh()
    assert any("green again" in text for text in loads[1].texts)
    vectors_path(memory.store).unlink()
    memory.refresh()
    assert VectorCache(memory.store, Words()).count() > 0
    vectors_path(memory.store).write_bytes(b"")
    memory.refresh()
    assert VectorCache(memory.store, Words()).count() > 0


def test_a_failing_embedder_is_a_warning(session, memory, loads, monkeypatch):
    def fail(*_):
        raise EmbeddingError("The server is down.")

    monkeypatch.setattr(Words, "embed", fail)
    events = []
    assert memory.refresh(report=events.append).sessions == 1
    assert (events[-1].message, events[-1].level) == ("The server is down.", "warning")
