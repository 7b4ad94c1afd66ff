"""Timing whole commands, as a user meets them."""

import asyncio
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

QUESTIONS = (
    "shadow branch",
    "why does the pre-push hook fail",
    "how do I run the tests",
    "checkpoint metadata",
    "error handling in the session state file",
    "review comments on the pull request",
    "git",
)

# A child's peak memory starts at its parent's, so a small process starts the command and reports on it.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - started, usage.ru_maxrss * (sys.platform == "darwin" or 1024), file=file)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0.0
    """The peak resident size of its largest process."""


class Program(NamedTuple):
    command: Sequence[str]
    env: Mapping[str, str]
    cwd: Path

    def run(self, *arguments: str) -> Cost:

        with tempfile.NamedTemporaryFile("r") as figures:
            launch = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *self.command, *arguments]
            done = subprocess.run(launch, env=self.env, cwd=self.cwd, capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(f"{' '.join([*self.command, *arguments])} failed:\n{done.stderr}")
            seconds, size = map(float, figures.read().split())
        return Cost(seconds, size / 1e6)

    def serve(self, calls: Sequence[tuple[str, dict]]) -> tuple[float, list[float]]:
        """As an MCP server with a real client: the seconds to its first answer, and for each call."""
        return asyncio.run(self._serve(calls))

    async def _serve(self, calls: Sequence[tuple[str, dict]]) -> tuple[float, list[float]]:
        from mcp import ClientSession, StdioServerParameters
        from mcp.client.stdio import stdio_client

        server = StdioServerParameters(
            command=self.command[0], args=[*self.command[1:]], env={**self.env}, cwd=self.cwd
        )
        marks = [time.perf_counter()]
        with open(os.devnull, "w") as log:
            async with stdio_client(server, log) as streams, ClientSession(*streams) as client:
                await client.initialize()
                for tool, arguments in (calls[0], *calls):
                    result = await client.call_tool(tool, arguments)
                    assert not result.is_error, result.content
                    marks.append(time.perf_counter())
        first, *rest = (after - before for before, after in itertools.pairwise(marks))
        return first, rest


def typical(measure: Callable[[int], Cost], runs: int) -> Cost:
    costs = [measure(run) for run in range(runs)]
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def megabytes_in(*folders: Path) -> float:
    return (
        sum(path.stat().st_size for folder in folders for path in folder.rglob("*") if path.is_file()) / 1e6
    )
