"""Turns phrases into vectors with a sentence-embedding model on onnxruntime."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bioground.errors import DataError
from bioground.models.embedder_files import EmbedderFiles
from bioground.progress import Advance

Vectors = NDArray[np.float32]

_MOST_TOKENS = 96
_TOKENS_IN_A_BATCH = 1024


class Embedder:
    """May be shared between threads."""

    def __init__(self, files: EmbedderFiles, threads: int = 1) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
        import onnxruntime
        import tokenizers

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads, settings.log_severity_level = threads, 4
        try:
            self._session = onnxruntime.InferenceSession(files.network, settings, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            pooling = json.loads(files.pooling.read_bytes()) if files.pooling else {}
        except Exception as error:  # onnxruntime's errors share no narrower base
            folder = files.tokenizer.parent
            raise DataError(f"The embedding model in {folder} is damaged; remove it. ({error})") from None
        self._first_token_only = bool(pooling.get("pooling_mode_cls_token"))
        self._inputs = [item.name for item in self._session.get_inputs()]

    def embed(self, text: str) -> Vectors:
        """One phrase by itself. In a batch, a quantised model's result would depend a little on the others."""
        vector: Vectors = self._run([self._tokenizer.encode(text).ids])[0]
        return vector

    def embed_many(self, texts: Sequence[str], advance: Advance = lambda amount: None) -> Vectors:
        """Texts of one length go together, so that nothing is padded."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for number, ids in enumerate(tokens):
            by_length[len(ids)].append(number)
        vectors = np.empty((len(texts), len(self.embed("a"))), np.float32)
        for length, numbers in by_length.items():
            size = _TOKENS_IN_A_BATCH // max(length, 1)
            for batch in (numbers[start : start + size] for start in range(0, len(numbers), size)):
                vectors[batch] = self._run([tokens[number] for number in batch])
                advance(len(batch))
        return vectors

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        if states.ndim == 3:
            states = states[:, 0] if self._first_token_only else states.mean(axis=1)
        return unit(states)


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)
