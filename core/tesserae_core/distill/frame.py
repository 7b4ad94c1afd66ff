"""The parts of a distilled file that are about the agent and the file: profile, activity and index."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from tesserae_core.compile.model import SessionInfo
from tesserae_core.distill import titles, tuning
from tesserae_core.distill.files import length_of, size_of
from tesserae_core.distill.minting import Entry, Mint
from tesserae_core.distill.model import PROFILE, Distilled, Members, Profile, Ref, lineage_key, note_id
from tesserae_core.distill.plan import Plan
from tesserae_core.distill.worth import best_first, worth_of
from tesserae_core.ids import node_id
from tesserae_core.instants import to_iso
from tesserae_core.words import one_line

BARE_INDEX_CHARS = 750
"""Holds an index note that has only its count, but for the agent's key."""
_PROFILE_STATEMENTS = 300
_COUNT_CHARS = 90
_NOTHING = "Nothing is left out."
_IN_REPORTS = "More is listed in the index notes of the agents that report to this one."


class Line(Struct, gc=False):
    """Something that did not fit: a finding with its repeats, or a report's note."""

    id: str
    title: str
    at: int
    members: list[Ref]


def profile(plan: Plan, label: str, reports: Sequence[str]) -> Profile:
    clusters = [topic.cluster for topic in plan.topics if topic.cluster.quotable]
    topics = sorted((one for one in clusters if one.pool == "topic"), key=lambda one: -worth_of(one))
    phrases = (titles.topic_phrase(best_first(one.quotable)) for one in topics[: tuning.PROFILE_TOPICS])
    said = best_first(one for cluster in clusters if cluster.pool != "command" for one in cluster.quotable)
    named = Counter(path for finding in plan.live for path in finding.files)
    parts = {
        "Knows about": "; ".join(dict.fromkeys(phrases))
        or ", ".join(titles.subjects(said[:_PROFILE_STATEMENTS], 8)),
        "Code": ", ".join(titles.subjects(said[:_PROFILE_STATEMENTS], 6, least=2, names=True)),
        "Files": ", ".join(path for path, _ in named.most_common(5)),
        "Reports": ", ".join(reports),
    }
    lines = [one_line(f"{name}: {items}", 300) for name, items in parts.items() if items]
    return Profile(
        node_id(PROFILE, plan.key), f"Expertise of {label}", "\n".join(lines) or "Nothing learned yet."
    )


def activity(sessions: Sequence[SessionInfo], mint: Mint) -> Entry:
    """Sessions are listed by their start, which stays put while they grow."""
    newest = sorted(sessions, key=lambda one: (-one.started, one.id))
    lines = (
        f"- {to_iso(one.started)[:10]} {one_line(one.title, 70)}".rstrip()
        for one in newest[: tuning.ACTIVITY_SESSIONS]
    )
    lists = Members([Ref(one.id, "") for one in newest])
    return Entry(mint.note("activity", "Recent sessions", "\n".join(lines), lists, newest[-1].started), lists)


def leaves_out(file: Distilled) -> bool:
    """Its agent, or one beneath it, knows more than the file quotes."""
    return any(note.kind == "index" and note.body != _NOTHING for note in file.notes)


def index(
    lines: Sequence[Line], others: Sequence[Entry], mint: Mint, room: int, *, more_below: bool
) -> Entry:
    """Newest first, as far as `room` goes. The rest become a count, and stay in the member lists."""
    lines = sorted(lines, key=lambda line: (-line.at, line.id))
    members = list({ref.node_id: ref for line in lines for ref in line.members}.values())
    lists = Members(members, demoted=members)
    first = lines[-1].at if lines else mint.clock
    bare = mint.note("index", "Also known", "", lists, first)
    room -= size_of(bare) + _COUNT_CHARS
    if room < 0:  # refs from a cloned file may be of any length
        bare.member_refs = []
    shown = []
    for line in lines:
        text = f"- {one_line(line.title, tuning.INDEX_TITLE_CHARS)} ({line.id})"
        if (room := room - length_of(text) - 2) < 0:
            break
        shown.append(text)
    if len(shown) < len(lines):
        shown.append(f"- and {len(lines) - len(shown):,} older: drill into this note to list them")
    note = mint.note(
        "index", bare.title, "\n".join(shown) or (_IN_REPORTS if more_below else _NOTHING), lists, first
    )
    note.member_refs = bare.member_refs
    ids = [entry.node.id for entry in others]
    if not members or note.id in ids:
        # Its members do not tell it from other notes, so the rest of the file does.
        note.lineage_key = lineage_key(ids)
        note.id = note_id(note.lineage_key)
    return Entry(note, lists)
