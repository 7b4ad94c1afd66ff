import threading
import time
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from tesserae_core.providers.calls import Caller, Unanswered
from tesserae_core.providers.llm import CallError, CancelledError
from tesserae_core.providers.shapes import schema_of
from tesserae_core.store.sidecar import open_sidecar
from tests.support import llm
from tests.support.llm import FakeModel, Server, Status, in_turn

HELLO = {"word": "hello"}
both = pytest.mark.parametrize("provider", ["openai", "anthropic"])


class Word(BaseModel):
    word: str


def caller_of(model, store=None, **options):
    return Caller(model, store, "distill", **{"redact": str, "sleep": lambda seconds: None} | options)


def busy(prompt):
    raise CallError("busy", "retryable")


@both
def test_a_reply_is_validated_and_recorded_with_its_tokens(store, provider):
    store.create()
    with Server(in_turn(llm.SERVER_ERROR, HELLO)) as server:
        caller = caller_of(
            server.model(provider, key="k-1"), store, redact=lambda t: t.replace("hunter2", "*")
        )
        assert caller.call("Mind hunter2.", "Use hunter2", Word) == Word(word="hello")
    request = server.requests[0]
    assert request.prompt == "Use *" and request.system.startswith("Mind *.")
    assert request.path == {"openai": "/v1/chat/completions", "anthropic": "/v1/messages"}[provider]
    assert request.headers.get("x-api-key") == "k-1" or request.headers["authorization"] == "Bearer k-1"
    with open_sidecar(store) as sidecar:
        recorded = [(c.provider, c.outcome, c.input_tokens, c.output_tokens) for c in sidecar.calls()]
    assert recorded == [(provider, "failed", 0, 0), (provider, "ok", 2, 5)]


@both
@pytest.mark.parametrize(
    ("fault", "attempts", "said"),
    [
        (llm.RATE_LIMITED, 3, "429"),
        (llm.SERVER_ERROR, 3, "500"),
        (llm.DROP, 3, "No answer"),
        (llm.HANG, 1, "no whole answer"),
        (llm.DRIP, 1, "no whole answer"),
        (llm.CUT, 1, "cut off"),
        (llm.WRONG_JSON, 1, "word: Field required"),
        ("You have hit a rate limit.", 1, "not the JSON"),
        (Status(200, "<html>"), 1, "unknown form"),
        (Status(200, " " * 5 * 2**20), 1, "more than 4 MB"),
        (Status(400, "prompt is too long; more information online"), 1, "too long"),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, int | str) else "",
)
def test_a_fault_is_a_failure_after_bounded_attempts(provider, fault, attempts, said):
    with Server(in_turn(fault)) as server:
        caller = caller_of(server.model(provider, 0.15 if fault in (llm.HANG, llm.DRIP) else 30))
        outcome = caller.call("s", "p", Word)
    assert outcome.reason == "failed" and said in outcome.detail
    assert caller.calls == attempts >= len(server.requests)


def test_an_unusable_reply_still_counts_its_tokens():
    with Server(in_turn(llm.CUT, llm.WRONG_JSON)) as server:
        caller = caller_of(server.model())
        caller.call("s", "p", Word), caller.call("s", "p", Word)
    assert (caller.input_tokens, caller.output_tokens) == (2, 10)


@pytest.mark.parametrize(
    "text", ['```json\n{"word": "hello"}\n```', '<think>{maybe}</think>{"word": "hello"}']
)
def test_json_is_found_where_a_server_ignores_the_schema(text):
    assert caller_of(FakeModel(lambda prompt: text)).call("s", "p", Word).word == "hello"


@both
def test_a_server_that_rejects_the_schema_is_asked_without_it(provider):
    def script(request):
        asked = {"response_format", "output_config"} & set(request.body)
        return Status(400, f"unknown field {asked}") if asked else HELLO

    with Server(script) as server:
        caller = caller_of(server.model(provider))
        assert caller.call("s", "a", Word) == caller.call("s", "b", Word) == Word(**HELLO)
    assert caller.calls == len(server.requests) == 3
    assert '"word"' in server.requests[-1].system


def test_retry_after_is_honoured_and_otherwise_the_wait_doubles():
    waits = []
    script = in_turn(Status(429, headers={"retry-after": "7"}), Status(503, headers={}), HELLO)
    with Server(script) as server:
        assert caller_of(server.model(), sleep=waits.append).call("s", "p", Word) == Word(**HELLO)
    assert waits == [7, 1]


@pytest.mark.parametrize(
    "fault",
    [
        Status(401, "the key sk-secret is wrong"),
        Status(429, '{"error": {"type": "insufficient_quota"}}'),
        Status(429, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}),
        Status(307, headers={"location": "/elsewhere"}),
    ],
)
def test_a_fatal_answer_opens_the_breaker_at_once(fault):
    with Server(in_turn(fault)) as server:
        caller = caller_of(server.model(key="sk-secret"))
        outcomes = [caller.call("s", "p", Word) for _ in range(3)]
    assert {outcome.reason for outcome in outcomes} == {"breaker"}
    assert len(server.requests) == 1 and "sk-secret" not in caller.broken


def test_ten_failures_in_a_row_open_the_breaker_and_a_success_resets_the_count():
    caller = caller_of(FakeModel(lambda prompt: HELLO if prompt == "good" else busy(prompt)))
    outcomes = [caller.call("s", prompt, Word) for prompt in ["x"] * 3 + ["good"] + ["x"] * 5]
    assert [getattr(o, "reason", "ok") for o in outcomes[3:]] == ["ok", *["failed"] * 3, *["breaker"] * 2]
    assert caller.calls == 9 + 1 + 10


@given(cap=st.integers(0, 12), jobs=st.integers(1, 5), broken=st.sets(st.integers(0, 7), max_size=3))
def test_the_cap_holds_and_capped_runs_converge(cap, jobs, broken):
    model = FakeModel(lambda prompt: busy(prompt) if int(prompt) in broken else HELLO)
    pending, failed = list(range(8)), set()
    for _ in range(8):
        model.prompts.clear()
        caller = caller_of(model, max_calls=cap)
        outcomes = caller.map(lambda n, c=caller: (n, c.call("s", str(n), Word)), pending, jobs)
        assert caller.calls == len(model.prompts) <= cap
        reasons = {n: outcome.reason for n, outcome in outcomes if isinstance(outcome, Unanswered)}
        failed |= {n for n in reasons if reasons[n] == "failed"}
        pending = [n for n in reasons if reasons[n] == "capped"]
    assert (pending, failed) == (([], broken) if cap else (list(range(8)), set()))


def test_a_request_whose_retries_the_cap_cut_short_is_still_to_do():
    caller = caller_of(FakeModel(lambda prompt: HELLO if prompt == "good" else busy(prompt)), max_calls=2)
    caller.call("s", "good", Word)
    assert caller.call("s", "x", Word).reason == "capped"


def test_an_interrupt_ends_the_requests_of_every_worker(store):
    store.create()
    with Server(in_turn(llm.HANG)) as server:
        caller = caller_of(server.model(seconds=600), store)

        def work(number):
            while number == 2 and len(server.requests) < 2:
                time.sleep(0.01)
            if number == 2:
                raise KeyboardInterrupt
            return caller.call("s", "p", Word)

        with pytest.raises(KeyboardInterrupt):
            caller.map(work, range(50), 3)
    with open_sidecar(store) as sidecar:
        assert {call.outcome for call in sidecar.calls()} == {"cancelled"}
    assert caller.calls <= 3


def test_cancelling_ends_a_wait_for_a_retry():
    def script(prompt):
        threading.Timer(0.02, caller.cancel).start()
        raise CallError("busy", "retryable", retry_after=50)

    caller = caller_of(FakeModel(script), sleep=None)
    with pytest.raises(CancelledError):
        caller.call("s", "p", Word)
    assert caller.calls == 1


def test_the_schema_is_the_subset_that_every_provider_takes():
    class Note(BaseModel):
        kind: Literal["a", "b"]
        title: str = Field("", max_length=5)

    class Notes(BaseModel):
        notes: list[Note] = Field(min_length=1)

    fields = {"kind": {"type": "string", "enum": ["a", "b"]}, "title": {"type": "string"}}
    closed = {"type": "object", "additionalProperties": False}
    note = closed | {"properties": fields, "required": ["kind", "title"]}
    assert schema_of(Notes) == closed | {
        "properties": {"notes": {"type": "array", "items": note}},
        "required": ["notes"],
    }
