"""Settings. A project's may have been cloned from anyone, so all that spends or sends is the user's."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from tesserae_core.store import documents, user
from tesserae_core.store.paths import Store


class _Section(Struct, forbid_unknown_fields=True):
    pass


class AgentDistill(_Section):
    enabled: bool = False


class ProjectConfig(_Section):
    version: int = documents.VERSION
    agent_distill: AgentDistill = field(default_factory=AgentDistill)
    bridges: bool = False


class LlmConfig(_Section, omit_defaults=True):
    provider: Literal["openai", "anthropic", "claude", "codex"] | None = None
    base_url: str | None = None
    model: str | None = None
    api_key: str | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 120.0
    auto_max_calls: Annotated[int, Meta(ge=0)] = 20
    """The cap on calls in a run that the user did not type."""


class EmbeddingsConfig(_Section, omit_defaults=True):
    provider: Literal["onnx", "openai"] | None = None
    base_url: str | None = None
    model: str | None = None
    api_key: str | None = None


class Home(_Section):
    """A harness folder beside the usual ones, such as a second account's."""

    harness: str
    path: str
    account: str | None = None


class UserConfig(_Section):
    version: int = documents.VERSION
    account: str | None = None
    homes: list[Home] = []
    llm: LlmConfig = field(default_factory=LlmConfig)
    embeddings: EmbeddingsConfig = field(default_factory=EmbeddingsConfig)
    theme: str | None = None


def user_config_path() -> Path:
    return user.config_folder() / "config.json"


def read_user_config() -> UserConfig:
    return documents.read(user_config_path(), UserConfig) or UserConfig()


def write_user_config(config: UserConfig) -> None:
    documents.write(user_config_path(), config)


def read_project_config(store: Store) -> ProjectConfig:
    return documents.read(store.config, ProjectConfig) or ProjectConfig()


def write_project_config(store: Store, config: ProjectConfig) -> None:
    documents.write(store.config, config)
