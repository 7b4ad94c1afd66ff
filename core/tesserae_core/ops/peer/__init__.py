"""Reading a store that the published `tesserae` package wrote, which is never written to."""
