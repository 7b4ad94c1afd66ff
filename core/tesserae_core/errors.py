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
    place = error.filename2 or error.filename or place
    return StoreError(f"{place}: {error.strerror or error}. Mend that, then retry.")


def encoding_error(error: UnicodeEncodeError) -> InputError:
    """For an argument or a path whose bytes are no text."""
    around = error.object[max(error.start - 60, 0) : error.end + 20]
    return InputError(f"{around!a} is not valid UTF-8. Correct that text or name.")
