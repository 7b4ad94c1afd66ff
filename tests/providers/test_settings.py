import io
import json

import pytest

from tesserae_core.api.settings import Settings
from tesserae_core.providers.configured import configured_model
from tesserae_core.store.archives import read_card
from tesserae_core.store.config import read_project_config, user_config_path
from tests.support.claude import Transcript
from tests.support.llm import UNAUTHORIZED, Server, in_turn

pytestmark = pytest.mark.usefixtures("project")
LOCAL = "http://127.0.0.1:1/v1"


def shown(cli):
    return {one["key"]: (one["value"], one["source"]) for one in cli("config", "--json").json}


def test_no_model_is_used_until_the_user_picks_one(monkeypatch, store):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ambient")
    store.create()
    store.config.write_text(json.dumps({"llm": {"provider": "openai", "model": "m", "base_url": LOCAL}}))
    assert configured_model() is None


def test_choosing_a_model_and_refreshing_spends_nothing(cli, home, project, store):
    Transcript(home, project).user("Never run migrations while the worker is up.")
    store.create()
    store.config.write_text('{"agent_distill": {"enabled": true}}')  # as a cloned project may say
    with Server() as server:
        assert (
            cli("config", "llm", "--provider", "openai", "--model", "m", "--base-url", server.url).code == 0
        )
        assert cli("refresh").code == 0
    assert not server.requests and cli("usage", "--json").json["calls"] == 0
    assert shown(cli)["agent_distill.consent"][0] is False


def test_a_vendors_variable_goes_only_to_that_vendor(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    Settings().choose_llm("openai", "m")
    assert configured_model().endpoint.key == "ambient"
    assert shown(cli)["llm.api_key"] == ("********", "OPENAI_API_KEY")
    Settings().set("llm.base_url", LOCAL)
    assert configured_model().endpoint.key is None


@pytest.mark.parametrize(("field", "value"), [("base_url", "http://127.0.0.1:2"), ("provider", "anthropic")])
@pytest.mark.parametrize("by_variable", [True, False])
def test_a_saved_key_never_follows_to_another_endpoint(monkeypatch, field, value, by_variable):
    Settings().choose_llm("openai", "m", LOCAL, "sk-saved")
    monkeypatch.setenv("TESSERAE_LLM_MODEL", "other")
    assert configured_model().endpoint.key == "sk-saved"
    if by_variable:
        monkeypatch.setenv(f"TESSERAE_LLM_{field.upper()}", value)
    else:
        Settings().set(f"llm.{field}", value)
    assert configured_model().endpoint.key is None


def test_a_key_from_stdin_is_kept_private_tested_and_counted(cli, monkeypatch, store):
    store.create()
    monkeypatch.setattr("sys.stdin", io.StringIO("sk-piped\n"))
    with Server(in_turn({"word": "hello"}, UNAUTHORIZED)) as server:
        options = ("--provider", "openai", "--model", "m", "--base-url", server.url, "--key-stdin")
        results = [
            cli("config", "llm", *options),
            cli("config", "test"),
            cli("config", "test"),
            cli("config"),
        ]
    assert [result.code for result in results] == [0, 0, 1, 0] and "401" in results[2].err
    assert server.requests[0].headers["authorization"] == "Bearer sk-piped"
    assert "sk-piped" not in str(results) and user_config_path().stat().st_mode & 0o077 == 0
    (row,) = cli("usage", "--json").json["rows"]
    assert (row["purpose"], row["calls"], row["unanswered"], row["output_tokens"]) == ("test", 2, 1, 5)
    assert "total" in cli("usage").out


def test_settings_show_their_source(cli, monkeypatch):
    cli("config", "set", "llm.timeout", "30")
    cli("config", "set", "bridges", "true")
    monkeypatch.setenv("TESSERAE_LLM_MODEL", "m")
    found = shown(cli)
    assert (found["llm.timeout"], found["bridges"]) == ((30, "user"), (True, "project"))
    assert found["llm.model"] == ("m", "TESSERAE_LLM_MODEL")
    assert cli("config", "--json", "unset", "llm.timeout").json == [
        {"key": "llm.timeout", "value": 120, "source": "default"}
    ]


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("model", "m", "Did you mean llm.model"),
        ("llm.provider", "ollama", "openai, anthropic"),
        ("llm.timeout", "inf", "seconds above 0"),
        ("llm.auto_max_calls", "1.5", "whole number"),
        ("llm.base_url", "localhost:11434", "must look like"),
        ("llm.base_url", "http://me:pass@127.0.0.1", "must look like"),
        ("llm.api_key", "sk-early", "llm.provider"),
        ("account", "a:b", "no colon"),
        ("homes", "[1", "JSON list"),
        ("homes", '[{"harness": "vim", "path": "x"}]', "JSON list"),
        ("bridges", "maybe", "true or false"),
    ],
)
def test_a_wrong_value_is_refused_with_the_remedy(cli, store, key, value, said):
    result = cli("config", "set", key, value)
    assert result.code == 1 and said in result.err
    assert not user_config_path().exists() and not store.folder.exists()


def test_enabling_automatic_distillation_records_consent_outside_the_project(cli, store, home, monkeypatch):
    monkeypatch.chdir(home)
    cli("config", "--project", store.root, "set", "agent_distill.enabled", "true")
    assert read_project_config(store).agent_distill.enabled and read_card(store.archive).auto_distill
    Settings(store).enable_auto_distill(False)
    assert not read_project_config(store).agent_distill.enabled and not read_card(store.archive).auto_distill


def test_the_users_own_settings_need_no_project(cli, home, monkeypatch):
    monkeypatch.chdir(home)
    assert cli("config", "set", "theme", "nord").code == 0 and Settings().theme() == "nord"
    assert "--project" in cli("config", "set", "bridges", "true").err
