"""The one interface to every embedding model. Nothing heavy loads until a text is embedded."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from tesserae_core.errors import TesseraeError
from tesserae_core.providers import tuning
from tesserae_core.store.config import EmbeddingsConfig, read_user_config

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"


class EmbeddingError(TesseraeError):
    """The model is missing or its server failed. Search goes on without it."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Vectors compare only with others of the same name."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text, so a dot product is a cosine. Raises `EmbeddingError`."""


def configured_embedder() -> Embedder | None:
    """The embedder that this user set up, if any."""
    return embedder_for(read_user_config().embeddings)


def embedder_for(chosen: EmbeddingsConfig) -> Embedder | None:
    if chosen.provider == "onnx":
        from tesserae_core.providers.local_embedder import LocalEmbedder

        return LocalEmbedder(chosen.model or tuning.LOCAL_MODEL)
    if chosen.provider == "openai":
        from tesserae_core.providers.choice import endpoint_of, model_of
        from tesserae_core.providers.server_embedder import ServerEmbedder

        return ServerEmbedder(endpoint_of(chosen), model_of(chosen))
    return None


def normalised(rows: object) -> Vectors:
    import numpy as np

    matrix = np.asarray(rows, dtype=np.float32)
    unit: Vectors = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), np.float32(1e-12))
    return unit
