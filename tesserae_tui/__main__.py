"""`python -m tesserae_tui`, by which the app and the harnesses' hooks start the command."""

from tesserae_tui.cli import main

main()
