"""Which panes are on screen: all four, unless the terminal is narrow or a pane is zoomed."""

from typing import Any

from tesserae_tui.app import tuning
from tesserae_tui.app.widgets.frame import Holder
from tesserae_tui.app.widgets.pane import Pane


class Grid:
    def __init__(self, *panes: Pane[Any]) -> None:
        self.panes = panes
        self.rows = Holder(*panes[:2], id="upper"), Holder(*panes[2:], id="lower")
        self.active = panes[0]
        self.zoomed = False

    def arrange(self, width: int) -> None:
        """In a narrow terminal the tree is the overview, and another pane in use takes the screen."""
        agents, explorer, log, connections = self.panes
        shown = set(self.panes)
        if self.zoomed or (width < tuning.NARROW_COLUMNS and self.active is not agents):
            shown = {self.active}
        for row, pair in zip(self.rows, ((agents, explorer), (log, connections)), strict=True):
            row.display = bool(shown.intersection(pair))
            row.set_class(shown.isdisjoint((agents, explorer)), "alone")
            for pane in pair:
                pane.display = pane in shown
                pane.set_class(not shown.issuperset(pair), "alone")
                pane.light(pane is self.active)
