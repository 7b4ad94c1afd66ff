"""The application: themes, the choice of project, and a safe way out of any failure."""

import os
import signal
import sys
from asyncio import get_running_loop
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App
from textual.binding import BindingType
from textual.events import Key

from tesserae_core.api.memory import Memory, find_projects
from tesserae_core.api.settings import Settings
from tesserae_core.errors import InputError, TesseraeError
from tesserae_core.words import count
from tesserae_tui.app import figures, tuning
from tesserae_tui.app.background import Lane, explain
from tesserae_tui.app.controls import Controls
from tesserae_tui.app.dialogs.picker import Choice, Picker
from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import flat
from tesserae_tui.app.live import Launch
from tesserae_tui.app.themes import DARK, LIGHT, THEMES
from tesserae_tui.plain import plain

_NO_PROJECTS = "No transcripts were found. Work with a coding agent in a project first, or try: tesserae demo"


class Tesserae(App[None]):
    TITLE = "tesserae"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [bind("ctrl+c", "interrupt", "quit")]

    def __init__(self, memory: Memory | None, launch: Launch = Launch(), theme: str | None = None) -> None:  # noqa: B008
        """With no memory, it starts by asking which project."""
        super().__init__()
        self.launch = launch
        self.workspace = Controls(memory, launch) if memory else None
        self.animation_level = "none"
        for one in THEMES.values():
            self.register_theme(one)
        self.theme = theme if theme in THEMES else DARK.name

    async def on_mount(self) -> None:
        if not self.is_headless and sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                get_running_loop().add_signal_handler(number, self._signalled)
            self.set_interval(tuning.TICK_SECONDS, lambda: None if os.isatty(1) else self._signalled())
        if self.workspace:
            await self.push_screen(self.workspace)
        else:
            await self.action_pick_project()

    def on_key(self, event: Key) -> None:
        if not self.screen_stack:  # typed just before `q`, and still on its way when the screens closed
            event.prevent_default()

    async def run_action(self, *args: Any, **options: Any) -> bool:
        """A key that fails is explained like a worker that fails, and the app goes on."""
        try:
            return await super().run_action(*args, **options)
        except Exception as error:
            if not self.workspace:
                raise
            self.workspace.complain(explain(error))
            return True

    def action_interrupt(self) -> None:
        self.exit(return_code=130)

    def _signalled(self) -> None:
        """Or the terminal has gone. Textual waits for ever on a write that fails, so none may."""
        if self.return_code is None:
            if not os.isatty(1):
                nowhere = os.open(os.devnull, os.O_WRONLY)
                os.dup2(nowhere, 1)
                os.dup2(nowhere, 2)
            signal.alarm(tuning.LAST_SECONDS)
            self.action_interrupt()

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name
        Lane(self.screen).run("theme", partial(Settings().set_theme, self.theme), str)

    async def action_pick_project(self) -> None:
        await self.push_screen(Picker("Open a project", _projects, "open", _NO_PROJECTS), self._open)

    async def _open(self, root: Path | None) -> None:
        if root is None:
            if not self.workspace:
                self.exit()
            return
        try:
            memory = _memory_at(root)
        except TesseraeError as error:
            self.notify(flat(str(error)), severity="error", timeout=10, markup=False)
            self.call_later(self.action_pick_project)
            return
        if not self.workspace or memory.root != self.workspace.memory.root:
            self.call_later(self._enter, memory)

    async def _enter(self, memory: Memory) -> None:
        """`--also-cwd` named folders of the first project, and must not carry their sessions into another."""
        show = self.switch_screen if self.workspace else self.push_screen
        self.workspace = Controls(
            memory, self.launch._replace(also_cwd=()) if self.workspace else self.launch
        )
        await show(self.workspace)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which may hold transcript text."""
        import traceback

        self.panic(
            Text(plain(f"{traceback.format_exc()}\nThis is a bug in Tesserae. Your memory is intact."))
        )


def _projects() -> list[Choice[Path]]:
    choices = []
    for one in sorted(find_projects(), key=lambda one: not one.exists):
        last = figures.day(one.last_activity) if one.exists else "gone"
        choices.append(
            Choice(one.root, one.root.name, f"{one.root}  {count(one.sessions, 'session')}  {last:>6}")
        )
    return choices


def _memory_at(root: Path) -> Memory:
    if not root.is_dir():
        raise InputError(
            f"{root} is no longer there. If it moved, run in its new place: tesserae --also-cwd {root}"
        )
    return Memory(root)
