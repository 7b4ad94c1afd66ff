"""The numbers that govern the engine and association."""

TRANSCRIPT_QUIET_MS = 120
"""A burst of writes is over after this long. It is also how often an idle watch wakes."""
TRANSCRIPT_BURST_MS = 300
"""A session that never stops writing is compiled after this long anyway."""
REST_AFTER_LOOK = 4
"""How many times as long as a look at the transcripts took to wait before the next."""
PROJECT_QUIET_MS = 250
SURVEY_SECONDS = 3.0
"""How often to look for folders that have appeared."""
TRANSCRIPT_POLL_MS = 1_000
PROJECT_POLL_MS = 5_000
MOST_FOLDERS = 4_000
"""Watches are shared with the user's editor, so only this many folders, the shallowest, get one."""

LOOK_SECONDS = 0.5
"""How often settings, requests and the engine being followed are looked at."""
PUBLISH_SECONDS = 30.0
VECTORS_QUIET_SECONDS = 3.0
"""Loading the model costs more than a recompile, so embedding waits this long for more turns."""
GRACE_SECONDS = 0.8
"""Between asking a job to end and killing it."""
LOG_BYTES = 256 * 1024
LOG_REPLAYED = 40
"""How many earlier lines a new follower is shown."""

CLOSENESS = 0.55
"""How far a pair must lie from unrelated text (0) towards the same text (1) to be linked."""
NEIGHBOURS = 3
NOTE_CHARS = 320
"""A note opens with its best statements, and what follows only blurs its topic."""
ANCHORS = 16
"""How many of a note's members are kept to recognise it once its id has changed."""
BLOCK_ROWS = 256
EMBEDDED_AT_ONCE = 64
EMBEDDING_THREADS = 2
