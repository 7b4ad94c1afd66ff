"""From an agent's findings to the one file that fits a read, and up the org."""
