"""Tesserae's headless core."""
