"""What a distilled file and its member lists hold. Instants are milliseconds, as everywhere inside."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Literal

from msgspec import Struct

NOTE = "DistilledNote"
PROFILE = "ExpertiseProfile"

NoteKind = Literal["runbook", "gotcha", "note", "index", "activity", "arbitration"]
Quality = Literal["structural", "llm", "fallback"]


class Ref(Struct, frozen=True, gc=False):
    """An L0 node, and its content when the note was made. A session's hash is empty."""

    node_id: str
    content_hash: str


class Note(Struct):
    id: str
    title: str
    body: str
    agent: str
    """Who learned it. In a manager's file that may be any agent beneath."""
    kind: NoteKind
    lineage_key: str
    content_hash: str
    member_count: int
    member_refs: list[Ref]
    """The best few. `files.read_members` has them all."""
    absorbed_refs: list[Ref]
    quality: Quality
    first_seen_at: int
    distilled_through: int

    @property
    def is_knowledge(self) -> bool:
        """Whether it is about a topic, as opposed to being about the file."""
        return self.kind not in ("index", "activity")


class Kept(Struct):
    """A finding that stands in a distilled file in full, under its L0 id and type."""

    id: str
    type: str
    title: str
    text: str
    agent: str
    content_hash: str
    first_seen_at: int


class Profile(Struct):
    id: str
    title: str
    text: str


class Distilled(Struct):
    key: str
    label: str
    parent: str
    distilled_through: int
    """The corpus clock, or 0 with no session beneath."""
    profile: Profile
    notes: list[Note]
    """Best first; the index and activity notes come last."""
    findings: list[Kept]
    chars: int = 0
    """The length of the file that this was read from."""


class Members(Struct):
    """One note's full lists, best first."""

    members: list[Ref]
    """Every L0 node beneath the note: findings, or sessions for the activity note."""
    absorbed: list[Ref] = []
    """Members that the note stands in for in its agent's default reads."""
    demoted: list[Ref] = []
    """Members whose text is nowhere in the file. For the index note, that is all of them."""
    standing: bool = False
    """Whether the note holds what the user wrote or pinned."""

    @classmethod
    def named_by(cls, note: Note) -> "Members":
        """As much of the lists as the note's own refs tell."""
        return cls(list(dict.fromkeys(note.member_refs + note.absorbed_refs)), note.absorbed_refs)


class Worded(Struct, array_like=True):
    """What it takes to use a model's note again from the file, should the cache lack it."""

    wording: str
    """The note's content hash."""
    cited: list[str]
    base: int


class Making(Struct, omit_defaults=True):
    """What one distillation of an agent hands to the next, beside the member lists."""

    clock: int = 0
    """The agent's own corpus clock."""
    recipe: str = ""
    """Stands for the prompt, the model and the guidance."""
    replies: dict[str, Worded] = {}
    fallbacks: list[str] = []
    """Both by cache key."""
    faded: list[str] = []
    inherited: list[str] = []
    """Nodes that were distilled on another machine, whose sessions are not here."""


def lineage_key(ids: Iterable[str]) -> str:
    return sha256("\n".join(sorted(ids)).encode()).hexdigest()


def note_id(lineage: str) -> str:
    return f"{NOTE}:{lineage[:12]}"
