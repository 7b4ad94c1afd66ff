"""Embeddings from an OpenAI-compatible server."""

from collections.abc import Sequence
from threading import Event
from typing import Annotated

from msgspec import Meta, Struct

from tesserae_core.providers import tuning, web
from tesserae_core.providers.choice import Endpoint
from tesserae_core.providers.embeddings import EmbeddingError, Vectors, normalised
from tesserae_core.providers.llm import CallError
from tesserae_core.providers.servers import bearer


class _Row(Struct):
    embedding: Annotated[list[Annotated[float, Meta(ge=-1e9, le=1e9)]], Meta(min_length=1)]
    index: int = 0


class _Rows(Struct):
    data: list[_Row]


class ServerEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.name = f"openai:{model}"
        self._endpoint = endpoint
        self._model = model

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        starts = range(0, len(texts), tuning.REMOTE_BATCH)
        parts = [self._batch(texts[start : start + tuning.REMOTE_BATCH]) for start in starts]
        if len({part.shape[1] for part in parts}) > 1:
            raise self._unsound()
        return np.concatenate(parts) if parts else np.zeros((0, 0), np.float32)

    def _batch(self, texts: Sequence[str]) -> Vectors:
        body = {"model": self._model, "input": [text[: tuning.REMOTE_CHARS] or " " for text in texts]}
        try:
            answer = web.post(
                f"{self._endpoint.url}/embeddings",
                bearer(self._endpoint),
                body,
                seconds=tuning.REMOTE_SECONDS,
                limit=tuning.REMOTE_BYTES,
                stop=Event(),
            )
            rows = sorted(answer.read(_Rows, self._endpoint.key).data, key=lambda row: row.index)
        except CallError as error:
            raise EmbeddingError(str(error)) from error
        if len(rows) != len(texts) or len({len(row.embedding) for row in rows}) > 1:
            raise self._unsound()
        return normalised([row.embedding for row in rows])

    def _unsound(self) -> EmbeddingError:
        return EmbeddingError(
            f"{self._endpoint.url} did not give one vector of one size for each text. "
            f"Check that {self._model} is an embedding model."
        )
