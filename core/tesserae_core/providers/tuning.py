"""The numbers that govern calls to models."""

ATTEMPTS = 3
"""For one request, the first included."""

BACKOFF_SECONDS = 0.5
"""Before the first retry, where the server names no time. It doubles."""

LONGEST_WAIT_SECONDS = 60.0
"""A server that asks for more ends the run's calls, since an earlier retry would be refused too."""

BREAKER_FAILURES = 10
POLL_SECONDS = 0.02
"""How often a waiting call looks whether it was cancelled."""

REPLY_BYTES = 4 * 2**20
REPLY_TOKENS = 8_192
ERROR_CHARS = 300

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
LOCAL_TOKENS = 256
"""The local model reads this much of a text."""

REMOTE_BATCH = 64
REMOTE_CHARS = 2_000
REMOTE_SECONDS = 60.0
REMOTE_BYTES = 32 * 2**20
SAVE_EVERY = 256
"""Vectors are stored in steps of this many, so that an interrupted run keeps its work."""
