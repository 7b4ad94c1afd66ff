"""All that touches a terminal: the Textual app and the command line."""
