"""The four panes. Each announces what happens in it, and knows nothing of the others."""
