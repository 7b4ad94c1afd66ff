"""Saying where a JSON document departs from its schema, by the keys that its author typed."""

from difflib import get_close_matches
from types import UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from tesserae_core.words import one_line

_KEY_CHARS = 120


def describe(value: object, schema: Any, place: str = "") -> str | None:
    """The first misfit, or None where the value fits."""
    try:
        msgspec.convert(value, schema)
    except msgspec.ValidationError as error:
        return _within(value, schema, place) or _at(place, str(error))
    return None


def _within(value: object, schema: Any, place: str) -> str | None:
    for choice in get_args(schema) if get_origin(schema) in (Union, UnionType) else [schema]:
        parts: list[tuple[object, object, str]]
        if isinstance(value, list) and get_origin(choice) is list:
            parts = [(item, get_args(choice)[0], f"{place}[{no}]") for no, item in enumerate(value)]
        elif isinstance(value, dict) and get_origin(choice) is dict:
            parts = [(item, get_args(choice)[1], f'{place}["{_short(key)}"]') for key, item in value.items()]
        elif isinstance(value, dict) and isinstance(choice, type) and issubclass(choice, Struct):
            fields = {field.encode_name: field.type for field in msgspec.structs.fields(choice)}
            if unknown := [key for key in value if key not in fields]:
                return _at(place, _unknown(unknown[0], list(fields)))
            parts = [(item, fields[key], f"{place}.{key}") for key, item in value.items()]
        else:
            continue
        return next(filter(None, (describe(*part) for part in parts)), None)
    return None


def _unknown(key: str, known: list[str]) -> str:
    near = get_close_matches(_short(key).lower(), known, 1)
    hint = f"did you mean `{near[0]}`?" if near else f"the fields are {', '.join(known)}"
    return f"unknown field `{_short(key)}` ({hint})"


def _at(place: str, cause: str) -> str:
    return f"in {place.removeprefix('.')}: {cause}" if place else cause


def _short(key: str) -> str:
    return one_line(key, _KEY_CHARS)
