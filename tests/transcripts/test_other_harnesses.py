"""What holds for the Codex, Gemini and OpenCode readers alike: real corpora, and garbled records."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tesserae_core.transcripts.readers import codex, gemini, opencode
from tesserae_core.transcripts.readers.base import Cursor
from tests.support import codex as rollouts
from tests.support import gemini as chats
from tests.support import opencode as storages
from tests.support.corpora import install, needs_shared
from tests.support.readers import CWD, Folder, Reading, write_lines


@needs_shared
@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("session-bridge", {codex: 3, gemini: 4, opencode: 2}),
        ("irrlicht", {codex: 4, gemini: 4}),
        ("lantern", {opencode: 3}),
    ],
)
def test_corpora_give_their_sessions(home, corpus, expected):
    top = install(corpus, home)
    for reader, count in expected.items():
        reading = Reading(reader, home, top)
        assert (reading.roles(), reading.skipped) == ({None: count}, {})
        assert all(reading.said(key)[0][0] == "user" for key in reading.records)
        ids = [turn.id for key in reading.records for turn in reading.turns(key)]
        assert len(ids) == len(set(ids))


@needs_shared
def test_git_sync_gives_its_threads_and_the_reports_of_those_that_are_gone(home):
    reading = Reading(codex, home, install("git-sync", home))
    assert reading.roles() == {None: 3, "review": 5, "explorer": 4 + 8}
    assert not reading.skipped
    for key in reading.records:
        kinds = {kind for kind, _ in reading.said(key)}
        assert ("report" in kinds) == ("user" not in kinds) == ("subagent" in reading.facts(key))


ODD = st.sampled_from(
    [None, True, -1, 2**70, 1e300, "", "\0\udcb2", "../..", [], [[]], [None], {}, {"a": {}}]
)


def garble(value, data):
    """The value with one part of it, at any depth, replaced."""
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ODD)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = garble(value[key], data)
    return changed


def garble_lines(path, data, last):
    header, *records = map(json.loads, path.read_text().splitlines())
    write_lines(path, [header, *(garble(record, data) for record in records), last])


@settings(max_examples=60)
@given(st.data())
def test_garbled_codex_records_cost_only_themselves(home, data):
    path = rollouts.rollout(home, rollouts.exchange(11, "Go.", "Yes.", rollouts.WORK + rollouts.DELEGATION))
    garble_lines(path, data, {"type": "event_msg", "payload": {"type": "agent_message", "message": "Last."}})
    assert "Last." in [turn.text for turn in Reading(codex, home).turns(rollouts.MAIN)]


@settings(max_examples=60)
@given(st.data())
def test_garbled_gemini_records_cost_only_themselves(home, data):
    garble_lines(chats.chat(home, chats.STORY), data, chats.message(50, "user", "Last."))
    assert "Last." in [turn.text for turn in Reading(gemini, home).turns("main")]


@given(st.data(), st.sampled_from([1, 2]))
def test_garbled_opencode_rows_cost_only_themselves(tmp_path_factory, data, generation):
    home = tmp_path_factory.mktemp("home")
    storage = storages.Storage(home, generation)
    storage.session("s")
    storage.exchange("s", parts=[garble(part, data) for part in storages.PARTS])
    storage.exchange("s", 200, time={"created": data.draw(ODD)})
    storage.exchange("s", 300, prompt="Last.")
    storage.db.close()
    assert ("user", "Last.") in Reading(opencode, home).said("s")


def test_a_reply_in_a_new_shape_is_not_taken_for_silence(home):
    storage = storages.Storage(home)
    storage.session("s")
    storage.message("s", 1, "assistant", [{"type": "text", "words": "Hello."}])
    storage.db.close()
    sources = {
        codex: rollouts.rollout(home, [rollouts.event("agent_message", words="Hello.")]),
        gemini: chats.chat(home, [{"id": "m1", "type": "gemini", "words": "Hello."}]),
        opencode: storage.path,
    }
    for reader, source in sources.items():
        assert not reader.read(str(source), Cursor(), Folder(CWD)).quiet
