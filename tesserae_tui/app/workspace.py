"""One project's screen. The panes announce, and this coordinates."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from tesserae_core.api.memory import Memory
from tesserae_core.events import Notice
from tesserae_core.store.edits import Edit
from tesserae_tui.app import bindings
from tesserae_tui.app.actions import distilling, edits, org
from tesserae_tui.app.background import Failed, Lane
from tesserae_tui.app.dialogs.dialog import Dialog
from tesserae_tui.app.dialogs.help import help_dialog
from tesserae_tui.app.dialogs.picker import Choice, Picker
from tesserae_tui.app.dialogs.reading import Reading
from tesserae_tui.app.keys import applicable, key_bar, key_names
from tesserae_tui.app.layout import Grid
from tesserae_tui.app.lines import Line, flat, hint, joined
from tesserae_tui.app.live import Launch, Live
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages.changes import ChangesPage
from tesserae_tui.app.pages.link import LinkPage
from tesserae_tui.app.pages.memory import MemoryPage
from tesserae_tui.app.pages.page import Page
from tesserae_tui.app.pages.records import AuditPage, EditsPage, LedgerPage
from tesserae_tui.app.pages.search import ContextPage, SearchPage
from tesserae_tui.app.panes.agents import AgentsPane
from tesserae_tui.app.panes.connections import ConnectionsPane
from tesserae_tui.app.panes.explorer import ExplorerPane
from tesserae_tui.app.panes.log import LogPane
from tesserae_tui.app.status import status_bar
from tesserae_tui.app.tasks import Task, Tasks
from tesserae_tui.app.widgets.banner import Banner
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.plain import plain

T = TypeVar("T")


class Workspace(Screen[None]):
    AUTO_FOCUS = "AgentsPane Rows"
    BINDINGS: ClassVar[list[BindingType]] = [one for group in bindings.GROUPS.values() for one in group]

    def __init__(self, memory: Memory, launch: Launch) -> None:
        super().__init__()
        self.memory = memory
        self.org = Org()
        self.lane = Lane(self)
        self.agents, self.explorer = AgentsPane(), ExplorerPane(memory)
        self.log_pane, self.connections = LogPane(launch.now), ConnectionsPane()
        self.grid = Grid(self.agents, self.explorer, self.log_pane, self.connections)
        self.live = Live(self, launch)
        self.tasks = Tasks(self, memory.root, self.log_pane.hear, self.live.show_work)
        self._undos: list[Task] = []
        self._came_from: Pane[Any] | None = None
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

    async def on_rows_opened(self) -> None:
        await self.action_open()

    def on_failed(self, event: Failed) -> None:
        self.complain(event.text)

    # What the actions use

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
        self._undos += [undo] if undo else []
        self.say(text + " z undoes it." * bool(undo))
        self.live.reload(follow=follow, edited=True)

    def redraw_bars(self) -> None:
        self._status.redraw()
        self._keys.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in bindings.WRITING and self.memory.read_only:
            return False
        pane, state = self.grid.active, self.live.state
        at_memory = pane is self.agents or (pane is self.explorer and len(self.explorer.pages) == 1)
        searches = at_memory or (pane is self.explorer and bool(self.explorer.page.asks))
        match action:
            case "search" | "filter_here":
                return searches == (action == "search")
            case "view" | "group":
                return at_memory
            case "pin" | "hide" | "correct" | "copy_id":
                return pane is self.explorer and self.explorer.subject is not None
            case "set_parent" | "rename" | "add_manager" | "distill_one" | "remember" | "guidance":
                return bool(self.org.agents)
            case "undo":
                return bool(self._undos or self.tasks.current or self._edit_under_cursor())
            case "retry":
                return bool(self.org.top.freshness.fallbacks)
            case "cancel":
                return bool(self.tasks.current or (state and state.step))
            case "embeddings":
                return not (state and state.embeddings)
        return True

    # Getting about

    def action_pane(self, number: int) -> None:
        self._came_from = None
        self._enter(self.grid.panes[number])

    def action_next_pane(self, step: int) -> None:
        self.action_pane((self.grid.panes.index(self.grid.active) + step) % len(self.grid.panes))

    def action_zoom(self) -> None:
        self.grid.zoomed = not self.grid.zoomed
        self.grid.arrange(self.size.width)

    async def action_open(self) -> None:
        pane = self.grid.active
        if pane.field.has_focus:
            pane.field.call_later(pane.field.action_submit)  # behind the letters that it has yet to take
        elif pane is self.agents:
            self.action_pane(1)
        elif pane is self.explorer:
            self.explorer.open()
        elif pane is self.connections and (link := self.connections.rows.current):
            self._visit(LinkPage(self.org, link, self.connections.end))
        elif pane is self.log_pane and (entry := self.log_pane.rows.current):
            await self.ask(Reading("Log", [entry.line]))

    def action_back(self) -> None:
        if self.grid.active.back():
            if self._came_from and self.grid.active is self.explorer and len(self.explorer.pages) == 1:
                self.action_pane(self.grid.panes.index(self._came_from))
        elif self.grid.zoomed:
            self.action_zoom()
        else:
            self.action_pane(0)

    # Reading

    def action_search(self) -> None:
        if self.grid.active is self.explorer and self.explorer.page.asks:
            self.explorer.action_filter()
        else:
            self._visit(SearchPage(self.org, self._home().reach))

    def action_filter_here(self) -> None:
        self.grid.active.action_filter()

    def action_view(self) -> None:
        self._home()
        self.explorer.vary("view")

    def action_group(self) -> None:
        self._home()
        self.explorer.vary("group")

    def action_context(self) -> None:
        self._visit(ContextPage(self.org, self._home().reach))

    def action_changes(self) -> None:
        self._visit(ChangesPage(self.org, self.live.news))

    def action_ledger(self) -> None:
        self._visit(LedgerPage(self.org, self.agents.agent.key))

    def action_audit(self) -> None:
        self._visit(AuditPage(self.org))

    def action_edits(self) -> None:
        self._visit(EditsPage(self.org))

    def action_copy(self) -> None:
        self.grid.active.copy(self._copy)

    def action_copy_id(self) -> None:
        self._copy(self.explorer.subject or "")

    # Changing

    async def action_set_parent(self) -> None:
        await org.set_parent(self)

    async def action_rename(self) -> None:
        await org.rename(self)

    async def action_add_manager(self) -> None:
        await org.add_manager(self)

    def action_undo(self) -> None:
        if edit := self._edit_under_cursor():
            undo = edits.undoing(self, edit)
            self._undos = [task for task in self._undos if task.command != undo.command]
            self.tasks.start(undo)
        else:
            self.tasks.start_next(lambda: self._undos.pop() if self._undos else None)

    def action_distill(self) -> None:
        distilling.distill(self)

    def action_distill_one(self) -> None:
        distilling.distill(self, one=True)

    def action_retry(self) -> None:
        distilling.distill(self, retry=True)

    def action_consolidate(self) -> None:
        if self.live.runner:
            self.live.runner.consolidate_now()

    def action_refresh(self) -> None:
        if self.live.runner:
            self.live.runner.refresh_now()

    async def action_cancel(self) -> None:
        if task := self.tasks.current:
            await self.tasks.cancel()
            self.changed(f"{task.title} was cancelled. What was done is kept.")
        elif self.live.runner:
            self.live.runner.cancel()

    async def action_enable(self) -> None:
        await distilling.switch_auto_distill(self)

    async def action_embeddings(self) -> None:
        await distilling.set_up_embeddings(self)

    async def action_remember(self) -> None:
        await edits.remember(self)

    def action_pin(self) -> None:
        edits.mark(self, "pin")

    def action_hide(self) -> None:
        edits.mark(self, "hide")

    async def action_correct(self) -> None:
        await edits.correct(self)

    def action_guidance(self) -> None:
        edits.edit_guidance(self)

    # The app

    async def action_help(self) -> None:
        await self.ask(help_dialog())

    async def action_palette(self) -> None:
        if self.grid.active.field.has_focus:
            self.grid.active.enter()
        found = [one for one in applicable(self) if one.binding.action != "palette"]
        order = {binding.tooltip: place for place, binding in enumerate(bindings.BY_USE)}
        found.sort(key=lambda one: order.get(one.binding.tooltip, len(order)))
        choices = [Choice(one, one.binding.tooltip, key_names(one.binding)[0]) for one in found]
        picker = Picker("Actions", lambda: choices, "run")
        await self.ask(
            picker, lambda one: self.app.call_later(self.app.run_action, one.binding.action, one.node)
        )

    def _home(self) -> MemoryPage:
        """The tree's cursor may have moved since the explorer last heard of it."""
        self.explorer.select(self.org, self.agents.agent.key)
        return self.explorer.home

    def _visit(self, page: Page[Any]) -> None:
        """Show a page, from which Esc returns to the pane in use."""
        came_from = self._came_from if self.grid.active is self.explorer else self.grid.active
        self.action_pane(1)
        self._came_from = came_from
        self.explorer.push(page, from_home=True)

    def _enter(self, pane: Pane[Any]) -> None:
        self._home()
        self._activate(pane)
        pane.enter()

    def _activate(self, pane: Pane[Any]) -> None:
        if pane is not self.grid.active:
            self.grid.active = pane
            self.grid.arrange(self.size.width)
        self._keys.redraw()

    def _edit_under_cursor(self) -> Edit | None:
        row = self.explorer.rows.current
        return row if self.grid.active is self.explorer and isinstance(row, Edit) else None

    def _copy(self, text: str) -> None:
        """Some terminals ignore the request, so a short value is also shown."""
        self.app.copy_to_clipboard(plain(text))
        self.toast(f"Copied {text}" if len(text) <= 200 else f"Copied {len(text):,} characters.")

    def _draw_status(self, width: int) -> list[Line]:
        return [status_bar(self.memory.root.name, self.live.state, width, read_only=self.memory.read_only)]

    def _draw_keys(self, width: int) -> list[Line]:
        pane = self.grid.active
        if pane.field.has_focus:
            return [joined([hint("enter", "accept"), hint("↑↓", "choose"), hint("esc", "leave")], "  ")]
        return [key_bar(self, pane.hints(), width)]
