import io
import json
import shlex
import sys

import pytest

from tesserae_core.api.connecting import Connecting
from tesserae_core.errors import StoreError
from tesserae_core.org.keys import HARNESSES

every = pytest.mark.parametrize("harness", HARNESSES)
THEIRS = {
    ".mcp.json": b'\xef\xbb\xbf{\r\n    "mcpServers": {}\r\n}\r\n',
    ".claude/settings.json": b'{"autoMemoryEnabled":true, "hooks": {"Stop": [{"hooks": [{"command":"x"}]}]}}',
    ".codex/config.toml": b'# mine\nmodel = "x"\n',
    ".codex/hooks.json": b"{}",
    ".gemini/settings.json": b'{\n  // mine\n  "ui": {"theme": "x"}\n}\n',
    "opencode.jsonc": b'{\n\t"instructions": ["AGENTS.md"], // mine\n}\n',
}


def contents(project):
    found = (path for path in project.rglob("*") if not {".git", ".tesserae"} & set(path.parts))
    return {path: (path.is_file() and path.read_bytes(), path.stat().st_mode) for path in found}


def put(project, name, data):
    (project / name).parent.mkdir(exist_ok=True)
    (project / name).write_bytes(data)
    return project / name


@every
@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["fresh", "existing"])
def test_connect_is_idempotent_and_undoes_itself(cli, project, store, harness, theirs):
    for name, data in theirs.items():
        put(project, name, data).chmod(0o666)
    before = contents(project)
    assert cli("connect", harness, "--yes", "--json").json["changes"]
    connected = contents(project)
    assert all(connected[path][1] == mode for path, (_, mode) in before.items())
    assert (store.folder / "brief.md").exists() == (harness == "opencode")
    assert "already" in cli("connect", harness).out and contents(project) == connected
    assert cli("connect", harness, "--remove", "--yes").code == 0
    assert contents(project) == before and not (store.folder / "brief.md").exists()
    assert "not connected" in cli("connect", harness, "--remove").out


def test_without_a_terminal_it_shows_the_change_and_makes_none(cli, project, home):
    result = cli("connect", "claude-code")
    assert result.code == 1 and "--yes" in result.err and '+    "tesserae": {' in result.out
    assert [path.name for path in project.iterdir()] == [".git"] and not list(home.iterdir())


@pytest.mark.parametrize(("answer", "made"), [("y\n", True), ("\n", False)])
def test_on_a_terminal_it_asks(cli, project, monkeypatch, answer, made):
    typed = io.StringIO(answer)
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    cli("connect", "gemini")
    assert (project / ".gemini").exists() == made


def test_what_the_user_added_meanwhile_survives_an_update_and_removal(cli, project, monkeypatch):
    cli("connect", "gemini", "--yes")
    path = project / ".gemini/settings.json"
    settings = json.loads(path.read_text())
    settings["mcpServers"]["tesserae"] |= {"trust": True, "env": {"MINE": "1"}}
    settings["hooks"]["SessionStart"][0]["hooks"].append({"command": "mine"})
    path.write_text(json.dumps(settings))
    monkeypatch.setattr(sys, "executable", "/moved/python")
    cli("connect", "gemini", "--yes")
    assert path.read_text() == json.dumps(settings).replace(
        settings["mcpServers"]["tesserae"]["command"] + '"', '/moved/python"'
    ).replace(settings["mcpServers"]["tesserae"]["command"] + " ", "/moved/python ")
    cli("connect", "gemini", "--remove", "--yes")
    assert json.loads(path.read_text()) == {"hooks": {"SessionStart": [{"hooks": [{"command": "mine"}]}]}}


def test_a_clone_can_remove_what_another_machine_wrote(cli, project, tmp_path, monkeypatch):
    put(project, ".mcp.json", b'{"a": 1}')
    cli("connect", "claude-code", "--yes")
    monkeypatch.setenv("HOME", str(tmp_path / "other"))
    assert cli("connect", "claude-code", "--remove", "--yes").code == 0
    assert (project / ".mcp.json").read_text() == '{"a": 1}'
    assert not (project / ".claude/settings.json").exists()


def test_odd_paths_and_the_stores_place_reach_the_hook_as_they_are(cli, tmp_path, monkeypatch):
    root = (tmp_path / 'it\'s `a` $(b) "가"').resolve()
    root.mkdir()
    monkeypatch.setenv("TESSERAE_DIR", "my store")
    cli("connect", "claude-code", "--yes", "--project", root)
    hooks = json.loads((root / ".claude/settings.json").read_text())["hooks"]
    assert list(hooks) == ["SessionStart", "SubagentStart", "Stop"]
    assert shlex.split(hooks["Stop"][0]["hooks"][0]["command"]) == [
        f"TESSERAE_DIR={root}/my store",
        *(sys.executable, "-P", "-m", "tesserae_tui", "refresh", "--hook", "--project", str(root)),
    ]


def test_a_path_that_the_harness_would_expand_is_refused(cli, tmp_path):
    (root := tmp_path / "$HOME").mkdir()
    assert "would not read" in cli("connect", "gemini", "--yes", "--project", root).err


@pytest.mark.parametrize(
    ("harness", "name", "data", "said"),
    [
        ("claude-code", ".claude/settings.json", b'{\n  "a": 1\n  "b": 2}', "line 3, column 3"),
        ("claude-code", ".claude/settings.json", b'{\n"hooks": []}', "`hooks`, on line 2, must be an object"),
        ("claude-code", ".mcp.json", b'{"mcpServers": {}, "mcpServers": {}}', "twice"),
        ("claude-code", ".mcp.json", b'{"mcpServers": {"tesserae": {"command": "x"}}}', "did not write"),
        ("claude-code", ".mcp.json", b"[" * 9999, "too deeply"),
        ("claude-code", ".claude", b"", "not a folder"),
        ("gemini", ".gemini/settings.json", b"\xff\xfe{", "not UTF-8"),
        ("codex", ".codex/config.toml", b"a = 1\nb =\n", "line 2"),
        ("codex", ".codex/config.toml", b"mcp_servers = 1", "must be a table"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_refused_with_place_and_cause(cli, project, harness, name, data, said):
    path = put(project, name, data)
    before = contents(project)
    result = cli("connect", harness, "--yes")
    assert result.code == 1 and str(path) in result.err and said in result.err
    assert contents(project) == before


@pytest.mark.parametrize("name", [".claude", ".mcp.json"])
def test_a_link_out_of_the_project_is_refused(cli, project, tmp_path, name):
    outside = put(tmp_path, "outside/file", b"{}")
    (project / name).symlink_to(outside.parent if name == ".claude" else outside)
    assert "symbolic link" in cli("connect", "claude-code", "--yes").err
    assert list(outside.parent.iterdir()) == [outside] and outside.read_bytes() == b"{}"


def test_a_link_inside_the_project_stays_a_link(cli, project):
    real = put(project, "shared/mcp.json", b"{}")
    (project / ".mcp.json").symlink_to(real)
    cli("connect", "claude-code", "--yes")
    assert (project / ".mcp.json").is_symlink() and "tesserae" in real.read_text()


def test_an_edit_made_while_the_question_is_open_is_not_overwritten(project, store):
    plan = Connecting(store).plan("claude-code")
    path = put(project, ".claude/settings.json", b'{"new": 1}')
    with pytest.raises(StoreError, match="changed meanwhile"):
        Connecting(store).apply(plan)
    assert path.read_bytes() == b'{"new": 1}' and not (project / ".mcp.json").exists()
