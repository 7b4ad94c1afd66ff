"""From the archive to L0: findings, `graph.json` and the search index."""
