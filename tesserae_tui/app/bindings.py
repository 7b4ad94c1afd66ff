"""The keys that work in every pane, by subject. The help and the manual are made from these."""

from textual.binding import Binding

from tesserae_tui.app.keys import bind

GROUPS: dict[str, list[Binding]] = {
    "Getting about": [
        bind("enter", "open", "open", "Open the row: agent, note, evidence, transcript"),
        bind("escape", "back", "back", "Go back, or clear the filter"),
        bind("1", "pane(0)", "agents", "Go to the agents"),
        bind("2", "pane(1)", "explorer", "Go to the explorer"),
        bind("3", "pane(2)", "distill", "Go to the distill log"),
        bind("4", "pane(3)", "connections", "Go to the connections"),
        bind("tab", "next_pane(1)", "next pane", "Go to the next pane"),
        bind("shift+tab", "next_pane(-1)", "previous pane", "Go to the previous pane"),
        bind("plus", "zoom", "zoom", "Zoom the pane to the whole screen, or back"),
    ],
    "Reading": [
        bind("slash", "search", "search", "Search this agent's view as you type"),
        bind("slash", "filter_here", "filter", "Filter a log, a record or the connections"),
        bind("v", "view", "view", "Switch view: its own, its team's, what its manager sees"),
        bind("s", "group", "kind/topic", "Group memory by kind or by topic"),
        bind("t", "context", "context", "Preview the context this agent gets for a task"),
        bind("y", "copy", "copy", "Copy the text, or the agent's key"),
        bind("Y", "copy_id", "copy id", "Copy the note's or finding's id"),
        bind("w", "changes", "what changed", "Show what the last cycle changed"),
        bind("L", "ledger", "ledger", "Show the forget ledger"),
        bind("A", "audit", "audit", "Show the audit log"),
    ],
    "The org": [
        bind("p", "set_parent", "parent", "Set the agent's parent"),
        bind("r", "rename", "rename", "Rename the agent"),
        bind("a", "add_manager", "add manager", "Add a manager"),
        bind("z", "undo", "undo", "Undo the last change or edit"),
    ],
    "Distilling": [
        bind("d", "distill", "distill", "Distill every agent"),
        bind("D", "distill_one", "distill agent", "Distill this agent alone"),
        bind("R", "retry", "retry fallbacks", "Retry fallbacks"),
        bind("c", "consolidate", "consolidate", "Consolidate now: compress, fade, associate"),
        bind("x", "cancel", "cancel", "Cancel what is running"),
        bind("i", "refresh", "import", "Import new transcripts now"),
        bind("S", "enable", "auto-distill", "Switch automatic distillation on or off"),
        bind("E", "embeddings", "set up embeddings", "Set up embeddings"),
    ],
    "Your word": [
        bind("m", "remember", "remember", "Remember something for this agent"),
        bind("P", "pin", "pin", "Pin the note or finding"),
        bind("H", "hide", "hide", "Hide the note or finding"),
        bind("C", "correct", "correct", "Correct the note or finding"),
        bind("U", "edits", "your edits", "List your edits, to undo any of them"),
        bind("e", "guidance", "guidance", "Edit the agent's guidance in $EDITOR; on org, the project's"),
    ],
    "The app": [
        bind("question_mark,f1", "help", "help", "Show every key"),
        bind("ctrl+p,colon", "palette", "palette", "Find any action by name"),
        bind("o", "app.pick_project", "project", "Switch to another project"),
        bind("T", "app.switch_theme", "theme", "Switch between the dark and light themes"),
        bind("q", "app.quit", "quit", "Quit"),
    ],
}

WRITING = frozenset(
    binding.action for group in ("The org", "Distilling", "Your word") for binding in GROUPS[group]
)
"""What a read-only store does not offer."""

ABOUT_AGENTS = frozenset(
    {"set_parent", "rename", "add_manager", "distill", "distill_one", "consolidate", "remember", "guidance"}
)
"""What needs at least one agent."""

BY_USE = [
    binding
    for group in ("Distilling", "Reading", "The org", "Your word", "The app", "Getting about")
    for binding in GROUPS[group]
]
"""The order of the palette."""
