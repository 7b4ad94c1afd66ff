"""The model and the embedder that this user picked, if any. A project has no say in either."""

from tesserae_core.providers import tuning
from tesserae_core.providers.choice import chosen_llm, endpoint_of, model_of
from tesserae_core.providers.embeddings import Embedder
from tesserae_core.providers.llm import Model
from tesserae_core.store.config import EmbeddingsConfig, read_user_config


def configured_model() -> Model | None:
    chosen = chosen_llm()
    if chosen.provider is None:
        return None
    if chosen.provider in ("claude", "codex"):
        from tesserae_core.providers.commands import ClaudeCommand, CodexCommand

        return (ClaudeCommand if chosen.provider == "claude" else CodexCommand)(chosen.model, chosen.timeout)
    from tesserae_core.providers.servers import AnthropicServer, OpenAiServer

    server = OpenAiServer if chosen.provider == "openai" else AnthropicServer
    return server(endpoint_of(chosen), model_of(chosen), chosen.timeout)


def configured_embedder() -> Embedder | None:
    return embedder_for(read_user_config().embeddings)


def embedder_for(chosen: EmbeddingsConfig) -> Embedder | None:
    if chosen.provider == "onnx":
        from tesserae_core.providers.local_embedder import LocalEmbedder

        return LocalEmbedder(chosen.model or tuning.LOCAL_MODEL)
    if chosen.provider == "openai":
        from tesserae_core.providers.server_embedder import ServerEmbedder

        return ServerEmbedder(endpoint_of(chosen), model_of(chosen))
    return None
