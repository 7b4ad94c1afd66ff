"""What the keys that change memory do: ask, then run the command of the same name as a task."""
