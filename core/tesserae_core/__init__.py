"""Tesserae's headless core. Programs use `Memory`, and catch `TesseraeError`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tesserae_core.api.memory import Memory
    from tesserae_core.errors import TesseraeError

__all__ = ["Memory", "TesseraeError"]

_HOMES = {"Memory": "api.memory", "TesseraeError": "errors"}


def __getattr__(name: str) -> object:
    """Loaded on first use, so that importing one layer does not load the rest."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
