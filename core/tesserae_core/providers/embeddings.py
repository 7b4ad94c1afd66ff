"""The one interface to every embedding model. Nothing heavy loads until a text is embedded."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from tesserae_core.errors import TesseraeError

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


def normalised(rows: object) -> Vectors:
    import numpy as np

    matrix = np.asarray(rows, dtype=np.float32)
    unit: Vectors = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), np.float32(1e-12))
    return unit
