"""The shape of a model's reply. It stands apart because pydantic is slow to load."""

from typing import Literal

from pydantic import BaseModel


class NoteReply(BaseModel):
    topic: int
    kind: Literal["runbook", "gotcha", "note"]
    title: str
    body: str
    citations: list[int]


class NotesReply(BaseModel):
    notes: list[NoteReply]
