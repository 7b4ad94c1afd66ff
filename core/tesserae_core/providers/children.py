"""Running a model's command so that neither it nor anything it starts outlives the call."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from msgspec import Struct

from tesserae_core.providers import tuning
from tesserae_core.providers.llm import CallError, CancelledError


class Ended(Struct):
    status: int
    stdout: bytes
    stderr: bytes


def run(
    command: list[str], text: str, *, folder: Path, env: Mapping[str, str], seconds: float, stop: Event
) -> Ended:
    """Nameless files stand in for pipes: they never fill, and no grandchild can hold them against us."""
    name = Path(command[0]).name
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(text.encode(errors="replace"))
        given.seek(0)
        with process_group() as group:
            try:
                child = subprocess.Popen(
                    command, stdin=given, stdout=out, stderr=err, cwd=folder, env=env, process_group=group
                )
            except (OSError, ValueError) as error:
                raise CallError(f"`{name}` did not start: {error}", "fatal") from error
            deadline = time.monotonic() + seconds
            try:
                while True:
                    ended = child.poll() is not None
                    if max(os.fstat(file.fileno()).st_size for file in (out, err)) > tuning.REPLY_BYTES:
                        raise CallError(f"`{name}` printed more than {tuning.REPLY_BYTES // 2**20} MB.")
                    if ended:
                        break
                    if time.monotonic() > deadline:
                        raise CallError(f"`{name}` gave no answer in {seconds:g} s.")
                    if stop.wait(tuning.POLL_SECONDS):
                        raise CancelledError
            finally:
                child.kill()
                child.wait()
        out.seek(0)
        err.seek(0)
        return Ended(child.returncode, out.read(), err.read())


@contextmanager
def process_group() -> Iterator[int | None]:
    """A process group whose leader kills it when our end of a pipe closes, as it does if we are killed."""
    if os.name != "posix":
        yield None
        return
    guard = ["/bin/sh", "-c", "trap '' HUP INT TERM TTIN TTOU; read line; kill -s KILL 0"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
    ) as leader:
        try:
            yield leader.pid
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(leader.pid, signal.SIGKILL)
