"""Driving an engine by hand, and an embedder that needs no model."""

import subprocess
import sys
import time
import zlib
from contextlib import contextmanager

import numpy as np

from tesserae_core.events import Notice
from tesserae_core.providers.embeddings import normalised


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


class Driver:
    """An engine whose clock moves only when told to."""

    def __init__(self, memory, options):
        self.now, self.events = 1000.0, []
        self.runner = memory.engine.start(options, clock=lambda: self.now)

    @property
    def state(self):
        self.events += self.runner.tick()
        return self.runner.state()

    @property
    def log(self):
        return [event.message for event in self.events if isinstance(event, Notice)]

    def until(self, condition):
        return until(lambda: condition(state := self.state) and state)

    def after(self, seconds=0):
        """The state once the jobs that fall due by then have ended."""
        self.now += seconds
        return self.until(lambda state: state.step is None)


@contextmanager
def headless(*arguments, log):
    with log.open("w") as file:
        command = [sys.executable, "-P", "-m", "tesserae_tui", "engine", *map(str, arguments)]
        process = subprocess.Popen(command, stderr=file)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Words:
    """Texts are as close as the words that they share."""

    name = "words"

    def __init__(self):
        self.texts = []

    def embed(self, texts):
        self.texts += texts
        rows = np.zeros((len(texts), 512), np.float32)
        for row, text in zip(rows, texts, strict=True):
            row[[zlib.crc32(word.encode()) % 512 for word in text.lower().split()]] = 1
        return normalised(rows)
