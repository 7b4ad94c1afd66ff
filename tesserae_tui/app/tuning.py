"""The app's tunable numbers."""

NARROW_COLUMNS = 110
"""Below this, any pane in use but the tree takes the whole screen."""
SIDE_BY_SIDE_COLUMNS = 130
"""From this width of its own, the explorer puts the text beside the list."""
SETTLE_SECONDS = 0.04
"""How long the cursor or the typing rests before its result is loaded; longer than a key's repeat."""
PATIENCE_SECONDS = 0.3
"""How long a page may load before the explorer says so."""
TICK_SECONDS = 0.25
SWITCH_SECONDS = 0.0005
"""How long a reading thread may keep the interpreter from the screen."""
COLLECTIONS = (2000, 10, 100)
"""The garbage collector's thresholds. A full collection stops the screen, so it is made rare."""
MARKDOWN_CHARS = 20_000
"""Longer text is shown as it is: highlighting it would take seconds."""
LOG_LINES = 2000
SEARCH_HITS = 50
TURNS_AROUND = 25
RECORDS = 5000
"""How many of the newest ledger and audit entries are listed."""
SPARE_CALLS = 0.25
"""A run's cap is its estimate and this share more, for retries."""
EVENT_BYTES = 2**24
GRACE_SECONDS = 1.0
"""How long a cancelled command has to end by itself."""
LAST_SECONDS = 5
"""After a signal, the process ends by then whatever it waits for."""
