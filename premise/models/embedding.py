"""Vectors of English words: the input table of MiniLM, read without running the network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import Unavailable

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_ANSWER_SECONDS = 3

Table = tuple[dict[str, int], NDArray[np.float32]]
"""Each word's row, and the rows. The last is of zeros."""


def embed(words: Sequence[str]) -> NDArray[np.float32]:
    """A vector for each word in lower case, or zeros if it is not known."""
    return _table()[1][list(map(_row, words))]


def is_known(word: str) -> bool:
    """Whether the model has this word in lower case, or its singular, as one piece."""
    return word.isascii() and _row(word) >= 0


def _row(word: str) -> int:
    rows = _table()[0]
    return rows.get(word, rows.get(word.removesuffix("s"), -1))


def _table() -> Table:
    table = _load()
    if isinstance(table, str):
        raise Unavailable(table)
    return table


@cache
def _load() -> Table | str:
    """The table, or why there is none: a process waits for the network only once."""
    try:
        return _read(_fetch("vocab.txt"), _fetch("model.safetensors"))
    except Exception as error:  # the hub's HTTP clients and safetensors share no narrower class
        return (
            f"the word vectors of {MODEL} could not be loaded ({type(error).__name__}); "
            "run once with access to Hugging Face, which downloads 90 MB"
        )


def _read(vocabulary_file: str, weights_file: str) -> Table:
    from safetensors import safe_open

    pieces = Path(vocabulary_file).read_text("utf-8").split("\n")
    whole = [row for row, piece in enumerate(pieces) if piece.isascii() and piece.isalpha()]
    with safe_open(weights_file, "numpy") as weights:
        vectors = weights.get_tensor("embeddings.word_embeddings.weight")[whole]
    centred = np.pad(vectors - vectors.mean(axis=0), ((0, 1), (0, 0)))
    return {pieces[row]: place for place, row in enumerate(whole)}, centred


def _fetch(name: str) -> str:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(MODEL, name, revision=REVISION)
    if isinstance(cached, str):
        return cached
    # The download would retry for minutes where a firewall drops requests, so ask once first.
    address = hub.hf_hub_url(MODEL, name, revision=REVISION)
    hub.get_hf_file_metadata(address, timeout=_ANSWER_SECONDS)
    return hub.hf_hub_download(MODEL, name, revision=REVISION)
