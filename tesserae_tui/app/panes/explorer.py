"""Why does it believe this? A stack of pages, with breadcrumbs, and the text of the current row."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import BindingType

from tesserae_core.api.memory import Memory
from tesserae_core.org.keys import ROOT
from tesserae_tui.app import tuning
from tesserae_tui.app.background import Lane
from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import Line, fit, joined, width_of
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages.changes import ChangesPage
from tesserae_tui.app.pages.memory import MemoryPage
from tesserae_tui.app.pages.page import Detail, Page
from tesserae_tui.app.widgets.banner import Banner
from tesserae_tui.app.widgets.frame import Holder
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.app.widgets.reader import Block, Reader
from tesserae_tui.app.widgets.rows import Listing, Place, Rows


class ExplorerPane(Pane[Any]):
    TITLE = "2 Explorer"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("J,space", "read(1)", "read on", "Scroll the text down"),
        bind("K,b", "read(-1)", "read back", "Scroll the text up"),
    ]

    def __init__(self, memory: Memory) -> None:
        self.home = MemoryPage(Org(), ROOT)
        self.pages: list[Page[Any]] = [self.home]
        super().__init__(Rows(self.home.draw))
        self.memory = memory
        self.reader = Reader()
        self._lane = Lane(self)
        self._crumbs = Banner(self._draw_crumbs, id="crumbs")
        self._body = Holder(self.rows, self.reader, id="page")
        self._left: dict[tuple[str, bool], MemoryPage] = {}
        self._loading = False
        self._opens_due = 0
        self._list_height: int | str = "1fr"
        self.rows.empty = self.home.empty()
        self.reader.display = False

    @property
    def page(self) -> Page[Any]:
        return self.pages[-1]

    @property
    def subject(self) -> str | None:
        return None if self.row is None else self.page.subject(self.row)

    @property
    def row(self) -> Any:
        """None also while the rows on screen are still those of the page before."""
        return None if self.page.listing is None else self.rows.current

    def compose(self) -> ComposeResult:
        yield from (self._crumbs, self.field, self._body)

    def hints(self) -> list[str]:
        return list(self.page.hints)

    def select(self, org: Org, key: str) -> None:
        """Start again from this agent's memory, where it was left if nothing has changed since."""
        if key != self.home.key:
            self._keep_place()
            by_topic = self.home.by_topic
            self._left[self.home.key, by_topic] = self.home
            page = self._left.get((key, by_topic)) or MemoryPage(org, key, by_topic=by_topic)
            self._replace_home(page, tuning.SETTLE_SECONDS)

    def reload(self, org: Org, key: str, *, edited: bool = False) -> None:
        """Memory has changed. Each page keeps its place, and loads again when it is next seen."""
        self._left.clear()
        if key != self.home.key:
            return self._replace_home(MemoryPage(org, key, by_topic=self.home.by_topic))
        self._keep_place()
        before, self.home = self.home, MemoryPage(org, key, self.home.chosen, self.home.by_topic)
        self.home.place, self.home.listing, self.pages[0] = before.place, before.listing, self.home
        for page in self.pages:
            page.org, page.outdated = org, page.outdated or page.reloads or edited
        if self.page.outdated:
            self._load()
        return None

    def reload_news(self) -> None:
        if isinstance(self.page, ChangesPage):
            self._load()

    def vary(self, change: Literal["view", "group"]) -> None:
        page = self.home.variant(change)
        page.place = Place(self.rows.place.key)
        self._replace_home(page)

    def push(self, page: Page[Any], *, from_home: bool = False) -> None:
        self._keep_place()
        self.pages[1 if from_home else len(self.pages) :] = [page]
        self._show()
        if page.asks:
            self.action_filter()

    def open(self) -> None:
        """An Enter typed while the page loads is kept for it."""
        if self._loading and (self.page.listing is None or self.page.asks):
            self._opens_due += 1
        elif self.row is not None and (page := self.page.open(self.row)):
            self.push(page)

    def back(self) -> bool:
        if not self.page.asks and super().back():
            return True
        if len(self.pages) == 1:
            return False
        self.pages.pop()
        self._show()
        return True

    def copy(self, then: Callable[[str], object]) -> None:
        """Pass on the whole text of the current row."""
        if (row := self.row) is not None:
            self._lane.run(
                "text", partial(self.page.detail, self.memory, row), lambda found: then(found.text)
            )

    async def text(self) -> str:
        return (await self._lane.call(partial(self.page.detail, self.memory, self.row))).text

    def action_filter(self) -> None:
        if self.page.asks:
            self.open_field(self.page.question, self.page.asks)
        else:
            super().action_filter()

    def typed(self, text: str) -> None:
        if not self.page.asks:
            super().typed(text)
        elif self.page.as_typed:
            self._ask(text, tuning.SETTLE_SECONDS)

    def submitted(self) -> None:
        if not self.page.asks:
            return super().submitted()
        self.enter()
        return self.open() if self.page.as_typed else self._ask(self.field.value)

    def action_read(self, step: int) -> None:
        self.reader.turn_page(step)

    def on_resize(self) -> None:
        self._arrange()

    def on_rows_moved(self) -> None:
        if self.page.listing is None:
            return
        if (row := self.row) is None:
            self._lane.run("detail", list, self.reader.show)
        else:
            detail = partial(self.page.detail, self.memory, row)
            self._lane.run("detail", detail, self._read, otherwise=self._read_error)

    def _keep_place(self) -> None:
        if self.page.listing is not None:
            self.page.place = self.rows.place

    def _ask(self, question: str, delay: float = 0) -> None:
        self.page.question, self.page.place = question, Place()
        self._load(delay, keep_place=False)

    def _replace_home(self, page: MemoryPage, delay: float = 0) -> None:
        self.home, self.pages = page, [page]
        self._show(delay)

    def _show(self, delay: float = 0) -> None:
        page, self._opens_due, self._loading = self.page, 0, False
        self.close_field()
        if typed := page.question or page.place.typed:
            self.open_field(typed, page.asks or "Filter", focus=False)
        if page.listing is None:  # the rows before stay until it comes, which spares the screen a blink
            self._lane.on_loop("slow", self._say_loading, delay=tuning.PATIENCE_SECONDS)
        else:
            self.rows.draw, self.rows.empty = page.draw, page.empty()
            self.rows.show(page.listing, page.place)
        self._arrange()
        if page.listing is None or page.outdated:
            self._load(delay, keep_place=page.listing is not None)

    def _say_loading(self) -> None:
        if self.page.listing is None:
            self.rows.empty = [[("Reading…", "dim")]]
            self.rows.show(Listing(), Place())
            self.reader.show([])

    def _load(self, delay: float = 0, *, keep_place: bool = True) -> None:
        page, self._loading = self.page, True

        def take(listing: Listing[Any], problem: str = "") -> None:
            first, page.listing, page.outdated = page.listing is None, listing, False
            if page is not self.page:
                return
            if problem and not first and not page.asks and self.back():
                return  # what it showed is gone, as a note is once it has been rewritten
            place = self.rows.place if keep_place and not first else page.place
            self.workers.cancel_group(self, "slow")
            if first:
                typed = self.field.value if self.field.display and not page.asks else ""
                place = place._replace(key=page.start() or place.key, typed=typed)
            self.rows.draw, self._loading = page.draw, False
            self.rows.empty = [[(problem, "bad")]] if problem else page.empty()
            self.rows.show(listing, place)
            self._arrange()
            if due := self._opens_due:
                self.open()
                self._opens_due = due - 1 if self._loading else 0

        self._lane.run(
            "page", partial(page.load, self.memory), take, otherwise=partial(take, Listing()), delay=delay
        )

    def _arrange(self) -> None:
        """The list takes the rows it needs, up to its share, and leaves the rest to the text."""
        self._crumbs.redraw()
        if self.page.listing is None:
            return
        rows = len(self.page.listing.rows)
        beside = self.size.width >= tuning.SIDE_BY_SIDE_COLUMNS and not self.page.single
        self._body.set_class(beside, "beside")
        share = max(3, int((self.size.height - 1) * self.page.share))
        height = min(rows, share) if rows and not beside else "1fr"
        if height != self._list_height:  # setting it lays the whole screen out again
            self.rows.styles.height = self._list_height = height
        self.reader.display = bool(rows)

    def _read(self, detail: Detail) -> None:
        warnings: list[Block] = [[("! ", "warn"), (warning, "dim")] for warning in self.page.warnings]
        sought = self.page.question if self.page.as_typed and self.page.asks else self.rows.typed
        self.reader.show([*detail.blocks, *([[], *warnings] if warnings else [])], sought)

    def _read_error(self, problem: str) -> None:
        self.reader.show([[(problem, "bad")]])

    def _draw_crumbs(self, width: int) -> list[Line]:
        """The longest crumbs give way first."""
        crumbs = [crumb for page in self.pages for crumb in page.crumbs()]
        widths = [width_of([(crumb[:width], "")]) for crumb in crumbs]
        while sum(widths) + 3 * (len(crumbs) - 1) > width and max(widths) > 1:
            widths[widths.index(max(widths))] -= 1
        last = len(crumbs) - 1
        parts = [
            fit([(crumb, "strong" if i == last else "dim")], widths[i]) for i, crumb in enumerate(crumbs)
        ]
        return [joined(parts, " › ")]
