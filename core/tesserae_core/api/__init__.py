"""The façade that the app, the CLI, MCP and Python programs call."""
