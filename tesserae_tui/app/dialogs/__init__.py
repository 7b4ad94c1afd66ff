"""Each dialog returns a value, and leaves the acting to its caller."""
