"""Settings, the choice of models, and what their calls have cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from tesserae_core.api.section import explained
from tesserae_core.errors import InputError
from tesserae_core.events import Report, ignore
from tesserae_core.ops import configuration
from tesserae_core.ops.configuration import AUTO_DISTILL, Setting
from tesserae_core.providers import choice, local_embedder, tuning
from tesserae_core.providers.configured import configured_model, embedder_for
from tesserae_core.providers.llm import identity
from tesserae_core.providers.trial import Trial, try_model
from tesserae_core.providers.usage import Usage, read_usage
from tesserae_core.providers.vectors import VectorCache
from tesserae_core.store.config import EmbeddingsConfig, read_user_config, user_config_path
from tesserae_core.store.paths import Store
from tesserae_core.store.project import NoProjectError
from tesserae_core.store.user import expanded


class Embeddings(Struct):
    provider: str | None = None
    model: str | None = None
    ready: bool = False
    """False also where the local model's files have gone. A server is not asked."""
    vectors: int = 0


@contextmanager
def disk_errors() -> Iterator[None]:
    with explained("Tesserae's settings or store"):
        yield


class Settings:
    """Without a store, it reaches this user's settings alone."""

    def __init__(self, store: Store | None = None) -> None:
        self.store = store

    @property
    def path(self) -> Path:
        """The file that holds this user's settings."""
        return user_config_path()

    @disk_errors()
    def all(self) -> list[Setting]:
        """Each setting as it takes effect, and where it comes from."""
        own = configuration.user_settings()
        return own + configuration.project_settings(self.store) if self.store else own

    @disk_errors()
    def set(self, key: str, typed: str | None) -> None:
        """None restores the default. A saved API key does not follow to another provider or base URL."""
        value = configuration.parsed(key, typed)
        if key in configuration.PROJECT_KEYS:
            configuration.change_project(self._project(), key, value)
        else:
            configuration.change_user(key, value)

    def enable_auto_distill(self, on: bool) -> None:
        """For this project. Turning it on is this user's consent to calls that they did not type."""
        self.set(AUTO_DISTILL, "true" if on else "false")

    @disk_errors()
    def theme(self) -> str | None:
        return read_user_config().theme

    def set_theme(self, name: str) -> None:
        self.set("theme", name)

    @disk_errors()
    def llm(self) -> str | None:
        """The chosen model as `provider:name`, if there is one."""
        model = configured_model()
        return identity(model) if model else None

    @disk_errors()
    def choose_llm(
        self,
        provider: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
    ) -> None:
        """Change those that are given, all or none. Nothing is called."""
        typed = {"provider": provider, "model": model, "base_url": base_url, "api_key": api_key}
        changes = configuration.given("llm", typed)
        with configuration.editing_user() as saved:
            saved.llm = choice.changed(saved.llm, changes)
            if saved.llm.provider is None:
                raise InputError("Pick a provider: openai, anthropic, claude or codex.")
            if saved.llm.provider in ("claude", "codex"):
                if base_url or api_key:
                    raise InputError(f"`{saved.llm.provider}` uses its own login, and takes no URL or key.")
            elif not saved.llm.model:
                raise InputError(f"The provider {saved.llm.provider} needs a model. Name one with --model.")

    @disk_errors()
    def test_llm(self) -> Trial:
        """Make one small request. Raises with the cause if there is no answer."""
        model = configured_model()
        if model is None:
            raise InputError("No LLM is chosen. Pick one: tesserae config llm --provider NAME")
        return try_model(model, self.store)

    @disk_errors()
    def usage(self) -> Usage:
        return read_usage(self._project())

    @disk_errors()
    def embeddings(self) -> Embeddings:
        chosen = read_user_config().embeddings
        embedder = embedder_for(chosen)
        if embedder is None:
            return Embeddings()
        model = chosen.model or tuning.LOCAL_MODEL
        ready = chosen.provider != "onnx" or local_embedder.is_present(model)
        vectors = VectorCache(self.store, embedder).count() if self.store else 0
        return Embeddings(chosen.provider, model, ready, vectors)

    @disk_errors()
    def setup_embeddings(
        self,
        report: Report = ignore,
        *,
        provider: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
    ) -> Embeddings:
        """Download the local model once, or try a server. The choice is saved only if it works.

        In a project that has a memory, its vectors are then made.
        """
        saved = read_user_config().embeddings
        provider = provider or ("openai" if base_url else saved.provider or "onnx")
        if provider == "onnx" and model and (folder := expanded(model)).is_dir():
            model = str(folder.resolve())
        typed = {"provider": provider, "model": model, "base_url": base_url, "api_key": api_key}
        chosen = choice.changed(saved, configuration.given("embeddings", typed))
        if provider == "onnx":
            local_embedder.download(chosen.model or tuning.LOCAL_MODEL, report)
        embedder = embedder_for(chosen)
        assert embedder
        embedder.embed(["hello"])
        with configuration.editing_user() as edited:
            edited.embeddings = chosen
        if self.store and self.store.graph.exists():
            from tesserae_core.api.reading import Reading

            Reading(self.store).update_vectors(report)
        return self.embeddings()

    @disk_errors()
    def embeddings_off(self) -> Embeddings:
        """The model and the vectors stay on disk, so setting up again is instant."""
        with configuration.editing_user() as edited:
            edited.embeddings = EmbeddingsConfig()
        return Embeddings()

    def _project(self) -> Store:
        if self.store is None:
            raise NoProjectError("That belongs to a project. Change to one, or pass --project DIR.")
        return self.store
