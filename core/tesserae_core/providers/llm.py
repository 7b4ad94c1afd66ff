"""The one interface to every LLM. Call a model through `calls.Caller`, which caps and counts."""

from threading import Event
from typing import Any, Literal, Protocol

from msgspec import Struct

from tesserae_core.errors import TesseraeError

Schema = dict[str, Any]


class Reply(Struct):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0


class CallError(TesseraeError):
    """One attempt failed.

    `retryable`: the same request may succeed, after `retry_after` seconds if the server said so.
    `failed`: this request will not, though others may. `fatal`: none will until the user acts.
    `spent` is a reply that was paid for and is of no use.
    """

    def __init__(
        self,
        message: str,
        kind: Literal["retryable", "failed", "fatal"] = "failed",
        *,
        retry_after: float | None = None,
        spent: Reply | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after
        self.spent = spent


class CancelledError(TesseraeError):
    """The run was stopped. This says nothing of the model, so it leaves no fallback behind."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


class Model(Protocol):
    @property
    def provider(self) -> str: ...

    @property
    def name(self) -> str:
        """The model, as the user named it."""

    def complete(self, system: str, prompt: str, schema: Schema, stop: Event) -> Reply:
        """One attempt, from any thread. Raises `CallError`, or `CancelledError` soon after `stop` is set."""


def identity(model: Model) -> str:
    """What stands for the model in cache keys and watermarks. A server may move without costing a call."""
    return f"{model.provider}:{model.name}"
