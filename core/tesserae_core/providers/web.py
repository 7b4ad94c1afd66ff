"""One JSON request, with a deadline for the whole of it and a bound on the answer."""

import json
import threading
import time
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import msgspec

from tesserae_core.providers import tuning
from tesserae_core.providers.llm import CallError, CancelledError

if TYPE_CHECKING:
    import ssl

T = TypeVar("T")


class Answer(msgspec.Struct):
    url: str
    status: int
    body: bytes
    retry_after: float | None

    def read(self, shape: type[T], key: str | None) -> T:
        """The body of a success. Anything else raises the `CallError` that the status calls for."""
        if self.status != 200:
            raise self._refusal(key)
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise CallError(f"{self.url} answered in an unknown form ({error}).") from error

    def _refusal(self, key: str | None) -> CallError:
        said = self.body.decode(errors="replace")
        message = f"{self.url} answered {self.status}: {one_line(said.replace(key, '…') if key else said)}"
        out_of_money = any(sign in said for sign in ("insufficient_quota", "credit balance", "usage limits"))
        if out_of_money or self.status in (401, 402, 403, 404, 405) or self.status < 400:
            return CallError(f"{message} Check the key, model and base URL: tesserae config", "fatal")
        if self.status in (408, 409, 429) or self.status >= 500:
            asked = f" It asks for a wait of {self.retry_after:.0f} s." if self.retry_after else ""
            return CallError(message + asked, "retryable", retry_after=self.retry_after)
        return CallError(message)


def one_line(text: str) -> str:
    """What another program said, made fit for a message."""
    short = " ".join(text[: 4 * tuning.ERROR_CHARS].split())[: tuning.ERROR_CHARS]
    return "".join(filter(str.isprintable, short))


def post(
    url: str, headers: Mapping[str, str], body: object, *, seconds: float, limit: int, stop: threading.Event
) -> Answer:
    """A blocking read cannot be interrupted and times each byte alone, so a task on its own thread reads."""
    import asyncio
    from concurrent.futures import Future, wait

    result: Future[Answer] = Future()
    abandoned = threading.Event()

    async def supervise() -> None:
        task = asyncio.create_task(_exchange(url, headers, json.dumps(body).encode(), limit))
        while not (task.done() or abandoned.is_set()):
            await asyncio.wait([task], timeout=tuning.POLL_SECONDS)
        if task.done():
            error = task.exception()
            result.set_exception(error) if error else result.set_result(task.result())

    _certificates()  # loads httpx here, so that the deadline times the server alone
    threading.Thread(target=lambda: asyncio.run(supervise()), daemon=True).start()
    deadline = time.monotonic() + seconds
    try:
        while not wait([result], tuning.POLL_SECONDS).done:
            if stop.is_set():
                raise CancelledError
            if time.monotonic() > deadline:
                raise CallError(f"{url} gave no whole answer in {seconds:g} s.")
        return result.result()
    finally:
        abandoned.set()


async def _exchange(url: str, headers: Mapping[str, str], content: bytes, limit: int) -> Answer:
    import httpx

    sent = {**headers, "content-type": "application/json", "accept-encoding": "identity"}
    body = bytearray()
    try:
        local = httpx.URL(url).host in ("localhost", "127.0.0.1", "::1")  # never by way of a proxy
        async with (
            httpx.AsyncClient(verify=_certificates(), timeout=None, trust_env=not local) as client,
            client.stream("POST", url, headers=sent, content=content) as response,
        ):
            async for piece in response.aiter_raw():
                body += piece
                if len(body) > limit:
                    raise CallError(f"{url} answered with more than {limit // 2**20} MB.")
    except httpx.HTTPError as error:
        cause = one_line(str(error)) or type(error).__name__
        raise CallError(f"No answer from {url} ({cause}). Is the server running?", "retryable") from error
    except (httpx.InvalidURL, ValueError, ImportError) as error:
        raise CallError(f"Cannot call {url}. Check it and the proxy variables.", "fatal") from error
    return Answer(url, response.status_code, bytes(body), _seconds(response.headers.get("retry-after", "")))


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    from email.utils import mktime_tz, parsedate_tz

    try:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(retry_after))
    except (ValueError, OverflowError):
        return None


@cache
def _certificates() -> "ssl.SSLContext":
    import httpx

    return httpx.create_ssl_context()
