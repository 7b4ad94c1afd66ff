"""Running as a harness's hook, which must never block or fail the session."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

_DEADLINE_SECONDS = 3.0


class HookInput(Struct):
    hook_event_name: str | None = None
    agent_type: str | None = None


@contextmanager
def harmless() -> Iterator[None]:
    """End with status 0 whatever happens, and soon. A failure is told on stderr, which harnesses only log."""
    deadline = threading.Timer(_DEADLINE_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    try:
        yield
    except Exception as error:
        sys.stderr.write(f"tesserae: {error}\n")
    finally:
        deadline.cancel()


def read_input() -> HookInput:
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    return msgspec.json.decode(data.strip() or b"{}", type=HookInput)


def refresh_in_background(root: Path) -> None:
    import subprocess

    command = [sys.executable, "-P", "-m", "tesserae_tui", "refresh", "--project", str(root)]
    nowhere = subprocess.DEVNULL
    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
