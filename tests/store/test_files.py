import shutil
import threading

import pytest

from tesserae_core.errors import StoreError
from tesserae_core.store import atomic, config
from tesserae_core.store.gate import gate
from tesserae_core.store.paths import Store, folder_name
from tesserae_core.store.sidecar import open_sidecar


def test_a_write_is_private_and_skipped_when_nothing_changes(tmp_path):
    path = tmp_path / "new" / "file"
    assert atomic.write(path, b"one")
    assert not atomic.write(path, [b"o", b"ne"])
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0
    assert [item.name for item in path.parent.iterdir()] == ["file"]


def test_folder_names_are_safe_and_distinct_where_case_is_ignored():
    roles = [
        "plan",
        "Plan",
        "a/b",
        "a_b",
        "a:b",
        "a+b",
        "../..",
        "검토",
        "설계",
        "x" * 400,
        "x" * 401,
        "end.",
    ]
    names = [folder_name(f"codex:me:{role}") for role in roles]
    assert len({name.lower() for name in names}) == len(roles)
    assert all(name.isascii() and len(name) < 120 and not set(name) & set('/\\:*?"<>|.') for name in names)


def test_the_archive_is_found_after_a_clean_and_a_move(store, tmp_path):
    with gate(store):
        archive = store.archive
    shutil.rmtree(store.folder)
    assert Store(store.root).archive == archive
    moved = store.root.rename(tmp_path / "moved")
    assert Store(moved).archive == archive
    with gate(Store(moved)):
        store.root.mkdir()
    assert Store(store.root).archive != archive


def test_a_copy_of_a_project_does_not_take_its_archive(store, tmp_path):
    with gate(store):
        pass
    assert Store(shutil.copytree(store.root, tmp_path / "copy")).archive != store.archive


def test_the_gate_admits_one_writer_and_may_be_entered_again(store):
    order = []

    def second():
        with gate(store):
            order.append("second")

    thread = threading.Thread(target=second)
    with gate(store), gate(store):
        thread.start()
        thread.join(0.2)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_a_link_in_the_store_is_refused(store, tmp_path):
    store.create()
    store.agents.symlink_to(tmp_path)
    with pytest.raises(StoreError, match="symbolic link"), gate(store):
        pass


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"bridges": true,\n}', "line 2, column 1: not valid JSON .a comma"),
        ('{"brigdes": true}', "unknown field `brigdes`"),
        ('{"agent_distill": {"enabled": "yes"}}', r"agent_distill\.enabled"),
        ('{"bridges": true, "bridges": false}', "appears twice"),
        ('{"version": 2, "more": 1}', "format version 2"),
        ('{"llm": {"provider": "openai"}}', "unknown field `llm`"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(store, text, cause):
    store.create()
    store.config.write_text(text)
    with pytest.raises(StoreError, match=f"config.json.*{cause}"):
        config.read_project_config(store)


def test_a_config_saved_on_windows_reads_as_a_clean_one(store):
    store.create()
    store.config.write_bytes(b'\xef\xbb\xbf{\r\n"bridges": true\r\n}\r\n')
    assert config.read_project_config(store).bridges


def test_a_damaged_sidecar_is_named_set_aside_and_recovered(store):
    store.create()
    with open_sidecar(store, write=True) as sidecar:
        sidecar.record_reads({f"Memo:{n:012}": n for n in range(2000)})
    cut = store.sidecar.read_bytes()[:-8192]
    store.sidecar.write_bytes(cut)
    with pytest.raises(StoreError, match=r"sidecar\.db\.damaged-1"), open_sidecar(store) as sidecar:
        sidecar.accesses()
    assert store.sidecar.with_name("sidecar.db.damaged-1").read_bytes() == cut
    with open_sidecar(store) as sidecar:
        assert len(sidecar.accesses()) > 1000


def test_tesserae_dir_may_not_be_a_folder_that_is_in_other_use(project, cli, monkeypatch):
    (project / "graph.json").write_text("mine")
    monkeypatch.setenv("TESSERAE_DIR", ".")
    result = cli("remember", "Staging resets on Sundays.")
    assert result.code == 1 and "new or empty folder" in result.err
    assert sorted(path.name for path in project.iterdir()) == [".git", "graph.json"]
