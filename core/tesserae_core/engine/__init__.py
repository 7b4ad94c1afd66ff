"""Keeping memory fresh: the watcher, the sleep cycle, association and the fleet."""
