"""Pure work spread over the machine's cores, where that is safe and worth the start-up."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 4
_LOTS = 32
_MOST_IN_A_LOT = 16
"""Items go out in lots, since handing one over costs as much as a small one's work."""


def spread(work: Callable[[T], R], items: Sequence[T], *, worthwhile: bool) -> Iterator[R]:
    """Like `map`, with a bounded number of results waiting. `work` must pickle and write nothing.

    Workers are forked, since spawning would run a caller's script again; a process with other
    threads cannot fork safely, and does the work itself.
    """
    import threading

    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(items))
    if not worthwhile or workers < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from map(work, items)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_follow_parent)
    waiting: deque[Future[list[R]]] = deque()
    size = min(_MOST_IN_A_LOT, len(items) // _LOTS + 1)
    try:
        for start in range(0, len(items), size):
            waiting.append(pool.submit(_lot, work, items[start : start + size]))
            if len(waiting) > 3 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _lot(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return [work(item) for item in items]


def _follow_parent() -> None:
    """A worker shares the gate's lock, so it must not outlive a parent that was killed."""
    import signal
    import threading
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
