"""The numbers that decide what becomes a finding."""

RIVALS_COMPARED = 200
"""How many earlier rules with the same verb a new one is held against, newest first."""
