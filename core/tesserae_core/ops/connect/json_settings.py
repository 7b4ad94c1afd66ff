"""Our entries in a harness's JSON settings. A file of the wrong shape raises `ValueError`."""

from collections.abc import Sequence
from typing import Any

from tesserae_core.ops.connect import entries, jsonc
from tesserae_core.ops.connect.entries import NAME, Entry, Hook, Instruction, Server
from tesserae_core.ops.connect.jsonc import Span

Steps = tuple[str | int, ...]
_BLANK = "blank"


class JsonSettings:
    """`empties` notes the containers that were there and empty, so that undoing leaves those alone."""

    def __init__(self, text: str, empties: dict[str, str]) -> None:
        self.text = text
        self._empties = empties

    def add(self, wanted: Sequence[Entry]) -> str:
        if jsonc.is_blank(self.text):
            newline = jsonc.line_end(self.text)
            added = (newline if self.text[-1:] not in ("", "\n") else "") + "{}" + newline
            self._empties[_BLANK] = added
            self.text += added
        for entry in wanted:
            match entry:
                case Server():
                    self._add_server(entry)
                case Hook():
                    self._add_hook(entry)
                case Instruction() if not self._places(entry):
                    self._append(("instructions",), None, entry.path)
                case Instruction():
                    self._update(self._places(entry)[0], entry.path)
        return self.text

    def remove(self, wanted: Sequence[Entry]) -> str:
        if jsonc.is_blank(self.text):
            return self.text
        for entry in reversed(wanted):
            for place in reversed(self._places(entry)):
                self._remove(place)
        return self.text.removesuffix(self._empties[_BLANK]) if _BLANK in self._empties else self.text

    def _add_server(self, entry: Server) -> None:
        found = self._at((entry.table, NAME))
        if found is None:
            self._append((entry.table,), NAME, entry.wanted({}))
        elif not entries.is_our_server(found.value):
            raise entries.taken(entry)
        else:
            for key, value in entry.wanted(found.value).items():
                if key in found.value:
                    self._update((entry.table, NAME, key), value)
                else:
                    self._append((entry.table, NAME), key, value)

    def _add_hook(self, entry: Hook) -> None:
        places = self._places(entry)
        if not places:
            self._append(("hooks", entry.event), None, {"hooks": [entry.handler]})
        for place in places:
            self._update((*place, "command"), entry.handler["command"])

    def _places(self, entry: Entry) -> list[Steps]:
        """Where this entry stands now, whichever installation wrote it."""
        match entry:
            case Server():
                found = self._at((entry.table, NAME))
                return [(entry.table, NAME)] if found and entries.is_our_server(found.value) else []
            case Hook():
                return [
                    ("hooks", entry.event, outer, "hooks", inner)
                    for outer, group in enumerate(self._list(("hooks", entry.event)))
                    if isinstance(group, dict) and isinstance(group.get("hooks"), list)
                    for inner, handler in enumerate(group["hooks"])
                    if entries.is_our_handler(handler)
                ]
            case Instruction():
                named = enumerate(self._list(("instructions",)))
                return [("instructions", n) for n, path in named if entries.is_our_instruction(path, entry)]

    def _append(self, steps: Steps, key: str | None, value: object) -> None:
        box = self._at(steps)
        if box is None:
            self._append(steps[:-1], str(steps[-1]), [value] if key is None else {key: value})
            return
        self._expect(box, steps, list if key is None else dict)
        if (inner := jsonc.padding(self.text, box)) is not None:
            self._empties[_name(steps)] = inner
        self.text = jsonc.append(self.text, box, key, value)

    def _update(self, steps: Steps, value: object) -> None:
        if (found := self._at(steps)) and found.value != value:
            self.text = jsonc.replace(self.text, found, value)

    def _remove(self, steps: Steps) -> None:
        """Take out the value, and then each container that was only there to hold it."""
        box, item = self._at(steps[:-1]), self._at(steps)
        assert box and item
        self.text = jsonc.remove(self.text, box, item)
        outer = steps[:-1]
        box = self._at(outer)
        assert box
        if jsonc.padding(self.text, box) is None:
            return
        if not outer or _name(outer) in self._empties:
            self.text = jsonc.pad(self.text, box, self._empties.get(_name(outer), ""))
        else:
            is_group = len(outer) > 1 and isinstance(outer[-2], int)  # a matcher means nothing alone
            self._remove(outer[:-1] if is_group else outer)

    def _list(self, steps: Steps) -> list[Any]:
        found = self._at(steps)
        return found.value if found and isinstance(found.value, list) else []

    def _at(self, steps: Steps) -> Span | None:
        span: Span | None = jsonc.parse(self.text)
        for depth, step in enumerate(steps):
            if span is None:
                break
            self._expect(span, steps[:depth], dict if isinstance(step, str) else list)
            span = span.member(step) if isinstance(step, str) else span.items[step]
        return span

    def _expect(self, span: Span, steps: Steps, kind: type) -> None:
        if not isinstance(span.value, kind):
            line = self.text.count("\n", 0, span.start) + 1
            what = f"`{_name(steps)}`" if steps else "the whole"
            raise ValueError(f"{what}, on line {line}, must be {'an object' if kind is dict else 'a list'}")


def _name(steps: Steps) -> str:
    return ".".join(map(str, steps))
