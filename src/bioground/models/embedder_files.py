"""Finds an embedding model's files: in a folder of the user's, or downloaded once by name."""

import os
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from bioground.errors import DataError, InputError
from bioground.home import data_folder
from bioground.reference.download import download

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
# The fitted weights belong to this revision.
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class EmbedderFiles(NamedTuple):
    network: Path
    tokenizer: Path
    pooling: Path | None


def find_embedder(name: str) -> EmbedderFiles:
    """Raises `InputError` for a name or folder that cannot be right, and `DataError` if a download fails."""
    if Path(name).is_dir():
        if files := _files_in(Path(name)):
            return files
        raise InputError(f"an embedding model's folder needs {_TOKENIZER} and one of {', '.join(_NETWORKS)}", name)
    if not _HUB_NAME.fullmatch(name):
        raise InputError(f"{name!r} is neither a folder nor a model's name, such as {DEFAULT_EMBEDDER}")
    if not is_downloaded(name):
        _download(name, _folder_of(name))
    files = _files_in(_folder_of(name))
    assert files
    return files


def is_downloaded(name: str) -> bool:
    return _files_in(_folder_of(name)) is not None


def _folder_of(name: str) -> Path:
    return data_folder() / "embedders" / name.replace("/", "--")


def _files_in(folder: Path) -> EmbedderFiles | None:
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if not network or not (folder / _TOKENIZER).is_file():
        return None
    return EmbedderFiles(network, folder / _TOKENIZER, folder / _POOLING if (folder / _POOLING).is_file() else None)


def _download(name: str, folder: Path) -> None:
    # A plain request for public files: the hub's own client would also send the user's token and usage details.
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    address = f"{hub}/{name}/resolve/{_DEFAULT_REVISION if name == DEFAULT_EMBEDDER else 'main'}"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".download-") as staging:

        def fetch(*choices: str) -> DataError | None:
            errors = []
            for choice in choices:
                try:
                    download(f"{address}/{choice}", arrived := Path(staging, Path(choice).name))
                except DataError as error:
                    errors.append(error)
                    continue
                (folder / choice).parent.mkdir(exist_ok=True)
                arrived.replace(folder / choice)
                return None
            return errors[0]

        if error := fetch(_TOKENIZER):
            raise error
        if name != DEFAULT_EMBEDDER:
            fetch(_POOLING)  # many models have none
        if error := fetch(*(_NETWORKS[:1] if name == DEFAULT_EMBEDDER else _NETWORKS)):
            raise error
