"""Models behind HTTP: any OpenAI-compatible server, and the Anthropic API."""

import json
from threading import Event
from typing import Annotated

from msgspec import Meta, Struct

from tesserae_core.providers import tuning, web
from tesserae_core.providers.choice import Endpoint
from tesserae_core.providers.llm import CallError, Reply, Schema

Count = Annotated[int, Meta(ge=0, le=2**40)] | None


class Usage(Struct):
    """Token counts, under the names of every provider."""

    prompt_tokens: Count = None
    completion_tokens: Count = None
    input_tokens: Count = None
    output_tokens: Count = None
    cache_creation_input_tokens: Count = None
    cache_read_input_tokens: Count = None


def counted(text: str, usage: Usage | None) -> Reply:
    usage = usage or Usage()
    read = (usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens)
    return Reply(
        text,
        usage.prompt_tokens or sum(filter(None, read)),
        usage.completion_tokens or usage.output_tokens or 0,
    )


def bearer(endpoint: Endpoint) -> dict[str, str]:
    return {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}


class _Server:
    def __init__(self, endpoint: Endpoint, name: str, seconds: float) -> None:
        self.endpoint = endpoint
        self.name = name
        self._seconds = seconds
        self._takes_schema = True

    def _post(
        self, url: str, headers: dict[str, str], body: Schema, schema_part: Schema, stop: Event
    ) -> web.Answer:
        """A server that rejects the schema is asked without it from the next attempt on."""
        with_schema = self._takes_schema
        body = {"model": self.name} | body | (schema_part if with_schema else {})
        answer = web.post(url, headers, body, seconds=self._seconds, limit=tuning.REPLY_BYTES, stop=stop)
        signs = (b"_format", b" format", b"schema", b"output_config", b"structured", b"grammar")
        if with_schema and answer.status in (400, 422, 501) and any(s in answer.body.lower() for s in signs):
            self._takes_schema = False
            raise CallError(f"{url} takes no JSON schema.", "retryable", retry_after=0)
        return answer


def _instructions(system: str, schema: Schema) -> str:
    """Some servers ignore the schema field without a word, so the prompt holds it too."""
    return f"{system}\n\nAnswer with one JSON object of this schema, and nothing else:\n{json.dumps(schema)}"


def _usable(reply: Reply, ending: str | None) -> Reply:
    if ending in ("length", "max_tokens", "model_context_window_exceeded"):
        raise CallError("The reply was cut off at the model's limit.", spent=reply)
    if ending in ("refusal", "content_filter"):
        raise CallError("The model declined to answer.", spent=reply)
    return reply


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: Usage | None = None


class OpenAiServer(_Server):
    provider = "openai"

    def complete(self, system: str, prompt: str, schema: Schema, stop: Event) -> Reply:
        messages = [
            {"role": "system", "content": _instructions(system, schema)},
            {"role": "user", "content": prompt},
        ]
        # Other servers reject a limit that passes their context, so the deadline alone bounds their reply.
        own = self.endpoint.url.startswith("https://api.openai.com/")
        body = {"messages": messages, **({"max_completion_tokens": tuning.REPLY_TOKENS} if own else {})}
        form = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        url = f"{self.endpoint.url}/chat/completions"
        answer = self._post(url, bearer(self.endpoint), body, {"response_format": form}, stop)
        completion = answer.read(_Completion, self.endpoint.key)
        choice = completion.choices[0]
        reply = counted(choice.message.content or "", completion.usage)
        return _usable(reply, "refusal" if choice.message.refusal else choice.finish_reason)


class _Block(Struct):
    type: str
    text: str = ""


class _Response(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: Usage | None = None


class AnthropicServer(_Server):
    provider = "anthropic"

    def complete(self, system: str, prompt: str, schema: Schema, stop: Event) -> Reply:
        key = self.endpoint.key
        headers = {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
        body = {
            "max_tokens": tuning.REPLY_TOKENS,
            "system": _instructions(system, schema),
            "messages": [{"role": "user", "content": prompt}],
        }
        form = {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
        url = f"{self.endpoint.url.removesuffix('/v1')}/v1/messages"
        response = self._post(url, headers, body, form, stop).read(_Response, key)
        text = "".join(block.text for block in response.content if block.type == "text")
        return _usable(counted(text, response.usage), response.stop_reason)
