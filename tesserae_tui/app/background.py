"""Short reads off the event loop. Heavy work is a child process instead: see `tasks`."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from textual.message import Message
from textual.widget import Widget

from tesserae_core.errors import TesseraeError

T = TypeVar("T")


class Failed(Message):
    """Something went wrong in the background. The app says so, and goes on."""

    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.text = explain(error)


def explain(error: Exception) -> str:
    if isinstance(error, TesseraeError):
        return str(error)
    return f"Unexpected {type(error).__name__}: {error}. This is a bug in Tesserae; please report it."


def start_worker(owner: Widget, name: str, work: Callable[[], Any]) -> None:
    """It replaces the owner's worker of that name, and its failure does not close the app."""
    owner.run_worker(work, group=name, exclusive=True, exit_on_error=False)


class Lane:
    """One thread. A newer request of the same name replaces one that has not been answered."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._thread = ThreadPoolExecutor(1)

    async def call(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def run(
        self,
        name: str,
        work: Callable[[], T],
        then: Callable[[T], object],
        *,
        otherwise: Callable[[str], object] | None = None,
        delay: float = 0,
    ) -> None:
        """`delay` lets a held key pass many rows without loading each."""

        async def answer() -> None:
            await asyncio.sleep(delay)
            then(await self.call(work))

        self._start(name, answer, otherwise)

    def on_loop(self, name: str, work: Callable[[], object], *, delay: float = 0) -> None:
        """For work that never blocks, but must not close the app if it fails."""

        async def answer() -> None:
            await asyncio.sleep(delay)
            work()

        self._start(name, answer, None)

    def finish(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _start(
        self, name: str, answer: Callable[[], Awaitable[None]], otherwise: Callable[[str], object] | None
    ) -> None:
        async def guarded() -> None:
            try:
                await answer()
            except Exception as error:
                if otherwise:
                    otherwise(explain(error))
                else:
                    self._owner.post_message(Failed(error))

        start_worker(self._owner, name, guarded)
