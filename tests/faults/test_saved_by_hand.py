"""Settings as people and their editors save them: they work, or the file, place and cause are named."""

import json

import pytest

from tesserae_core import TesseraeError
from tesserae_core.distill.watermarks import read_guidance
from tesserae_core.limits import QUERY_CHARS, SETTINGS_BYTES
from tesserae_core.org.chart import read_chart
from tesserae_core.org.registry import read_registry
from tesserae_core.store import atomic, config
from tests.support.children import run

KEY = "codex:me:lead"
PLACE = f'in agents["{KEY}"]'


def registry(entry):
    return json.dumps({"version": 1, "agents": {"codex:me:other": {}, KEY: entry}}, indent=2)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (registry({"parnet": "org:root"}), f"{PLACE}: unknown field `parnet` (did you mean `parent`?)"),
        (registry({"Label": "x"}), "did you mean `label`?"),
        (registry({"notes": "x"}), "the fields are label, parent, aliases, match"),
        (
            registry({"match": [{"cwd": "a"}, {"sub_agent": "b"}]}),
            f"{PLACE}.match[1]: unknown field `sub_agent`",
        ),
        (registry({"match": {"cwd": 3}}), f"{PLACE}.match.cwd: Expected `str | null`, got `int`"),
        (registry({"aliases": "codex:me:old"}), f"{PLACE}.aliases: Expected `array`"),
        (registry({"match": {"harness": "claude"}}), 'names "claude", none of claude-code'),
        (registry({"label": "\ud800"}), "surrogates not allowed"),
        (registry({}).replace(f'"{KEY}', f'" {KEY}'), "begins with a space"),
        (registry({}).replace("{}\n", "{},\n"), "line 6, column 3: not valid JSON (a comma"),
        ("// mine\n{}", "line 1, column 1: not valid JSON (JSON has no comments)"),
        ("{'version': 1}", "straight double quotes"),
        ("{“version”: 1}", "straight double quotes"),
        ("```json\n{}\n```", "a Markdown fence"),
        ("\n", "the file is empty"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * (SETTINGS_BYTES + 1), "limit of 8 MB", id="large"),
    ],
)
def test_a_slip_in_the_registry_is_named(store, text, told):
    atomic.write(store.registry, text.encode())
    with pytest.raises(TesseraeError) as raised:
        read_registry(store)
    assert str(raised.value).startswith(str(store.registry)) and told in str(raised.value)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('{"llm": {"baseUrl": "x"}}', "in llm: unknown field `baseUrl` (did you mean `base_url`?)"),
        ('{"homes": [{"harness": "codex"}]}', "in homes[0]: Object missing required field `path`"),
        ('{"llm": {"timeout": Infinity}}', "in llm.timeout: Expected `float` <="),
    ],
)
def test_a_slip_in_the_users_config_is_named(text, told):
    atomic.write(config.user_config_path(), text.encode())
    with pytest.raises(TesseraeError) as raised:
        config.read_user_config()
    assert told in str(raised.value)


def test_files_saved_on_windows_read_as_clean_ones(store):
    for path, text in (
        (store.registry, registry({"label": "Chef\nd’équipe"})),
        (store.guidance(KEY), "A\nb\n"),
    ):
        atomic.write(path, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_chart(store, []).label(KEY) == "Chef d’équipe"
    assert read_guidance(store, KEY) == "A\nb"
    store.guidance(KEY).write_text("A", encoding="utf-16")
    with pytest.raises(TesseraeError, match="Save it as UTF-8"):
        read_guidance(store, KEY)


@pytest.mark.parametrize("command", ["query", "context", "ask", "remember"])
def test_a_text_past_the_limit_is_refused_with_the_limit(furnished, command):
    result = run(command, "word " * QUERY_CHARS)
    assert result.code == 1 and ",000 characters" in result.err


def test_a_deeply_nested_transcript_record_costs_only_itself(chat, furnished):
    with chat.path.open("a") as file:
        file.write('{"type":"user","message":' + "[" * 100_000 + "]" * 100_000 + "}\n")
    chat.user("Never push to main directly.")
    assert run("refresh", "--json").json["skipped_records"] == 1
    assert "Never push to main" in run("brief").out
