"""Failures that a user can cause or mend. Each message names the cause and the next step."""


class TesseraeError(Exception):
    """Base of every expected failure. Any other exception is a bug."""


class InputError(TesseraeError):
    """An argument is unknown, ambiguous, malformed or past a limit."""


class StoreError(TesseraeError):
    """A stored file is invalid, too new, or may not be written."""


class NothingToReadError(TesseraeError):
    """There is no project, transcript or memory to work on yet."""


def disk_error(error: OSError, place: object) -> StoreError:
    """`place` stands in where the system names no file, as on a full disk."""
    return StoreError(f"{error.filename or place}: {error.strerror or error}. Mend that, then retry.")
