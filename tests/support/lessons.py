"""Findings put straight into a store's index, and a faithful scripted summariser.

Distillation is tested on exactly these findings, whatever the extraction rules would make of them. A compile
would replace them, so tests of edits and renames use transcripts instead.
"""

import json
import random
from contextlib import closing

from tesserae_core import ids
from tesserae_core.compile import schema
from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.compile.session import content_hash
from tesserae_core.instants import DAY, from_iso
from tesserae_core.store import archives, database
from tesserae_core.words import one_line

START = from_iso("2026-03-02T09:00:00")


def key(role):
    return role if ":" in role else f"claude-code:me:{role}"


class Lessons:
    def __init__(self, store):
        self.store = store
        self.sessions = 0
        store.create()
        archives.claim(store.archive, store.root, store.folder)

    def add(self, role, texts, day=0, kind="cause", confidence=0.5):
        """One session, with a finding for each text or (kind, text). Returns their ids."""
        return self.add_many([(role, texts, day, kind, confidence)])

    def add_many(self, sessions):
        made = []
        with self._db() as db, database.transaction(db):
            for role, texts, day, usual, confidence in sessions:
                self.sessions += 1
                agent, at = key(role), START + int(day * DAY) + self.sessions
                session = ids.node_id("Session", self.store.root.name, str(self.sessions))
                no = db.execute(
                    "INSERT INTO sessions(id, agent, native, title, started, ended, turns) "
                    "VALUES (?,?,?,?,?,?,1)",
                    (session, agent, session, f"Session {self.sessions}", at, at),
                ).lastrowid
                for position, item in enumerate(texts):
                    kind, text = (usual, item) if isinstance(item, str) else item
                    made.append(ids.node_id(NODE_TYPES[kind], session, str(position)))
                    db.execute(
                        "INSERT INTO docs(id, kind, agent, session, position, start, at, speaker, "
                        "confidence, fingerprint, content_hash, turn_ids, files, title, text) "
                        "VALUES (?,?,?,?,?,0,?,'assistant',?,?,?,?,'',?,?)",
                        (
                            *(made[-1], kind, agent, no, position, at, confidence, ids.number(kind, text)),
                            *(content_hash(text), made[-1], one_line(text, 80), text),
                        ),
                    )
            self._total(db)
        return made

    def execute(self, statement, *values):
        with self._db() as db:
            db.execute(statement, values)
            self._total(db)

    def org(self, **parents):
        """`org(reviewer="lead")` declares both."""
        agents = {key(role): {} for role in parents.values()}
        agents |= {key(role): {"parent": key(parent)} for role, parent in parents.items()}
        self.store.agents.mkdir(exist_ok=True)
        self.store.registry.write_text(json.dumps({"version": 1, "agents": agents}))

    def _db(self):
        return closing(database.open_derived(self.store.index, schema.SCHEMA, schema.VERSION))

    def _total(self, db):
        schema.put(db, "archive", self.store.seal)
        db.execute("DELETE FROM agents")
        rows = db.execute(
            "SELECT s.agent, count(DISTINCT s.no), count(d.no), total(length(text)), max(ended), "
            "group_concat(s.id || coalesce(d.id || pinned, '')) FROM sessions AS s "
            "LEFT JOIN docs AS d ON d.session = s.no AND status = 'live' GROUP BY 1"
        ).fetchall()
        for agent, sessions, findings, chars, clock, digest in rows:
            totals = (agent, sessions, findings, int(chars), clock, ids.digest(digest))
            db.execute("INSERT INTO agents VALUES (?,?,?,?,?,?)", totals)


def word(number):
    """A pronounceable word that no other number gives."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
    return "".join(syllables[number // 52**place % 52] for place in range(3)) + "k"


def about(topic, count, first=0, words=24):
    """Statements that share a vocabulary with each other, and none with another topic's."""
    found = []
    for no in range(first, first + count):
        chosen = random.Random(f"{topic} {no}").sample(range(1, 40), words)
        found.append(f"The {word(topic * 40)} {' '.join(word(topic * 40 + n) for n in chosen)} at step {no}.")
    return found


def summarise(prompt, **changes):
    """A model that cites every finding, and words each note from its topic's first and last."""
    notes = []
    for topic in json.loads(prompt)["topics"]:
        findings = topic["findings"]
        body = "\n".join(dict.fromkeys([findings[0]["text"], findings[-1]["text"]]))
        title = " ".join(findings[0]["text"].replace("`", "").split()[:4])
        note = {"topic": topic["topic"], "kind": "note", "title": title, "body": body}
        notes.append(note | {"citations": [one["n"] for one in findings]} | changes)
    return {"notes": notes}
