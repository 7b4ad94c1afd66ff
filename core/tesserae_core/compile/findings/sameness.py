"""When two findings say the same."""

from hashlib import blake2b

from tesserae_core.compile.model import Kind


def fingerprint(kind: Kind, text: str) -> int:
    """A signed 64-bit number that is equal for findings that say the same."""
    said = " ".join([kind, *text.lower().split()])
    return int.from_bytes(blake2b(said.encode(errors="replace"), digest_size=8).digest(), signed=True)
