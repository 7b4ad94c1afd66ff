"""The terminal app. It shows what the façade returns, and holds no logic of its own."""
