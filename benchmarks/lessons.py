"""The model-labelled lessons, and what it means for a text to carry one."""

import msgspec

from tests.support.corpora import SHARED

RECALL = SHARED / "recall"
PROSE_CHARS = {"entire-cli": 451_482, "git-sync": 536_936, "claude-code-log": 35_449}
"""The corpora that have lessons, each with the size of its prose and commands."""


class Lesson(msgspec.Struct):
    corpus: str
    kind: str
    lesson: str
    question: str
    evidence: list[str]
    role: str

    def carried_by(self, text: str) -> bool:
        plain = _plain(text)
        return any(_plain(evidence) in plain for evidence in self.evidence)


def lessons(corpus: str) -> list[Lesson]:
    every = msgspec.json.Decoder(Lesson).decode_lines((RECALL / "lessons.jsonl").read_bytes())
    return [lesson for lesson in every if lesson.corpus == corpus]


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("`", "").replace("*", "").split())
