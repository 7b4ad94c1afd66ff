"""Settings by their dotted names: what each is now and why, and changing them."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct

from tesserae_core.distill import automatic
from tesserae_core.errors import InputError
from tesserae_core.org.keys import HARNESSES
from tesserae_core.providers import choice
from tesserae_core.store import archives, atomic, config
from tesserae_core.store.config import EmbeddingsConfig, LlmConfig, ProjectConfig, UserConfig
from tesserae_core.store.gate import gate, lock
from tesserae_core.store.paths import Store

AUTO_DISTILL = "agent_distill.enabled"
PROJECT_KEYS = (AUTO_DISTILL, "bridges")
USER_KEYS = (
    *(f"llm.{field}" for field in LlmConfig.__struct_fields__),
    *(f"embeddings.{field}" for field in EmbeddingsConfig.__struct_fields__),
    *("account", "homes", "theme"),
)
_MASK = "********"
_EXPECTED = {
    "llm.provider": "openai, anthropic, claude or codex",
    "llm.timeout": "a number of seconds above 0",
    "llm.auto_max_calls": "a whole number from 0 up",
    "embeddings.provider": "onnx or openai",
    "account": "a name with no colon",
    "homes": 'a JSON list such as [{"harness": "codex", "path": "~/.codex-work"}]',
} | dict.fromkeys(PROJECT_KEYS, "true or false")


class Setting(Struct):
    key: str
    value: Any
    """An API key is masked."""
    source: str
    """`default`, `user`, `project`, or the name of a variable."""


def user_settings() -> list[Setting]:
    saved = config.read_user_config()
    used = msgspec.structs.replace(saved, llm=choice.chosen_llm())
    found = []
    for key in USER_KEYS:
        section, _, field = key.rpartition(".")
        value = _get(used, key)
        source = "default" if value == _get(UserConfig(), key) else "user"
        if section == "llm" and os.environ.get(choice.VARIABLES.get(field, ""), "").strip():
            source = choice.VARIABLES[field]
        if field == "api_key":
            usual = choice.usual_key_variable(getattr(used, section))
            if not value and usual and (value := os.environ.get(usual)):
                source = usual
            value = _MASK if value else None
        found.append(Setting(key, value, source))
    return found


def project_settings(store: Store) -> list[Setting]:
    saved = ProjectConfig() if store.foreign else config.read_project_config(store)
    found = [Setting(key, on := _get(saved, key), "project" if on else "default") for key in PROJECT_KEYS]
    if os.environ.get(automatic.VARIABLE, "").strip():
        found[0] = Setting(AUTO_DISTILL, automatic.is_enabled(store), automatic.VARIABLE)
    consent = automatic.may_call(store)
    given_by = "user" if archives.read_card(store.archive).auto_distill else automatic.VARIABLE
    return [*found, Setting("agent_distill.consent", consent, given_by if consent else "default")]


def refuse_unknown(key: str) -> None:
    if key not in (known := USER_KEYS + PROJECT_KEYS):
        from difflib import get_close_matches

        close = [one for one in known if one.endswith(f".{key}")] or get_close_matches(key[:100], known, 1)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f'Unknown setting "{key[:100]}".{hint} See: tesserae config')


def parsed(key: str, typed: str | None) -> Any:
    """The value of what was typed, or for None the default."""
    refuse_unknown(key)
    root: Struct = ProjectConfig() if key in PROJECT_KEYS else UserConfig()
    if typed is None:
        return _get(root, key)
    section, _, field = key.rpartition(".")
    kind = next(one.type for one in msgspec.structs.fields(_get(root, section)) if one.name == field)
    wrong = InputError(f"{key} must be {_EXPECTED.get(key, 'printable text, and not empty')}.")
    typed = typed.strip()
    if not typed or not typed.isprintable() or (key == "account" and ":" in typed):
        raise wrong
    try:
        raw = msgspec.json.decode(typed) if key == "homes" else typed
        value: Any = raw if kind == str | None else msgspec.convert(raw, kind, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise wrong from error
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        raise wrong
    if key == "homes" and any(home.harness not in HARNESSES for home in value):
        raise wrong
    check = {"base_url": choice.checked_url, "api_key": choice.checked_key}.get(field)
    return check(value) if check else value


def change_user(key: str, value: object) -> None:
    section, _, field = key.rpartition(".")
    with editing_user() as saved:
        if not section:
            setattr(saved, field, value)
            return
        part = getattr(saved, section)
        if field == "api_key" and value and not (part.provider or part.base_url):
            raise InputError(
                f"A key is saved for one endpoint. Set {section}.provider or its base_url first."
            )
        setattr(saved, section, choice.changed(part, {field: value}))


def given(section: str, typed: Mapping[str, str | None]) -> dict[str, object]:
    """The values of the fields that were typed."""
    return {field: parsed(f"{section}.{field}", text) for field, text in typed.items() if text is not None}


def change_project(store: Store, key: str, on: bool) -> None:
    """The user's own change to automatic distillation is also their consent, or its withdrawal."""
    with gate(store):
        saved = config.read_project_config(store)
        if key == AUTO_DISTILL:
            card = archives.read_card(store.archive)
            saved.agent_distill.enabled = card.auto_distill = on
            archives.write_card(store.archive, card)
        else:
            saved.bridges = on
        config.write_project_config(store, saved)


@contextmanager
def editing_user() -> Iterator[UserConfig]:
    path = config.user_config_path()
    atomic.make_folder(path.parent)
    with lock(path.with_suffix(".lock")):
        saved = config.read_user_config()
        yield saved
        config.write_user_config(saved)


def _get(root: object, key: str) -> Any:
    for name in filter(None, key.split(".")):
        root = getattr(root, name)
    return root
