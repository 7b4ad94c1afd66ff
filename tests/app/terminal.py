"""The real program on a pseudo-terminal, for the tests and the benchmark."""

import os
import select
import subprocess
import sys
import time


class Terminal:
    def __init__(self, *arguments, size=(120, 36), before=""):
        """`before` is Python to run first in the program's process."""
        import termios

        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, size[::-1])
        self.output = b""
        self.started = time.perf_counter()
        program = f"{before}\nfrom tesserae_tui.cli import main\nmain()"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", program, *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        os.write(self.master, keys)

    def read(self, seconds):
        """What has been drawn, waiting this long for the first of it."""
        drawn = os.read(self.master, 2**20) if select.select([self.master], [], [], seconds)[0] else b""
        self.output += drawn
        return drawn

    def wait_for(self, *texts, seconds=60):
        """Until any of them is drawn. Only what is drawn from now on counts."""
        self.output, deadline = b"", time.monotonic() + seconds
        while not any(text in self.output for text in texts):
            assert time.monotonic() < deadline and self.process.poll() is None, self.output[-3000:]
            self.read(0.1)

    def finish(self, seconds=60):
        deadline = time.monotonic() + seconds
        while self.read(0.05) or self.process.poll() is None:
            assert time.monotonic() < deadline, self.output[-3000:]
        while self.read(0):
            pass
        return self.process.returncode

    def is_cooked(self):
        import termios

        wanted = termios.ECHO | termios.ICANON
        return termios.tcgetattr(self.slave)[3] & wanted == wanted
