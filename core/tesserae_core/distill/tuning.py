"""The numbers that shape a distilled file. Raise `RECIPE` with any change that alters its bytes."""

from tesserae_core.limits import READ_CHARS

RECIPE = 1

PRESSURE_CHARS = READ_CHARS // 2
"""Undistilled text beyond this is memory pressure."""

HALF_LIFE_DAYS = 30
ABSORB_BELOW = 0.2
CONFIDENT = 0.7
"""A finding at least this confident is never absorbed."""
PROMOTE_ABOVE = 0.3
DEMOTE_BELOW = 0.15

REFS_SHOWN = 3
