"""Editing the files of a harness so that it reaches the memory, and undoing that."""
