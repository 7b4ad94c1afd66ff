"""Our server in Codex's TOML settings. A file of the wrong shape raises `ValueError`."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from tesserae_core.ops.connect import entries
from tesserae_core.ops.connect.entries import NAME, Entry, Server
from tesserae_core.ops.connect.jsonc import line_end


class TomlSettings:
    """Whole lines are added and cut as text, since tomlkit moves blank lines and comments with a table."""

    def __init__(self, text: str) -> None:
        self.text = text

    def add(self, wanted: Sequence[Entry]) -> str:
        (entry,) = wanted
        assert isinstance(entry, Server)
        found = _servers(self.text, entry).get(NAME)
        if found is not None and not entries.is_our_server(found):
            raise entries.taken(entry)
        fields = entry.wanted(found or {})
        changes = {key: _inline(value) for key, value in fields.items() if (found or {}).get(key) != value}
        if not changes:
            return self.text
        if found is None:
            with suppress(tomllib.TOMLDecodeError):  # a table that is written inline cannot be continued
                _servers(text := self._appended(entry, changes), entry)
                return text
        document: Any = tomlkit.parse(self.text)
        if found is None:
            document[entry.table][NAME] = _inline(fields)
        else:
            document[entry.table][NAME].update(changes)
        return tomlkit.dumps(document)

    def remove(self, wanted: Sequence[Entry]) -> str:
        (entry,) = wanted
        assert isinstance(entry, Server)
        others = _servers(self.text, entry)
        if not entries.is_our_server(others.pop(NAME, None)):
            return self.text
        with suppress(tomllib.TOMLDecodeError):
            text = self._cut(entry)
            expected = tomllib.loads(self.text) | {entry.table: others}
            if {entry.table: {}} | tomllib.loads(text) == expected:
                return text
        document: Any = tomlkit.parse(self.text)
        del document[entry.table][NAME]
        return tomlkit.dumps(document)

    def _appended(self, entry: Server, fields: dict[str, Any]) -> str:
        table = f"[{entry.table}.{NAME}]\n{tomlkit.dumps(fields)}"
        if self.text:
            table = f"\n{table}" if self.text.endswith("\n") else f"\n\n{table[:-1]}"
        return self.text + table.replace("\n", line_end(self.text))

    def _cut(self, entry: Server) -> str:
        """Drop our lines and the blank one before. A comment may be about what follows, so it stays."""
        kept: list[str] = []
        blanks: list[str] = []
        ours = False
        header = self.text.rfind(f"[{entry.table}.{NAME}]")  # an earlier one would lie in a string
        for found in re.finditer(r"[^\n]*\n|[^\n]+", self.text):
            line, bare = found[0], found[0].strip()
            if not bare:
                blanks.append(line)
                continue
            if bare.startswith("[") and found.end() > header:
                ours = bare.startswith((f"[{entry.table}.{NAME}]", f"[{entry.table}.{NAME}."))
            kept += blanks[:-1] if ours and not bare.startswith("#") else [*blanks, line]
            blanks = []
        text = "".join(kept + blanks)
        return text if self.text.endswith("\n") else text.removesuffix(line_end(text))


def _servers(text: str, entry: Server) -> dict[str, Any]:
    found = tomllib.loads(text).get(entry.table, {})
    if not isinstance(found, dict):
        raise ValueError(f"`{entry.table}` must be a table")
    return found


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table
