"""Agent keys, the registry, and the chart of who reports to whom."""
