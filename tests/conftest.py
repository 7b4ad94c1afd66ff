import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

pytest_plugins = ["tests.support.cli"]

CLEARED = ("CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_", "XDG_", "TESSERAE_", "ANTHROPIC_", "OPENAI_", "GIT_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home folder, and no setting or key from the machine that runs the tests."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.startswith(CLEARED) or name.endswith("_API_KEY") or name in ("NO_COLOR", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, which is also the working directory."""
    folder = tmp_path / "shop"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder.resolve()


@pytest.fixture
def store(project):
    from tesserae_core.store.paths import Store

    return Store(project)
