"""What each key does in a project's screen, and where it applies."""

from typing import ClassVar

from textual.binding import BindingType

from tesserae_core.store.edits import Edit
from tesserae_tui.app import bindings
from tesserae_tui.app.actions import distilling, edits, org
from tesserae_tui.app.dialogs.help import help_dialog
from tesserae_tui.app.dialogs.picker import Choice, Picker
from tesserae_tui.app.dialogs.reading import Reading
from tesserae_tui.app.keys import applicable, key_names
from tesserae_tui.app.pages.changes import ChangesPage
from tesserae_tui.app.pages.link import LinkPage
from tesserae_tui.app.pages.records import AuditPage, EditsPage, LedgerPage
from tesserae_tui.app.pages.search import ContextPage, SearchPage
from tesserae_tui.app.workspace import Workspace
from tesserae_tui.plain import plain


class Controls(Workspace):
    BINDINGS: ClassVar[list[BindingType]] = [one for group in bindings.GROUPS.values() for one in group]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in bindings.WRITING and self.memory.read_only:
            return False
        if action in bindings.ABOUT_AGENTS and not self.org.agents:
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
            case "undo":
                return bool(self.undos or self.tasks.current or self._edit_under_cursor())
            case "retry":
                return bool(self.org.top.freshness.fallbacks)
            case "cancel":
                return bool(self.tasks.current or (state and state.step))
            case "embeddings":
                return not (state and state.embeddings)
        return True

    async def on_rows_opened(self) -> None:
        await self.action_open()

    # Getting about

    def action_pane(self, number: int) -> None:
        self.go_to(self.grid.panes[number])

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
            self.go_to(self.explorer)
        elif pane is self.explorer:
            self.explorer.open()
        elif pane is self.connections and (link := self.connections.rows.current):
            self.visit(LinkPage(self.org, link, self.connections.end))
        elif pane is self.log_pane and (entry := self.log_pane.rows.current):
            await self.ask(Reading("Log", [entry.line]))

    def action_back(self) -> None:
        if self.grid.active.back():
            if self.came_from and self.grid.active is self.explorer and len(self.explorer.pages) == 1:
                self.go_to(self.came_from)
        elif self.grid.zoomed:
            self.action_zoom()
        else:
            self.go_to(self.agents)

    # Reading

    def action_search(self) -> None:
        if self.grid.active is self.explorer and self.explorer.page.asks:
            self.explorer.action_filter()
        else:
            self.visit(SearchPage(self.org, self.home().reach))

    def action_filter_here(self) -> None:
        self.grid.active.action_filter()

    def action_view(self) -> None:
        self.home()
        self.explorer.vary("view")

    def action_group(self) -> None:
        self.home()
        self.explorer.vary("group")

    def action_context(self) -> None:
        self.visit(ContextPage(self.org, self.home().reach))

    def action_changes(self) -> None:
        self.visit(ChangesPage(self.org, self.live.news))

    def action_ledger(self) -> None:
        self.visit(LedgerPage(self.org, self.agents.agent.key))

    def action_audit(self) -> None:
        self.visit(AuditPage(self.org))

    def action_edits(self) -> None:
        self.visit(EditsPage(self.org))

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
            self.undos = [task for task in self.undos if task.command != undo.command]
            self.tasks.start(undo)
        else:
            self.tasks.start_next(lambda: self.undos.pop() if self.undos else None)

    async def action_distill(self) -> None:
        await distilling.distill(self)

    async def action_distill_one(self) -> None:
        await distilling.distill(self, one=True)

    async def action_retry(self) -> None:
        await distilling.distill(self, retry=True)

    def action_consolidate(self) -> None:
        if self.live.runner:
            self.live.runner.consolidate_now()

    def action_refresh(self) -> None:
        self.live.refresh()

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

    def _edit_under_cursor(self) -> Edit | None:
        row = self.explorer.row
        return row if self.grid.active is self.explorer and isinstance(row, Edit) else None

    def _copy(self, text: str) -> None:
        """Some terminals ignore the request, so a short value is also shown."""
        self.app.copy_to_clipboard(plain(text))
        self.toast(f"Copied {text}" if len(text) <= 200 else f"Copied {len(text):,} characters.")
