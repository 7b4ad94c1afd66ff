"""The real transcripts that lie beside the checkout. Tests that need them skip where they are absent."""

import shutil
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"

RECORDED_IN = {
    "entire-cli": "/Users/dev/work/cli",
    "git-sync": "/Users/dev/work/git-sync",
    "claude-code-log": "/Users/dev/workspace/claude-code-log",
    "claude-code-viewer": "/path/to/Demo",
    "session-bridge": "/Users/dev/dev/ai/entire/session-bridge",
    "irrlicht": "/Users/dev/projects/irrlicht",
    "lantern": "/home/dev/work",
}

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared data beside the checkout")


def install(corpus, home):
    """Copy a corpus into a scratch home, and return the folder to pass as `also_cwd`."""
    shutil.copytree(SHARED / "transcripts" / corpus, home, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in [home, *(path for path in home.rglob("*") if path.is_dir())]:
        folder.chmod(0o700)
    return RECORDED_IN[corpus]
