"""What the explorer asks of a page."""

from collections.abc import Hashable
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tesserae_core.api.memory import Memory
from tesserae_tui.app.lines import Line
from tesserae_tui.app.org import Org
from tesserae_tui.app.widgets.reader import Block
from tesserae_tui.app.widgets.rows import Listing, Place

T = TypeVar("T")


class Detail(NamedTuple):
    blocks: list[Block]
    text: str
    """What is copied, or offered for correction."""


class Page(Generic[T]):
    """`load` and `detail` run in a thread. All else is quick, and works on what `load` returned."""

    reloads: ClassVar[bool] = True
    """False where loading is a drill, which the audit log would record again."""
    hints: ClassVar[tuple[str, ...]] = ("open", "back", "filter_here", "copy")
    asks: ClassVar[str] = ""
    """The placeholder of its field, if what is typed there makes the page rather than filters it."""
    as_typed: ClassVar[bool] = True
    """Whether the field is answered at each letter, or only at Enter."""
    share: ClassVar[float] = 0.45
    """The most of the explorer's height that the list takes."""
    single: ClassVar[bool] = False
    """Whether it has one row at most, so that a column for the list would be wasted."""

    def __init__(self, crumb: str, org: Org) -> None:
        self.crumb = crumb
        self.org = org
        self.listing: Listing[T] | None = None
        self.place = Place()
        self.question = ""
        self.outdated = False
        self.warnings: list[str] = []

    def crumbs(self) -> list[str]:
        return [self.crumb]

    def load(self, memory: Memory) -> Listing[T]:
        raise NotImplementedError

    def draw(self, row: T, width: int) -> Line:
        raise NotImplementedError

    def detail(self, memory: Memory, row: T) -> Detail:
        raise NotImplementedError

    def empty(self) -> list[Line]:
        """Why there is no row, and which key comes next."""
        return []

    def start(self) -> Hashable:
        """The key of the row that the cursor starts on."""
        return None

    def open(self, row: T) -> "Page[Any] | None":
        return None

    def subject(self, row: T) -> str | None:
        """The id of the note or finding on the row: what is pinned, hidden or corrected."""
        return None
