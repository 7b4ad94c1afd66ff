"""Compiling one session: pure work on its archive file, so that several can run at once."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from tesserae_core import ids
from tesserae_core.compile import passages
from tesserae_core.compile.findings.extract import extract
from tesserae_core.compile.findings.sameness import fingerprint
from tesserae_core.compile.model import NODE_TYPES, PASSAGE
from tesserae_core.compile.turns import LONGEST_EPISODE, episodes, standing, without_echoes
from tesserae_core.transcripts import archive
from tesserae_core.transcripts.model import Session, Turn
from tesserae_core.words import one_line, terms

_PATH = re.compile(r"(?<![\w./@-])[\w./@-]{1,200}\.[A-Za-z]\w{0,7}(?![\w/-])")
_FILES_A_FINDING = 5


class Shared(NamedTuple):
    """The turns of a session whose ids an earlier session holds too."""

    copies: frozenset[str] = frozenset()
    """These say the same, and belong to the earlier one."""
    renamed: Mapping[str, str] = {}
    """These say something else, so their nodes are named after another id."""


class Job(NamedTuple):
    sessions: Path
    name: str
    shared: Shared
    digests: dict[int, str]
    """Of the episodes that the index holds."""


class Doc(NamedTuple):
    """A row of the index's `docs`."""

    id: str
    position: int
    start: int
    end: int
    at: int
    speaker: str
    turn_ids: str
    text: str
    kind: str | None = None
    title: str = ""
    weight: float | None = None
    fingerprint: int | None = None
    content_hash: str | None = None
    files: str = ""


class Episode(NamedTuple):
    no: int
    digest: str
    docs: list[Doc]
    terms: list[str]
    edited: list[str]


class Compiled(NamedTuple):
    title: str
    started: int
    ended: int
    turns: int
    episodes: int
    changed: list[Episode]


def compile_session(job: Job) -> Compiled:
    session = archive.load(job.sessions, job.name)
    if not session:
        return Compiled("", 0, 0, 0, 0, [])
    held = standing(session.turns)
    own = [turn for turn in held if turn.id not in job.shared.copies]
    subagent, checkout = bool(session.facts.get("subagent")), _checkout(session)
    # A fork that added nothing is still a session. The copy of a sub-agent's run inside it is not.
    turns = own if own or subagent else held
    if not turns:
        return Compiled("", 0, 0, 0, 0, [])
    runs = list(episodes(without_echoes(own)))
    changed = []
    for no, run in enumerate(runs):
        names = [job.shared.renamed.get(turn.id, turn.id) for turn in run]
        digest = sha256(msgspec.msgpack.encode((run, names, subagent, checkout))).hexdigest()[:16]
        if job.digests.get(no) != digest:
            edited = sorted({turn.text for turn in run if turn.kind == "edit"})
            docs = _docs(run, names, no * LONGEST_EPISODE, subagent, _Files(checkout, edited))
            changed.append(
                Episode(no, digest, docs, [searchable(doc.title, doc.text) for doc in docs], edited)
            )
    title = one_line(session.facts.get("title", ""), 80)
    return Compiled(title, turns[0].at, turns[-1].at, len(turns), len(runs), changed)


def searchable(title: str, text: str) -> str:
    """What the index is told of a doc. It must be told the same again to forget it."""
    return " ".join(terms(text if title.rstrip("…") in text else f"{title} {text}"))


def content_hash(text: str) -> str:
    return ids.digest(text)[:12]


class _Files:
    """Finds the project's files that a text names."""

    def __init__(self, checkout: str, edited: list[str]) -> None:
        self._checkout = f"{checkout}/"
        self._edited = {path.rpartition("/")[2]: path for path in edited}

    def named_in(self, text: str) -> list[str]:
        found: dict[str, None] = {}
        for path in _PATH.findall(" ".join(word for word in text.split() if "." in word[:-1])):
            path = path.removeprefix(self._checkout).removeprefix("./")
            if "/" not in path:
                path = self._edited.get(path, "")
            if path and not path.startswith(("/", "..")):
                found[path] = None
        return list(found)[:_FILES_A_FINDING]


def _docs(run: Sequence[Turn], names: list[str], position: int, subagent: bool, files: _Files) -> list[Doc]:
    docs = []
    places: dict[str, tuple[int, Turn, str]] = {}
    for turn, name in zip(run, names, strict=True):
        places[turn.id] = (position, turn, name)
        spans = list(passages.spans(turn))
        for start, end in spans:
            node = ids.node_id(PASSAGE, name, str(start))
            docs.append(Doc(node, position, start, end, turn.at, turn.kind, turn.id, turn.text[start:end]))
        position += bool(spans)
    for found in extract(run, subagent=subagent):
        place, turn, name = places[found.turn_ids[0]]
        docs.append(
            Doc(
                ids.node_id(NODE_TYPES[found.kind], name, str(found.start)),
                *(place, found.start, found.end, turn.at, turn.kind, "\n".join(found.turn_ids), found.text),
                *(found.kind, found.title, round(found.weight, 3), fingerprint(found.kind, found.text)),
                *(content_hash(found.text), "\n".join(files.named_in(found.text))),
            )
        )
    return docs


def _checkout(session: Session) -> str:
    """The top of the checkout as the transcript spells it."""
    return session.facts.get("cwd", "").removesuffix("/" + session.facts.get("folder", "."))
