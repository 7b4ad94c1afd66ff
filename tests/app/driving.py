"""Using the app as a person does: press keys, wait until it has answered, and read the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from tesserae_tui.app.live import Launch
from tesserae_tui.app.shell import Tesserae

PATIENCE_SECONDS = 60


class Person:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def space(self):
        return self.app.workspace

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def log(self):
        return "\n".join("".join(text for text, _ in entry.line) for entry in self.space.log_pane.entries)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        self.burst(*text)
        await self.settle()

    def burst(self, *keys):
        """All at once, as a fast typist's keys arrive."""
        from textual.events import Key
        from textual.keys import _character_to_key

        for key in keys:
            self.app.post_message(Key(_character_to_key(key), key) if len(key) == 1 else Key(key, None))

    async def settle(self):
        """Until no worker has had anything to do for a few turns of every message queue."""
        quiet, deadline = 0, time.monotonic() + PATIENCE_SECONDS
        while quiet < 3:
            assert time.monotonic() < deadline, self.screen
            await self.pilot.pause(0.005)
            busy = any(not worker.is_finished for worker in self.app.workers)
            quiet = 0 if busy or self.app.message_queue_size else quiet + 1
            if busy:
                await asyncio.sleep(0.02)

    async def until(self, holds):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.05)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def choose(self, name):
        """Put the tree's cursor on the agent."""
        await self.press("1")
        self.burst("g", *"j" * ["org", *(agent.label for agent in self.space.org.agents)].index(name))
        await self.settle()


@asynccontextmanager
async def using(memory, size=(120, 36), theme=None, **launch):
    app = Tesserae(memory, Launch(**launch), theme)
    async with app.run_test(size=size) as pilot:
        person = Person(app, pilot)
        await person.until(lambda: not memory or app.workspace.live.state)
        await person.settle()
        yield person
