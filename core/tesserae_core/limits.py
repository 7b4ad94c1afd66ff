"""The bounds that users can meet. Each layer keeps its ranking weights in its own `tuning`."""

READ_CHARS = 48_000
"""One context read: no distilled file is longer."""

HIT_CHARS = 1_000
QUERY_CHARS = 20_000
EDIT_CHARS = 4_000
KEY_CHARS = 500
LINE_BYTES = 64 * 2**20
"""A longer transcript record is skipped and counted."""

SETTINGS_BYTES = 8 * 2**20
"""For the files that people edit: the registry, configuration and guidance."""
