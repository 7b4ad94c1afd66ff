"""The real program on a pseudo-terminal: how it starts, and that it always hands the terminal back."""

import signal
import sys

import pytest

from tests.app.terminal import Terminal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

LEAVES_THE_SCREEN = b"\x1b[?1049l"


@pytest.mark.parametrize("command", [[], ["demo"]])
def test_without_a_terminal_it_points_to_the_commands(command, cli, recorded, project):
    result = cli(*command)
    assert result.code == 1
    assert "needs a terminal" in result.err
    assert "tesserae --help" in result.err
    assert not (project / ".tesserae").exists()


def test_the_apps_options_are_not_silently_dropped_before_a_command(cli, project):
    assert cli("--also-cwd", "/elsewhere", "refresh").code == 2


@pytest.mark.parametrize(("ending", "status"), [(b"q", 0), (b"\x03", 130), (signal.SIGTERM, 130)])
def test_the_terminal_is_restored(ending, status, compiled):
    with Terminal("--consolidate-idle", "5400") as terminal:
        terminal.wait_for(b"1:30:00", b"1:29:")
        terminal.send(ending) if isinstance(ending, bytes) else terminal.process.send_signal(ending)
        assert terminal.finish() == status
        assert LEAVES_THE_SCREEN in terminal.output
        assert terminal.is_cooked()
    assert compiled.engine.status().mode == "stopped"


def test_a_crash_restores_the_terminal_and_prints_no_transcript_text(compiled):
    sabotage = "from tesserae_tui.app.pages.memory import MemoryPage as P; P.draw = lambda s, row, w: 1 / 0"
    with Terminal(before=sabotage) as terminal:
        assert terminal.finish() == 1
        report = terminal.output.rpartition(LEAVES_THE_SCREEN)[2]
        assert b"ZeroDivisionError" in report
        assert b"advisory" not in report
        assert terminal.is_cooked()


def test_the_app_ends_when_its_terminal_is_closed(compiled):
    with Terminal() as terminal:
        terminal.wait_for(b"reviewer")
        terminal.hang_up()
        assert terminal.process.wait(30) != 0
    assert compiled.engine.status().mode == "stopped"
