import os
import signal
import subprocess
import sys
import time
from threading import Event

import pytest

from tesserae_core.providers.commands import ClaudeCommand, CodexCommand
from tesserae_core.providers.configured import configured_model
from tesserae_core.providers.llm import CallError
from tesserae_core.store import user
from tests.support.llm import StandIn

both = pytest.mark.parametrize("name", ["claude", "codex"])


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    return lambda *given, **options: StandIn(tmp_path / "bin", *given, **options).choose(monkeypatch)


def complete(model=None):
    return (model or configured_model()).complete("Be brief.", "Say $(hello)", {"type": "object"}, Event())


def until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@both
def test_it_runs_without_tools_or_keys_in_an_empty_folder(stand_in, monkeypatch, name):
    for variable in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY"):
        monkeypatch.setenv(variable, "billed")
    command = stand_in(name, {"word": "hello"}, mode="litter")
    reply = complete()
    assert (reply.text, reply.output_tokens) == ('{"word": "hello"}', 5)
    (call,) = command.calls
    assert call["prompt"] == "Be brief.\n\nSay $(hello)" and "billed" not in call["env"].values()
    assert os.path.samefile(call["cwd"], user.cache_folder() / "llm") and not os.listdir(call["cwd"])
    safe = {
        "claude": {"--tools", "--safe-mode", "--strict-mcp-config"},
        "codex": {"--ephemeral", "read-only"},
    }
    assert safe[name] <= set(call["argv"])
    assert until(lambda: not command.survivors())


@both
@pytest.mark.parametrize(
    ("said", "mode", "kind"),
    [
        ("API Error: rate limit reached", "error", "retryable"),
        ("Not logged in", "error", "fatal"),
        ("error: unknown option '--safe-mode'", "raw", "fatal"),
        ("Something else", "raw", "failed"),
    ],
)
def test_a_printed_failure_is_never_a_reply(stand_in, name, said, mode, kind):
    stand_in(name, said, mode=mode)
    with pytest.raises(CallError, match=said) as raised:
        complete()
    assert raised.value.kind == kind


def test_a_missing_command_is_fatal(stand_in):
    stand_in("claude")
    with pytest.raises(CallError, match="not on the PATH") as raised:
        complete(CodexCommand(None, 5))
    assert raised.value.kind == "fatal"


def test_endless_output_is_cut_off(stand_in):
    command = stand_in("claude", script="while True: print('x' * 9999)")
    with pytest.raises(CallError, match="more than 4 MB"):
        complete()
    assert not command.survivors()


def test_a_hang_ends_at_the_deadline_with_no_process_left(stand_in):
    command = stand_in("claude", mode="hang")
    with pytest.raises(CallError, match="no answer in"):
        complete(ClaudeCommand(None, 0.5))
    assert until(lambda: not command.survivors())


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_ours(stand_in, project, sent):
    command = stand_in("codex", mode="hang")
    with subprocess.Popen(
        [sys.executable, "-m", "tesserae_tui", "config", "test"],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as ours:
        started = until(lambda: len(command.survivors()) == 2)
        ours.send_signal(sent)
    assert started and ours.returncode == (-sent if sent == signal.SIGKILL else 130)
    assert until(lambda: not command.survivors())
