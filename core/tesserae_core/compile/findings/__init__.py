"""The rules that decide what in a session is worth remembering."""
