import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesserae_core.ops.connect import entries, jsonc
from tesserae_core.ops.connect.json_settings import JsonSettings
from tesserae_core.ops.connect.toml_settings import TomlSettings

GAPS = st.sampled_from(
    ["", " ", "\n", "\n  ", " \n\n\t", " // a, } \n", " /* ] */ ", "\n// b\n", " /*\n*/ \n"]
)
THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo //é"}]}
GROUPS = st.sampled_from([[], [THEIR_HOOK], [{"hooks": []}, THEIR_HOOK]])
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "theme": st.sampled_from(["a // b", 1.5, None, [{}]]),
        "mcpServers": st.sampled_from([{}, {"other": {"command": "x"}}]),
        "hooks": st.fixed_dictionaries({}, optional={"SessionStart": GROUPS, "BeforeTool": GROUPS}),
        "instructions": st.sampled_from([[], ["AGENTS.md"]]),
    },
)


def spell(value, draw):
    """JSON in any layout, with comments and trailing commas."""
    if not isinstance(value, dict | list):
        return json.dumps(value)
    pairs = value.items() if isinstance(value, dict) else [(None, item) for item in value]
    items = [
        draw(GAPS) + (f'"{key}": ' if key else "") + spell(item, draw) + draw(GAPS) for key, item in pairs
    ]
    inner = ",".join(items) + ("," if items and draw(st.booleans()) else "") + draw(GAPS)
    return f"{{{inner}}}" if isinstance(value, dict) else f"[{inner}]"


def wanted(store):
    return [*entries.connection(store, "gemini", remove=False).popitem()[1], entries.Instruction("brief.md")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@given(settings=SETTINGS, data=st.data())
def test_any_json_layout_gains_our_entries_and_is_restored(store, newline, settings, data):
    text = (data.draw(GAPS) + spell(settings, data.draw) + data.draw(GAPS)).replace("\n", newline)
    empties = {}
    added = JsonSettings(text, empties).add(wanted(store))
    value = jsonc.parse(added).value
    assert list(value["mcpServers"]) == [*settings.get("mcpServers", {}), "tesserae"]
    assert value["hooks"]["SessionStart"][:-1] == settings.get("hooks", {}).get("SessionStart", [])
    assert "\r" not in text or added.count("\n") == added.count("\r\n")
    assert JsonSettings(added, {}).add(wanted(store)) == added
    assert JsonSettings(added, empties).remove(wanted(store)) == text


@pytest.mark.parametrize("text", ["", "\n", "// only a comment", "/* c */\r\n"])
def test_a_file_with_no_value_is_restored(store, text):
    empties = {}
    added = JsonSettings(text, empties).add(wanted(store))
    assert "tesserae" in jsonc.parse(added).value["mcpServers"]
    assert JsonSettings(added, empties).remove(wanted(store)) == text


def test_new_lines_follow_the_files_indent_and_a_comment_stays_on_its_line():
    text = '{\n\t"a": 1 // why\n}'
    assert jsonc.append(text, jsonc.parse(text), "b", [2]) == '{\n\t"a": 1, // why\n\t"b": [\n\t\t2\n\t]\n}'


@given(data=st.data(), place=st.integers(0, 2))
def test_removing_any_item_leaves_the_others(data, place):
    text = spell([0, 1, 2], data.draw)
    box = jsonc.parse(text)
    assert jsonc.parse(jsonc.remove(text, box, box.items[place])).value == [n for n in range(3) if n != place]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n\n",
        'model = "x" # mine',
        '# top\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y"\n\n[tools]\na = 1\n\n# end\n\n',
        "[mcp_servers]\n",
        'mcp_servers.other.command = "y"\n',
        'mcp_servers = {other = {command = "y"}}\n',
        'mcp_servers = { other = { command = "y" } }\n',
        'note = """\n[mcp_servers.tesserae]\nx\n"""\n',
    ],
)
def test_any_toml_layout_gains_our_server_and_is_restored(store, text, newline):
    text = text.replace("\n", newline)
    server = [entries.server(store, "codex")]
    added = TomlSettings(text).add(server)
    before, after = tomllib.loads(text), tomllib.loads(added)
    assert after["mcp_servers"].pop("tesserae") == server[0].fields
    assert after == {"mcp_servers": {}} | before
    assert TomlSettings(added).add(server) == added
    assert TomlSettings(added).remove(server) == text


def test_toml_written_after_our_server_stays(store):
    server = [entries.server(store, "codex")]
    theirs = '\n# about tools\n[tools]\nlist = [\n["a"]]\n'
    added = TomlSettings("a = 1\n").add(server) + '\n[mcp_servers.tesserae.env]\nA = "b"\n' + theirs
    assert TomlSettings(added).remove(server) == "a = 1\n" + theirs
