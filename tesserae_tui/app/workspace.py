"""One project's screen. The panes announce, and this coordinates."""

from collections.abc import Callable
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from tesserae_core.api.memory import Memory
from tesserae_core.events import Notice
from tesserae_tui.app.background import Failed, Lane
from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.keys import key_bar
from tesserae_tui.app.layout import Grid
from tesserae_tui.app.lines import Line, flat, hint, joined
from tesserae_tui.app.live import Launch, Live
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages.memory import MemoryPage
from tesserae_tui.app.pages.page import Page
from tesserae_tui.app.panes.agents import AgentsPane
from tesserae_tui.app.panes.connections import ConnectionsPane
from tesserae_tui.app.panes.explorer import ExplorerPane
from tesserae_tui.app.panes.log import LogPane
from tesserae_tui.app.status import status_bar
from tesserae_tui.app.tasks import Task, Tasks
from tesserae_tui.app.widgets.banner import Banner
from tesserae_tui.app.widgets.pane import Pane

T = TypeVar("T")


class Workspace(Screen[None]):
    BLANK = True
    AUTO_FOCUS = "AgentsPane Rows"
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)
    """The two panes concerned redraw themselves, so the whole screen need not."""

    def __init__(self, memory: Memory, launch: Launch) -> None:
        super().__init__()
        self.memory = memory
        self.org = Org()
        self.lane = Lane(self)
        self.agents, self.explorer = AgentsPane(), ExplorerPane(memory)
        self.log_pane, self.connections = LogPane(launch.now), ConnectionsPane(read_only=memory.read_only)
        self.grid = Grid(self.agents, self.explorer, self.log_pane, self.connections)
        self.live = Live(self, launch)
        self.tasks = Tasks(self, memory.root, self.log_pane.hear, self.live.show_work)
        self.undos: list[Task] = []
        self.came_from: Pane[Any] | None = None
        self._status, self._keys = Banner(self._draw_status, id="status"), Banner(self._draw_keys, id="keys")

    def compose(self) -> ComposeResult:
        yield from (self._status, *self.grid.rows, self._keys)

    def on_mount(self) -> None:
        self.grid.arrange(self.app.size.width)
        self.call_after_refresh(self.live.start)

    async def on_unmount(self) -> None:
        await self.tasks.cancel()
        self.live.stop()

    def on_resize(self) -> None:
        self.grid.arrange(self.size.width)

    def on_descendant_focus(self) -> None:
        self._activate(next((one for one in self.grid.panes if one.has_focus_within), self.grid.active))

    def on_pane_changed(self) -> None:
        self._keys.redraw()

    def on_agents_pane_selected(self) -> None:
        self.live.select()

    def on_failed(self, event: Failed) -> None:
        self.complain(event.text)

    async def ask(self, dialog: Dialog[T], then: Callable[[T], object] = str) -> None:
        def answered(answer: T | None) -> None:
            if answer is not None:
                then(answer)

        await self.app.push_screen(dialog, answered)

    def toast(self, text: str) -> None:
        self.app.clear_notifications()
        self.notify(flat(text), markup=False)

    def say(self, text: str) -> None:
        self.log_pane.write([(text, "")])
        self.toast(text)

    def complain(self, text: str) -> None:
        """The toast goes; the log keeps it."""
        self.log_pane.hear(Notice(text, "error"))
        self.app.clear_notifications()
        self.notify(flat(text)[:400], severity="error", timeout=10, markup=False)

    def changed(self, text: str, undo: Task | None = None, follow: str | None = None) -> None:
        self.undos += [undo] if undo else []
        self.say(text + " z undoes it." * bool(undo))
        self.live.reload(follow=follow, edited=True)

    def redraw_bars(self) -> None:
        self._status.redraw()
        self._keys.redraw()

    def home(self) -> MemoryPage:
        """The tree's cursor may have moved since the explorer last heard of it."""
        self.explorer.select(self.org, self.agents.agent.key)
        return self.explorer.home

    def visit(self, page: Page[Any]) -> None:
        """Show a page, from which Esc returns to the pane in use."""
        came_from = self.came_from if self.grid.active is self.explorer else self.grid.active
        self.go_to(self.explorer)
        self.came_from = came_from
        self.explorer.push(page, from_home=True)

    def go_to(self, pane: Pane[Any]) -> None:
        self.came_from = None
        self.home()
        self._activate(pane)
        pane.enter()

    def _activate(self, pane: Pane[Any]) -> None:
        if pane is not self.grid.active:
            self.grid.active = pane
            self.grid.arrange(self.size.width)
        self._keys.redraw()

    def _draw_status(self, width: int) -> list[Line]:
        return [status_bar(self.memory.root.name, self.live.state, width, read_only=self.memory.read_only)]

    def _draw_keys(self, width: int) -> list[Line]:
        pane = self.grid.active
        if pane.field.has_focus:
            return [joined([hint("enter", "accept"), hint("↑↓", "choose"), hint("esc", "leave")], "  ")]
        return [key_bar(self, pane.hints(), width)]
