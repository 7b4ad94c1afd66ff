"""What the panes and dialogs are built from."""
