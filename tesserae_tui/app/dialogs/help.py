"""Every key, from the real bindings."""

from textual.binding import Binding

from tesserae_tui.app.bindings import GROUPS
from tesserae_tui.app.dialogs.reading import Reading
from tesserae_tui.app.keys import described, key_names
from tesserae_tui.app.panes.agents import AgentsPane
from tesserae_tui.app.panes.connections import ConnectionsPane
from tesserae_tui.app.panes.explorer import ExplorerPane
from tesserae_tui.app.widgets.pane import Pane
from tesserae_tui.app.widgets.reader import Block
from tesserae_tui.app.widgets.rows import Rows

_LEGEND = {
    "load": "Undistilled text against half a read. When full, a cycle distils.",
    "file": "How full its 48,000-character distilled file is.",
    "▸idle": "The timer that starts the next sleep cycle.",
    "fallback": "An LLM reply failed its checks, so the note is extractive.",
    "decay": "From 1, just said or read, towards 0. Nothing is deleted.",
}


def key_groups() -> dict[str, list[Binding]]:
    panes = (AgentsPane, ExplorerPane, ConnectionsPane)
    return {
        **GROUPS,
        "In any list": described([*Rows.BINDINGS, *Pane.BINDINGS]),
        **{f"In {pane.TITLE}": described(pane.BINDINGS) for pane in panes},
    }


def help_dialog() -> Reading:
    tables = {
        title: [(" ".join(key_names(binding)), binding.tooltip) for binding in bindings]
        for title, bindings in key_groups().items()
    }
    blocks: list[Block] = []
    for title, rows in {**tables, "On the screen": list(_LEGEND.items())}.items():
        blocks.append([(title, "heading")])
        blocks += [[(f"{keys:<10}", "key"), (does, "")] for keys, does in rows]
        blocks.append([])
    return Reading("Keys", blocks[:-1])
