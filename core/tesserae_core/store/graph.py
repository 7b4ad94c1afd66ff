"""Graph files: JSON with one node or edge a line, so that a git diff reads well."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tesserae_core.errors import StoreError


class Node(Struct):
    id: str
    name: str
    type: str
    description: str = ""
    metadata: dict[str, Any] = {}


class Edge(Struct):
    source: str
    target: str
    type: str
    metadata: dict[str, Any] = {}


class Graph(Struct):
    nodes: list[Node]
    edges: list[Edge] = []


_SEPARATOR = b",\n"
_LONGEST_HEAD = 2**16
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_encode = msgspec.json.Encoder().encode


def lines(items: Iterable[Node] | Iterable[Edge]) -> bytes:
    """A run of nodes or of edges, ready for `assemble`."""
    return _SEPARATOR.join(map(_encode, items))


def assemble(nodes: Iterable[bytes], edges: Iterable[bytes]) -> list[bytes]:
    """The pieces of a whole file, from runs that may have been encoded long ago."""
    return [b'{"nodes":[\n', *_separated(nodes), b'\n],"edges":[\n', *_separated(edges), b"\n]}\n"]


def encode(graph: Graph) -> bytes:
    return b"".join(assemble([lines(graph.nodes)], [lines(graph.edges)]))


def read(path: Path) -> Graph | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Graph)
    except FileNotFoundError:
        return None
    except _UNREADABLE as error:
        raise StoreError(f"{path} is not a graph file: {error}.") from error


def first_node(path: Path) -> Node | None:
    """The first node of a file that `assemble` laid out, without reading the rest."""
    try:
        with path.open("rb") as file:
            file.readline(_LONGEST_HEAD)
            return msgspec.json.decode(file.readline(_LONGEST_HEAD).rstrip(b",\r\n"), type=Node)
    except (OSError, *_UNREADABLE):
        return None


def _separated(runs: Iterable[bytes]) -> list[bytes]:
    return [piece for run in runs if run for piece in (_SEPARATOR, run)][1:]
