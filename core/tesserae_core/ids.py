"""Node ids, which are `Type:shorthash`, and the digests behind them."""

from hashlib import sha256


def digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()


def node_id(type_: str, *parts: str) -> str:
    return f"{type_}:{digest(*parts)[:12]}"


def begins(id_: str, typed: str) -> bool:
    """Whether `typed` is the start of the id, with its type or without."""
    return id_.startswith(typed) or id_.rpartition(":")[2].startswith(typed)


def number(*parts: str) -> int:
    """A digest that fits an SQLite integer."""
    return int(digest(*parts)[:15], 16)
