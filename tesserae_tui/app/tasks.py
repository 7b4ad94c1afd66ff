"""The user's commands, one at a time, each in a child process so that the screen never waits for it."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from textual.widget import Widget

from tesserae_core.errors import TesseraeError
from tesserae_core.events import Event, Report
from tesserae_tui.app import tuning
from tesserae_tui.app.background import Failed, start_worker

_events = msgspec.json.Decoder[Event](Event)


class Task(NamedTuple):
    title: str
    command: Sequence[str]
    """What follows `tesserae`."""
    then: Callable[[Any], object]
    result: Any = object
    """The type of what the command prints."""


class Tasks:
    def __init__(self, owner: Widget, root: Path, report: Report, turned: Callable[[], object]) -> None:
        """`turned` is called whenever another task, or none, is in hand."""
        self.current: Task | None = None
        self._owner, self._root, self._report, self._turned = owner, root, report, turned
        self._waiting: deque[Callable[[], Task | None]] = deque()
        self._running: asyncio.Task[bytes] | None = None
        self._draining = False

    def start(self, task: Task) -> None:
        """A key pressed again while its task runs adds nothing."""
        if not self.current or self.current.command != task.command:
            self.start_next(lambda: task)

    def start_next(self, choose: Callable[[], Task | None]) -> None:
        """`choose` is asked only when all before it have ended, so that an undo finds the latest change."""
        self._waiting.append(choose)
        if not self._draining:
            self._draining = True
            start_worker(self._owner, "tasks", self._drain)

    async def cancel(self) -> None:
        """Ends the task in hand and those that wait. Returns once its child is gone."""
        self._waiting.clear()
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _drain(self) -> None:
        while self._waiting:
            try:
                if task := self._waiting.popleft()():
                    await self._run(task)
            except Exception as error:
                self._owner.post_message(Failed(error))
        self._draining, self.current = False, None
        self._turned()

    async def _run(self, task: Task) -> None:
        self.current = task
        self._turned()
        self._running = asyncio.create_task(run_command(self._root, task.command, self._report))
        await asyncio.wait([self._running])
        if not self._running.cancelled():
            task.then(msgspec.json.decode(self._running.result(), type=task.result))


async def run_command(root: Path, command: Sequence[str], report: Report) -> bytes:
    """Its JSON result. The child and all that it starts end with this call, or with this process."""
    from tesserae_core.providers.children import process_group

    words = list(command)
    place = words.index("--") if "--" in words else len(words)
    words[place:place] = ["--json", f"--project={root}"]
    pipe = asyncio.subprocess.PIPE
    with process_group() as group:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "tesserae_tui", *words),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=pipe,
            stderr=pipe,
            limit=tuning.EVENT_BYTES,
            process_group=group,
        )
        assert child.stdout and child.stderr
        try:
            result, remarks = await asyncio.gather(child.stdout.read(), _listen(child.stderr, report))
            await child.wait()
        finally:
            await _end(child)
    if not result.strip():  # a result with a failure in it still says what was done
        raise TesseraeError(remarks or f"`tesserae {command[0]}` ended with status {child.returncode}.")
    return result


async def _listen(stream: asyncio.StreamReader, report: Report) -> str:
    """Reports the events, and returns the error: from `Error:` on, or else the last line."""
    remarks: deque[str] = deque(maxlen=20)
    async for line in stream:
        try:
            report(_events.decode(line))
        except msgspec.DecodeError:
            remarks.append(line.decode(errors="replace"))
    _, stated, error = "".join(["\n", *remarks]).partition("\nError: ")
    return (error if stated else remarks[-1] if remarks else "").strip()


async def _end(child: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        if child.returncode is None:
            child.terminate()
            with suppress(TimeoutError):
                await asyncio.wait_for(child.communicate(), tuning.GRACE_SECONDS)
        if child.returncode is None:
            child.kill()
    await child.wait()
