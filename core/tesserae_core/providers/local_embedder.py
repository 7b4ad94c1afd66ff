"""A sentence model run on this machine by ONNX Runtime. Only `download` touches the network."""

import logging
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tesserae_core.errors import InputError
from tesserae_core.events import Progress, Report
from tesserae_core.providers import tuning
from tesserae_core.providers.embeddings import EmbeddingError, Vectors, normalised
from tesserae_core.store import atomic, user
from tesserae_core.store.paths import folder_name

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_loading = threading.Lock()


class LocalEmbedder:
    """`model` is a Hugging Face name, or the absolute path of a folder laid out like one."""

    def __init__(self, model: str) -> None:
        self.name = f"onnx:{model}"
        self._model = model

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Each text runs alone: a quantised model scales by its batch, so company would change a vector."""
        import numpy as np

        if not texts:
            return np.zeros((0, 0), np.float32)
        with _loading:
            tokenizer, session = _load(folder_of(self._model))
        wanted = [given.name for given in session.get_inputs()]
        rows = []
        for text in texts:
            start = text[: tuning.LOCAL_TOKENS * 16].encode(errors="replace").decode()
            ids = np.array([tokenizer.encode(start).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            states = session.run(None, {name: inputs[name] for name in wanted})[0][0]
            rows.append(states.mean(axis=0) if states.ndim == 2 else states)
        return normalised(rows)


def folder_of(model: str) -> Path:
    return Path(model) if Path(model).is_absolute() else user.data_folder() / "models" / folder_name(model)


def is_present(model: str) -> bool:
    return _weights(folder_of(model)) is not None


def download(model: str, report: Report) -> None:
    """Fetch the model into the user's data folder, unless a sound copy is there."""
    folder = folder_of(model)
    try:
        _load(folder)
        return
    except EmbeddingError as error:
        if Path(model).is_absolute():
            raise InputError(
                f"{model} must hold a sound {_TOKENIZER} and {' or '.join(_WEIGHTS)}."
            ) from error
    for done, names in enumerate([(_TOKENIZER,), _WEIGHTS]):
        report(Progress("download", done, 2, model))
        name, fetched = _fetch(model, names)
        atomic.write(folder / name, fetched.read_bytes())
    report(Progress("download", 2, 2, model))


def _fetch(model: str, names: Sequence[str]) -> tuple[str, Path]:
    """The first of these files that the model has."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    disable_progress_bars()
    for name in names:
        try:
            return name, Path(hf_hub_download(model, name))
        except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
            if isinstance(error, LocalEntryNotFoundError) or not isinstance(error, EntryNotFoundError):
                raise EmbeddingError(
                    f"Could not download {model} ({type(error).__name__}). Check the name and the network, "
                    "or give a folder that holds the model: tesserae embeddings setup --model FOLDER"
                ) from error
    raise EmbeddingError(f"{model} has no {' or '.join(names)}. Pick a model that is exported to ONNX.")


def _weights(folder: Path) -> Path | None:
    found = (folder / name for name in _WEIGHTS if (folder / name).is_file())
    return next(found, None) if (folder / _TOKENIZER).is_file() else None


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    weights = _weights(folder)
    if weights is None:
        raise EmbeddingError(f"The embedding model is not in {folder}. Run: tesserae embeddings setup")
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # neither library has a narrower base class
        raise EmbeddingError(
            f"The embedding model in {folder} is damaged. Run: tesserae embeddings setup"
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(tuning.LOCAL_TOKENS)
    return tokenizer, session
