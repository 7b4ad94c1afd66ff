"""Quick commands stay quick only while they load nothing heavy."""

import subprocess
import sys

import pytest

from tesserae_core import Memory
from tests.support.claude import Transcript

HEAVY = {
    "filelock",
    "httpx",
    "mcp",
    "networkx",
    "numpy",
    "onnxruntime",
    "pydantic",
    "rich",
    "textual",
    "watchfiles",
}


@pytest.mark.parametrize(
    "command", ["--help", "refresh", "agents tree", "query lint", "context lint", "brief"]
)
def test_a_quick_command_loads_nothing_heavy(home, project, command):
    Transcript(home, project).user("Always run `make lint` before you commit.")
    Memory().refresh()
    Memory().notes.distill()
    line = [sys.executable, "-X", "importtime", "-m", "tesserae_tui", *command.split()]
    log = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = {row.rpartition("|")[2].strip().partition(".")[0] for row in log.splitlines()}
    assert "click" in loaded and not loaded & HEAVY
