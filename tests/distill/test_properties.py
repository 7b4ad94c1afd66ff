"""What holds for any org and any findings."""

import tempfile
from pathlib import Path
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.compile.model import NODE_TYPES
from tesserae_core.distill.files import read_members
from tesserae_core.distill.results import Options
from tesserae_core.distill.run import distill
from tesserae_core.store.paths import Store
from tesserae_core.store.sidecar import open_sidecar
from tests.distill.reading import file_of, listed, start_over, topics_of, written
from tests.support.lessons import Lessons, about, key, summarise
from tests.support.llm import FakeModel

ROLES = ["a", "b", "c", '"\\審' * 120]
odd = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=20)
texts = st.one_of(
    st.builds(about, st.integers(0, 30), st.sampled_from([1, 3, 30, 250])),
    st.lists(st.builds(lambda text, times: text * times, odd, st.sampled_from([1, 50, 200])), max_size=20),
    st.just([f"The heading of them all: {text}" for text in about(0, 300)]),
    st.just([f'{no}\x01"' * 900 for no in range(12)]),
)
session = st.tuples(
    st.sampled_from(ROLES), texts, st.integers(0, 400), st.sampled_from(sorted(NODE_TYPES)), st.floats(0.1, 1)
)
managers = st.tuples(*(st.sampled_from([None, "top", *ROLES[:no]]) for no in range(len(ROLES))))


@given(st.lists(session, min_size=1, max_size=6), managers, st.booleans())
def test_any_org_and_any_findings(sessions, parents, with_model):
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        lessons, own = Lessons(store), {}
        for one in sessions:
            own.setdefault(one[0], set()).update(lessons.add(*one))
        lessons.execute("UPDATE docs SET turn_ids = session")
        org = {role: parent for role, parent in zip(ROLES, parents, strict=True) if parent}
        lessons.org(**org)
        model = FakeModel(summarise) if with_model else None
        result = distill(store, Options(), model)
        assert "failed" not in {one.status for one in result.agents}

        for role in (role for role in [*ROLES, "top"] if store.distilled(key(role)).exists()):
            file, members = file_of(store, role), read_members(store, key(role))
            assert len(store.distilled(key(role)).read_text(encoding="utf-8")) <= 48_000
            assert own.get(role, set()) <= listed(store, role)
            ids = [one.id for one in [*file.notes, *file.findings]]
            assert sorted(ids) == sorted(members)
            assert all(note.quality == "llm" for note in file.notes if members[note.id].absorbed)
            reports = [one for one, parent in org.items() if parent == role and file_of(store, one)]
            beneath = [note for report in reports for note in topics_of(store, report)]
            assert all(note in beneath for note in file.notes if note.agent != file.key)
            assert {ref.node_id for note in beneath for ref in note.member_refs} <= listed(store, role)

        first = written(store)
        with open_sidecar(store, write=True) as sidecar:
            assert not sidecar.accesses()
        start_over(store)
        store.sidecar.unlink()
        with patch("time.time", lambda: 4e9), patch("time.time_ns", lambda: 4 * 10**18):
            distill(store, Options(), model)
        assert written(store) == first
        for path in store.folder.glob("watermarks/*"):
            path.unlink()
        assert distill(store, Options(), model).llm_calls == 0
        assert written(store) == first
