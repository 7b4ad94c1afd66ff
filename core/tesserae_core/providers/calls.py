"""One run's calls to a model: capped, retried, redacted, validated, counted and cancellable."""

import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from msgspec import Struct

from tesserae_core import instants
from tesserae_core.providers import tuning
from tesserae_core.providers.llm import CallError, CancelledError, Model, Reply
from tesserae_core.providers.shapes import parse, schema_of
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import Call, open_sidecar

if TYPE_CHECKING:
    from pydantic import BaseModel

Shape = TypeVar("Shape", bound="BaseModel")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Unanswered(Struct):
    """`failed`: this request had its chance. `capped` and `breaker`: it did not, so it is still to do."""

    reason: Literal["capped", "breaker", "failed"]
    detail: str


class Caller:
    """Safe to share between threads. `store` is where attempts are recorded, under `purpose`."""

    def __init__(
        self,
        model: Model,
        store: Store | None,
        purpose: str,
        *,
        redact: Callable[[str], str],
        max_calls: int | None = None,
        sleep: Callable[[float], object] | None = None,
    ) -> None:
        self.model = model
        self.max_calls = max_calls
        self.calls = 0
        """Attempts so far, retries included."""
        self.input_tokens = 0
        self.output_tokens = 0
        self.broken: str | None = None
        """Why the circuit breaker opened, once it has."""
        self._store = store
        self._purpose = purpose
        self._redact = redact
        self._stop = threading.Event()
        self._sleep = sleep or self._stop.wait
        self._state = threading.Condition()
        self._reserved = 0
        self._failures = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()

    def cancel(self) -> None:
        """From any thread: every request in flight, and every later one, raises `CancelledError`."""
        self._stop.set()

    def call(self, system: str, prompt: str, shape: type[Shape]) -> Shape | Unanswered:
        """The model's reply as a valid `shape`, or why there is none."""
        system, prompt = self._redact(system), self._redact(prompt)
        granted = left = self._reserve()
        outcome = Unanswered("capped", f"The cap of {self.max_calls} calls is reached.")
        try:
            for attempt in range(granted):
                if not self._begin():
                    break
                left -= 1
                try:
                    return self._attempt(system, prompt, shape)
                except CallError as error:
                    failure = Unanswered("failed", self._redact(str(error)))
                    wait = error.retry_after
                    wait = tuning.BACKOFF_SECONDS * 2**attempt if wait is None else wait
                    if error.kind == "fatal" or wait > tuning.LONGEST_WAIT_SECONDS:
                        self.broken = self.broken or failure.detail
                        break
                    self._count_failure(failure.detail)
                    # A request that had the whole cap would get no further in the next run.
                    if error.kind == "failed" or attempt + 1 in (tuning.ATTEMPTS, self.max_calls):
                        return failure
                    if left and not self.broken:
                        self._sleep(wait)
        finally:
            with self._state:
                self._reserved -= left
                self._state.notify_all()
        return Unanswered("breaker", self.broken) if self.broken else outcome

    def map(self, work: Callable[[Item], Result], items: Iterable[Item], jobs: int = 1) -> list[Result]:
        """Do `work`, which makes calls, on `jobs` threads. Any exception, Ctrl-C too, ends them all."""
        if jobs <= 1:
            return [work(item) for item in items]
        from concurrent.futures import ThreadPoolExecutor, as_completed

        pool = ThreadPoolExecutor(jobs)
        try:
            futures = [pool.submit(work, item) for item in items]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        except BaseException:
            self.cancel()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def _reserve(self) -> int:
        """Set a request's retries aside before it starts, so that parallel ones cannot starve each other."""
        with self._state:
            while True:
                if self._stop.is_set():
                    raise CancelledError
                free = tuning.ATTEMPTS
                if self.max_calls is not None:
                    free = max(0, min(free, self.max_calls - self.calls - self._reserved))
                if free == tuning.ATTEMPTS or not self._reserved:
                    self._reserved += free
                    return free
                self._state.wait(tuning.POLL_SECONDS)

    def _begin(self) -> bool:
        with self._state:
            if self._stop.is_set():
                raise CancelledError
            if self.broken:
                return False
            self._reserved -= 1
            self.calls += 1
            return True

    def _attempt(self, system: str, prompt: str, shape: type[Shape]) -> Shape:
        reply, outcome = Reply(""), "cancelled"
        try:
            reply = self.model.complete(system, prompt, schema_of(shape), self._stop)
            answer = parse(reply.text, shape)
        except CallError as error:
            reply, outcome = error.spent or reply, "failed"
            raise
        else:
            outcome, self._failures = "ok", 0
            return answer
        finally:
            self._record(outcome, reply)

    def _count_failure(self, detail: str) -> None:
        with self._state:
            self._failures += 1
            if self._failures >= tuning.BREAKER_FAILURES and not self.broken:
                self.broken = f"{self._failures} requests failed in a row. The last: {detail}"

    def _record(self, outcome: str, reply: Reply) -> None:
        tokens = reply.input_tokens, reply.output_tokens
        call = Call(instants.now(), self._purpose, self.model.provider, self.model.name, outcome, *tokens)
        with self._state:
            self.input_tokens += reply.input_tokens
            self.output_tokens += reply.output_tokens
            if self._store and not self._store.foreign:
                with open_sidecar(self._store, write=True) as sidecar:
                    sidecar.append_call(call)
