import json
import os
import subprocess
import sys

import numpy as np
import pytest

from tesserae_core.providers.choice import Endpoint
from tesserae_core.providers.configured import configured_embedder
from tesserae_core.providers.embeddings import EmbeddingError
from tesserae_core.providers.local_embedder import LocalEmbedder
from tesserae_core.providers.server_embedder import ServerEmbedder
from tesserae_core.providers.vectors import VectorCache, vectors_path
from tests.support.llm import SERVER_ERROR, FakeEmbedder, Server, Status


@pytest.fixture
def cache(store):
    store.create()
    return VectorCache(store, FakeEmbedder())


def field(number, value):
    """One protobuf field, so that the tests need no ONNX library to write a model."""

    def varint(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


@pytest.fixture
def tiny_model(tmp_path):
    """Three words, each of which is one axis."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder = tmp_path / "tiny"
    folder.mkdir()
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "lock": 1, "queue": 2}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    gather = field(1, "table") + field(1, "input_ids") + field(2, "states") + field(4, "Gather")
    table = field(1, 3) * 2 + field(2, 1) + field(8, "table") + field(9, np.eye(3, dtype="<f4").tobytes())
    graph = field(1, gather) + field(2, "tiny") + field(5, table)
    for place, name, kind in ((11, "input_ids", 7), (12, "states", 1)):
        graph += field(place, field(1, name) + field(2, field(1, field(1, kind))))
    (folder / "model.onnx").write_bytes(field(1, 8) + field(7, graph) + field(8, field(2, 13)))
    return folder


def test_the_local_model_gives_mean_pooled_unit_vectors(tiny_model):
    rows = LocalEmbedder(str(tiny_model)).embed(["lock", "lock queue", "\udcb2", "lock " * 10**5])
    assert rows.dtype == np.float32
    assert np.allclose(rows, [[0, 1, 0], [0, 0.5**0.5, 0.5**0.5], [1, 0, 0], [0, 1, 0]])


def test_setup_downloads_once_and_mends_a_damaged_copy(cli, project, tiny_model, monkeypatch):
    from huggingface_hub.errors import EntryNotFoundError

    from tesserae_core.providers import local_embedder

    fetched = []

    def hub(model, name):
        if not (tiny_model / name).exists():
            raise EntryNotFoundError(name)
        fetched.append(name)
        return tiny_model / name

    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub)
    assert cli("embeddings", "--json").json["provider"] is None
    assert cli("embeddings", "setup", "--model", "some/tiny", "--json").json["ready"]
    assert cli("embeddings", "setup").code == 0 and len(fetched) == 2
    (local_embedder.folder_of("some/tiny") / "model.onnx").write_bytes(b"cut")
    local_embedder._load.cache_clear()
    with pytest.raises(EmbeddingError, match="damaged"):
        configured_embedder().embed(["lock"])
    assert cli("embeddings", "setup").code == 0
    assert configured_embedder().embed(["lock"]).tolist() == [[0, 1, 0]]
    assert cli("embeddings", "off").code == 0 and configured_embedder() is None


def test_a_missing_model_is_not_fetched_unasked(cli, project):
    cli("config", "set", "embeddings.provider", "onnx")
    assert "missing" in cli("embeddings", "status").out
    with pytest.raises(EmbeddingError, match="tesserae embeddings setup"):
        configured_embedder().embed(["lock"])


def test_choosing_models_loads_nothing_heavy(cli, project):
    cli("config", "set", "embeddings.provider", "onnx")
    cli("config", "llm", "--provider", "openai", "--model", "m", "--base-url", "http://127.0.0.1:1")
    code = (
        "import sys; from tesserae_core.providers import calls, configured, vectors\n"
        "assert configured.configured_embedder() and configured.configured_model()\n"
        "print({'asyncio', 'httpx', 'numpy', 'onnxruntime', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_server_is_saved_only_if_it_works(cli, project):
    with Server(embeddings=lambda request: SERVER_ERROR) as server:
        assert cli("embeddings", "setup", "--base-url", server.url, "--model", "m").code == 1
    assert configured_embedder() is None
    texts = [f"text {n}" for n in range(70)]
    with Server() as server:
        assert cli("embeddings", "setup", "--base-url", server.url, "--model", "m").code == 0
        assert np.allclose(configured_embedder().embed(texts), FakeEmbedder().embed(texts))


@pytest.mark.parametrize("rows", [[[1]], [[1], [1, 2]], [[], []], [[1e300], [1]]])
def test_unsound_vectors_are_refused(rows):
    answer = Status(200, json.dumps({"data": [{"embedding": row} for row in rows]}))
    with Server(embeddings=lambda request: answer) as server, pytest.raises(EmbeddingError):
        ServerEmbedder(Endpoint(server.url), "m").embed(["a", "b"])


def test_a_text_is_embedded_once_for_each_model(cache, store):
    cache.embed(["a", "b", "a"])
    assert np.array_equal(cache.embed(["c", "b"]), FakeEmbedder().embed(["c", "b"]))
    assert cache.embedder.embedded == ["a", "b", "c"]
    assert cache.cached(["x", "a"])[0] == [1] and len(cache.embed([])) == 0
    assert VectorCache(store, FakeEmbedder(name="other")).cached(["a"])[0] == []
    assert (cache.prune(["b"]), cache.count()) == (2, 1)


@pytest.mark.parametrize("kept", [0, 50, 5000])
def test_a_damaged_cache_is_made_anew(cache, store, kept):
    texts = [f"text {n}" for n in range(40)]
    whole = cache.embed(texts)
    vectors_path(store).write_bytes(vectors_path(store).read_bytes()[:kept])
    assert np.array_equal(cache.embed(texts), whole) and cache.count() == 40


def test_a_model_that_changed_size_starts_afresh(cache, store):
    cache.embed(["a"])
    assert VectorCache(store, FakeEmbedder(size=8)).embed(["a", "b"]).shape == (2, 8)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_store_serves_what_it_has(cache, store):
    cache.embed(["a"])
    store.folder.chmod(0o500)
    try:
        assert len(cache.embed(["a", "b"])) == 2
        assert cache.embedder.embedded == ["a", "b"] and cache.count() == 1
    finally:
        store.folder.chmod(0o700)
