"""What links these agents? The overlay, for the agent under the tree's cursor and those beneath it."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from tesserae_core.org.keys import ROOT
from tesserae_core.recall.results import Connection
from tesserae_tui.app import tuning
from tesserae_tui.app.background import Lane
from tesserae_tui.app.keys import bind
from tesserae_tui.app.lines import Line, fit, role
from tesserae_tui.app.news import link_key
from tesserae_tui.app.org import Org
from tesserae_tui.app.pages import labels
from tesserae_tui.app.pages.link import ends
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.app.widgets.rows import Listing, Place, Rows


class ConnectionsPane(Pane[Connection]):
    TITLE = "4 Connections"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left,h", "end(0)", "left end", "Choose the left note, for enter to open"),
        bind("right,l", "end(1)", "right end", "Choose the right note, for enter to open"),
    ]

    def __init__(self, *, read_only: bool) -> None:
        super().__init__(Rows(self._draw))
        self.end = 0
        self._read_only, self._offering = read_only, False
        self._org, self._key = Org(), ROOT
        self._listed = ROOT
        self._links: Listing[Connection] = Listing()
        self._new: set[str] = set()
        self._lane = Lane(self)

    def compose(self) -> ComposeResult:
        yield from (self.field, self.rows)

    def hints(self) -> list[str]:
        return ["open", "end(0)", "end(1)", "filter_here", "embeddings", "consolidate", "copy"]

    def copy(self, then: Callable[[str], object]) -> None:
        if link := self.rows.current:
            then(f"{link.source} {link.target}")

    def tally(self) -> str:
        if self._key == ROOT or self.rows.typed.strip() or not self._links.total:
            return self.rows.tally
        return f"{role(self._org.name(self._key), 20)}: {self.rows.listing.total:,} of {self._links.total:,}"

    def show(self, links: Listing[Connection], new: set[str]) -> None:
        self._links, self._new = links, new
        self.narrow_to(self._org, self._key)

    def narrow_to(self, org: Org, key: str) -> None:
        self._org, self._key = org, key
        links = self._links

        def narrowed() -> Listing[Connection]:
            if key == ROOT:
                return links
            team = {key, *(agent.key for agent in org.agents if key in org.above(agent.key))}
            return links.where(lambda link: link.source_agent in team or link.target_agent in team)

        self._lane.run("links", narrowed, self._list, delay=tuning.SETTLE_SECONDS if links.total else 0)

    def offer_embeddings(self, offering: bool) -> None:
        if offering != self._offering:
            self._offering = offering
            self._list(self.rows.listing)

    def action_end(self, end: int) -> None:
        self.end = end
        self.rows.refresh()

    def _list(self, listing: Listing[Connection]) -> None:
        if self._links.total:
            self.rows.empty = [[("No link reaches this agent. Choose org to see them all.", "dim")]]
        elif self._read_only:
            self.rows.empty = [[("This store holds no links.", "dim")]]
        elif not self._offering:
            self.rows.empty = [
                [("No links yet. A cycle finds them: ", "dim"), ("c", "key"), (" runs one.", "dim")]
            ]
        else:
            why = "Related notes are linked by an embedding model, and none is set up. "
            self.rows.empty = [[(why, "dim"), ("E", "key"), (" sets one up.", "dim")]]
        self.rows.show(listing, None if self._listed == self._key else Place(typed=self.rows.typed))
        self._listed = self._key

    def _draw(self, link: Connection, width: int) -> Line:
        lead: Line = [(f"{link.score:.2f} ", "accent")]
        if self._new:
            lead.append(("new " if link_key(link) in self._new else "    ", "good"))
        if width < labels.ROOM_FOR_MORE:
            names = " ↔ ".join(role(self._org.name(end.agent), 10) for end in ends(link))
            return [*lead, (names, "agent"), (f" {link.source_title}", "")]
        half = (width - 8 - 4 * bool(self._new)) // 2
        chosen = self.end if link is self.rows.current and self.active else None
        left, right = (
            fit(
                [
                    ("▸" * (side == chosen), "key"),
                    (f"{role(self._org.name(end.agent), max(half // 3, 15))}: ", "agent"),
                    (end.title, "strong" if side == chosen else ""),
                ],
                half,
            )
            for side, end in enumerate(ends(link))
        )
        return [*lead, *left, (" ↔ ", "dim"), *right]


def listed(links: Sequence[Connection]) -> Listing[Connection]:
    return Listing(links, link_key, _words)


def _words(link: Connection) -> str:
    return f"{link.source_agent} {link.source_title} {link.target_agent} {link.target_title}"
