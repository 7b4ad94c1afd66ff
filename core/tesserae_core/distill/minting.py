"""Making a note from its members. Its identity is their ids, never its wording."""

from collections.abc import Iterable

from msgspec import Struct

from tesserae_core.compile.model import Finding
from tesserae_core.distill import tuning
from tesserae_core.distill.model import Kept, Members, Note, NoteKind, Quality, Ref, lineage_key, note_id
from tesserae_core.ids import digest


class Entry(Struct):
    """A node of a distilled file, with all that lies beneath it."""

    node: Note | Kept
    lists: Members

    @property
    def text(self) -> str:
        return self.node.body if isinstance(self.node, Note) else self.node.text


class Mint(Struct):
    agent: str
    clock: int

    def note(
        self,
        kind: NoteKind,
        title: str,
        body: str,
        lists: Members,
        first_seen_at: int,
        quality: Quality = "structural",
    ) -> Note:
        lineage = lineage_key(ref.node_id for ref in lists.members)
        return Note(
            id=note_id(lineage),
            title=title,
            body=body,
            agent=self.agent,
            kind=kind,
            lineage_key=lineage,
            content_hash=wording_hash(title, body),
            member_count=len(lists.members),
            member_refs=lists.members[: tuning.REFS_SHOWN],
            absorbed_refs=lists.absorbed[: tuning.REFS_SHOWN],
            quality=quality,
            first_seen_at=first_seen_at,
            distilled_through=self.clock,
        )

    def kept(self, finding: Finding) -> Kept:
        return Kept(
            finding.id,
            finding.type,
            finding.title,
            finding.text,
            self.agent,
            finding.content_hash,
            finding.at,
        )


def wording_hash(title: str, body: str) -> str:
    return digest(title, body)[:12]


def refs(findings: Iterable[Finding]) -> list[Ref]:
    return [Ref(finding.id, finding.content_hash) for finding in findings]
