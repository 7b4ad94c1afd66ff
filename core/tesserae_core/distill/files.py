"""Distilled files and their member lists as bytes. Either may have been cloned from anyone."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tesserae_core.distill.model import (
    NOTE,
    PROFILE,
    Distilled,
    Kept,
    Making,
    Members,
    Note,
    NoteKind,
    Profile,
    Quality,
    Ref,
)
from tesserae_core.errors import StoreError
from tesserae_core.instants import from_iso, to_iso
from tesserae_core.limits import READ_CHARS
from tesserae_core.org.keys import ROOT, agent_id
from tesserae_core.store import documents, graph
from tesserae_core.store.graph import Edge, Graph, Node
from tesserae_core.store.paths import Store

VERSION = 1
_LONGEST_FILE = 8 * READ_CHARS
_LONGEST_LISTS = 2**28


class DamagedError(StoreError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged ({cause}).")
        self.path = path


class _AgentFields(Struct, kw_only=True):
    agent_key: str
    label: str = ""
    parent: str = ROOT
    distilled_through: str
    version: int = VERSION


class _NoteFields(Struct):
    agent: str
    kind: NoteKind
    lineage_key: str
    content_hash: str
    member_count: int
    member_refs: list[Ref]
    absorbed_refs: list[Ref]
    distill_quality: Quality
    first_seen_at: str
    distilled_through: str


class _KeptFields(Struct):
    agent: str
    content_hash: str
    first_seen_at: str


class _Lists(Struct, omit_defaults=True):
    members: dict[str, str]
    absorbed: list[str] = []
    demoted: list[str] = []
    standing: bool = False


class _MembersFile(Struct):
    version: int
    notes: msgspec.Raw = msgspec.Raw(b"null")
    making: msgspec.Raw = msgspec.Raw(b"{}")


METADATA = {
    "Agent": frozenset(_AgentFields.__struct_fields__),
    NOTE: frozenset(_NoteFields.__struct_fields__),
}
"""The closed sets of metadata. Other nodes have `KEPT_METADATA` at most."""
KEPT_METADATA = frozenset(_KeptFields.__struct_fields__)


def read_distilled(store: Store, key: str) -> Distilled | None:
    """None for a file that is missing or damaged: `distill` mends both. A newer format raises."""
    with suppress(DamagedError):
        return load_distilled(store.distilled(key))
    return None


def read_members(store: Store, key: str) -> dict[str, Members]:
    """By id, for every note and finding in the agent's file. Empty where the lists are missing or damaged."""
    with suppress(DamagedError):
        return load_members(store.members(key))[0]
    return {}


def load_distilled(path: Path) -> Distilled | None:
    with _decoding(path):
        if (data := _bytes(path, _LONGEST_FILE)) is None:
            return None
        text = data.decode().replace("\r\n", "\n")
        agent, *nodes = msgspec.json.decode(text, type=Graph).nodes
        if isinstance(version := agent.metadata.get("version"), int):
            documents.refuse_newer(path, version, VERSION)
        head = msgspec.convert(agent.metadata, _AgentFields)
        (profile,) = (Profile(one.id, one.name, one.description) for one in nodes if one.type == PROFILE)
        notes = [_note(one) for one in nodes if one.type == NOTE]
        findings = [_kept(one) for one in nodes if one.type not in (NOTE, PROFILE)]
        clock = _instant(head.distilled_through)
        return Distilled(head.agent_key, head.label, head.parent, clock, profile, notes, findings, len(text))


def load_members(path: Path) -> tuple[dict[str, Members], Making]:
    with _decoding(path):
        if (data := _bytes(path, _LONGEST_LISTS)) is None:
            return {}, Making()
        file = msgspec.json.decode(data, type=_MembersFile)
        documents.refuse_newer(path, file.version, VERSION)
        notes = msgspec.json.decode(file.notes, type=dict[str, _Lists])
        making = msgspec.json.decode(file.making, type=Making)
        return {note: _members(lists) for note, lists in notes.items()}, making


def encode_distilled(file: Distilled) -> bytes:
    head = _AgentFields(
        agent_key=file.key,
        label=file.label,
        parent=file.parent,
        distilled_through=to_iso(file.distilled_through),
    )
    agent = Node(agent_id(file.key), file.label, "Agent", "", msgspec.structs.asdict(head))
    profile = Node(file.profile.id, file.profile.title, PROFILE, file.profile.text, {"agent": file.key})
    topics = [_node(note) for note in file.notes if note.is_knowledge]
    rest = [_node(note) for note in file.notes if not note.is_knowledge]
    nodes = [agent, profile, *topics, *map(_node, file.findings), *rest]
    return graph.encode(Graph(nodes, [Edge(profile.id, agent.id, "describes")]))


def encode_members(members: Mapping[str, Members], making: Making) -> bytes:
    encode = msgspec.json.encode
    lines = (encode(note) + b":" + encode(_lists(members[note])) for note in sorted(members))
    return b'{"version":%d,"notes":{\n%s\n},\n"making":%s}\n' % (VERSION, b",\n".join(lines), encode(making))


def size_of(item: Note | Kept) -> int:
    """The characters that it adds to a file."""
    return len(graph.lines([_node(item)]).decode()) + 2


def length_of(text: str) -> int:
    """As it stands in a file, with its escapes."""
    return len(msgspec.json.encode(text).decode()) - 2


def _bytes(path: Path, limit: int) -> bytes | None:
    if not path.is_file():
        return None
    if path.is_symlink() or path.parent.is_symlink():
        raise ValueError("it is a symbolic link")
    if path.stat().st_size > limit:
        raise ValueError("it is far too large")
    return path.read_bytes()


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise DamagedError(path, error) from error


def _instant(text: str) -> int:
    """The round trip refuses an instant that could not be written again."""
    return from_iso(to_iso(from_iso(text)))


def _note(node: Node) -> Note:
    fields = msgspec.convert(node.metadata, _NoteFields)
    *same, first, through = msgspec.structs.astuple(fields)
    return Note(node.id, node.name, node.description, *same, _instant(first), _instant(through))  # type: ignore[call-arg]


def _kept(node: Node) -> Kept:
    fields = msgspec.convert(node.metadata, _KeptFields)
    first = _instant(fields.first_seen_at)
    return Kept(node.id, node.type, node.name, node.description, fields.agent, fields.content_hash, first)


def _node(item: Note | Kept) -> Node:
    metadata: dict[str, Any]
    if isinstance(item, Kept):
        fields = _KeptFields(item.agent, item.content_hash, to_iso(item.first_seen_at))
        return Node(item.id, item.title, item.type, item.text, msgspec.structs.asdict(fields))
    *same, first, through = msgspec.structs.astuple(item)[3:]
    metadata = dict(zip(_NoteFields.__struct_fields__, [*same, to_iso(first), to_iso(through)], strict=True))
    return Node(item.id, item.title, NOTE, item.body, metadata)


def _members(lists: _Lists) -> Members:
    refs = {node: Ref(node, content) for node, content in lists.members.items()}
    absorbed, demoted = ([refs[node] for node in nodes] for nodes in (lists.absorbed, lists.demoted))
    return Members(list(refs.values()), absorbed, demoted, lists.standing)


def _lists(members: Members) -> _Lists:
    absorbed, demoted = ([ref.node_id for ref in refs] for refs in (members.absorbed, members.demoted))
    hashes = {ref.node_id: ref.content_hash for ref in members.members}
    return _Lists(hashes, absorbed, demoted, members.standing)
