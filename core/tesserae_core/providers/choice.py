"""What this user picked: the saved settings under the variables, with each key tied to its endpoint."""

import os
from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from tesserae_core.errors import InputError
from tesserae_core.store.config import EmbeddingsConfig, LlmConfig, read_user_config

C = TypeVar("C", LlmConfig, EmbeddingsConfig)

VARIABLES = {
    "provider": "TESSERAE_LLM_PROVIDER",
    "base_url": "TESSERAE_LLM_BASE_URL",
    "model": "TESSERAE_LLM_MODEL",
    "api_key": "TESSERAE_LLM_API_KEY",
}
_USUAL_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_USUAL_KEYS = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}


class Endpoint(Struct, frozen=True):
    url: str
    key: str | None = None

    def __repr__(self) -> str:
        return f"Endpoint({self.url!r})"


def chosen_llm() -> LlmConfig:
    given = {field: value for field, name in VARIABLES.items() if (value := os.environ.get(name, "").strip())}
    try:
        return changed(read_user_config().llm, given)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{VARIABLES['provider']} is {given['provider']!r}. Use openai, anthropic, claude or codex."
        ) from error


def changed(saved: C, changes: Mapping[str, object]) -> C:
    """Apply changes. What was saved for one provider or endpoint does not follow to another."""
    values = msgspec.structs.asdict(saved)
    if saved.provider and changes.get("provider", saved.provider) != saved.provider:
        values |= {"base_url": None, "model": None, "api_key": None}
    result = msgspec.convert(values | dict(changes), type(saved))
    if "api_key" not in changes and _url_of(result) != _url_of(saved):
        result.api_key = None
    return result


def usual_key_variable(chosen: LlmConfig | EmbeddingsConfig) -> str | None:
    """The vendor's own variable, which serves only for the vendor's own endpoint."""
    provider = chosen.provider or ""
    return _USUAL_KEYS.get(provider) if _url_of(chosen) == _USUAL_URLS.get(provider) else None


def endpoint_of(chosen: LlmConfig | EmbeddingsConfig) -> Endpoint:
    variable = usual_key_variable(chosen)
    key = chosen.api_key or (os.environ.get(variable, "").strip() if variable else None)
    return Endpoint(checked_url(_url_of(chosen)), checked_key(key) if key else None)


def model_of(chosen: LlmConfig | EmbeddingsConfig) -> str:
    if not chosen.model:
        section = "llm" if isinstance(chosen, LlmConfig) else "embeddings"
        raise InputError(
            f"The provider {chosen.provider} needs a model. Run: tesserae config set {section}.model NAME"
        )
    return chosen.model


def checked_url(url: str) -> str:
    """The message leaves the address out, since a faulty one may hold a password."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or "@" in parts.netloc or not url.isprintable() or set(url) & set("?# "):
        raise InputError(
            "The base URL must look like http://localhost:11434/v1, with no user name, password or query. "
            "See: tesserae config"
        )
    return url


def checked_key(key: str) -> str:
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise InputError("The API key holds a space or a character that no key has. Copy it again.")
    return key


def _url_of(chosen: LlmConfig | EmbeddingsConfig) -> str:
    return (chosen.base_url or _USUAL_URLS.get(chosen.provider or "", "")).rstrip("/")
