"""One small request, to show that the chosen model answers."""

from msgspec import Struct

from tesserae_core.providers.calls import Caller, Unanswered
from tesserae_core.providers.llm import CallError, Model
from tesserae_core.store.paths import Store


class Trial(Struct):
    provider: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int


def try_model(model: Model, store: Store | None) -> Trial:
    """Sends nothing of any project's."""
    from pydantic import BaseModel

    class Greeting(BaseModel):
        word: str

    with Caller(model, store, "test", redact=str) as caller:
        answer = caller.call("You are checking a connection.", 'Give the word "hello".', Greeting)
    if isinstance(answer, Unanswered):
        raise CallError(answer.detail)
    return Trial(model.provider, model.name, caller.calls, caller.input_tokens, caller.output_tokens)
