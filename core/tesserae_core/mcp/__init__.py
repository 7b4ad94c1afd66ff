"""The MCP server, by which agents read their memory and add to it."""
