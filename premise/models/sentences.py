"""Vectors of texts, from an English MiniLM or a multilingual one. Each text is encoded once."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import NotLoaded
from premise.errors import InputError
from premise.models.bert import Bert
from premise.models.embedding import MODEL, REVISION, is_known
from premise.models.files import FetchError, read_file, wait_for_file
from premise.models.store import Store
from premise.progress import step

_PIECES = 64
_CHARACTERS = 16 * _PIECES
_TOKENS_READ = 48
"""About as many of our tokens as fit into `_PIECES`."""
_BUDGET, _DEFAULT_BUDGET = "PREMISE_ENCODER_TOKENS", 220_000
_TEXTS_A_SAVE, _BATCH = 256, 16


@dataclass(frozen=True)
class Encoder:
    model: str
    revision: str
    megabytes: int
    slowness: float
    """What one of its tokens takes from the budget."""


ENGLISH = Encoder(MODEL, REVISION, megabytes=90, slowness=1)
MULTILINGUAL = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    megabytes=470,
    slowness=2.5,
)


def budget() -> int:
    """The most tokens that one search may encode."""
    written = os.environ.get(_BUDGET) or str(_DEFAULT_BUDGET)
    if not written.isdecimal():
        raise InputError(f"{_BUDGET} is {written!r}; it must be a whole number, 0 or more")
    return int(written)


def cost(lengths: NDArray[np.int64]) -> int:
    """Of texts with so many tokens. The network adds a mark at each end."""
    return int(np.sum(np.minimum(lengths, _TOKENS_READ) + 2))


def encode(
    texts: Sequence[str], threads: int = 1, encoder: Encoder = ENGLISH
) -> NDArray[np.float32]:
    """A vector for the opening of each text. Only its direction has a meaning."""
    openings = [text[:_CHARACTERS].encode(errors="replace") for text in texts]
    store = Store(f"{encoder.revision[:12]}-{_PIECES}")
    vectors = store.read(openings)
    if missing := [each for each in dict.fromkeys(openings) if each not in vectors]:
        run = partial(_run, *_network(encoder))
        with step("encoding texts") as shown, ThreadPoolExecutor(threads) as pool:
            for start in range(0, len(missing), _TEXTS_A_SAVE):
                shown.name = f"encoding texts for later runs too, {start:,} of {len(missing):,}"
                some = missing[start : start + _TEXTS_A_SAVE]
                batches = [some[at : at + _BATCH] for at in range(0, len(some), _BATCH)]
                made = dict(zip(some, chain.from_iterable(pool.map(run, batches)), strict=True))
                store.write(made)
                vectors |= made
    joined = b"".join(vectors[each] for each in openings)
    return np.frombuffer(joined, np.int8).reshape(len(texts), -1).astype(np.float32)


def load_models(*, multilingual: bool = False) -> None:
    """Now, and not when `explain` first needs them."""
    is_known("word")
    if budget():
        _network(ENGLISH)
        if multilingual:
            _network(MULTILINGUAL)


def _network(encoder: Encoder) -> tuple[Any, Bert]:
    """The tokenizer and the network."""
    loaded = _load(encoder)
    if isinstance(loaded, str):
        raise NotLoaded(loaded)
    return loaded


def _run(tokenizer: Any, network: Bert, texts: Sequence[bytes]) -> list[bytes]:
    means = network.mean_states([tokenizer.encode(text.decode()).ids for text in texts])
    vectors = np.rint(127 * means / np.abs(means).max(axis=1, keepdims=True)).astype(np.int8)
    return [each.tobytes() for each in vectors]


@cache
def _load(encoder: Encoder) -> tuple[Any, Bert] | str:
    """Or why there is none: a process waits for the network only once."""
    source = encoder.model, encoder.revision
    name = f"the sentence encoder {encoder.model} ({encoder.megabytes} MB)"
    try:
        with step(f"loading {name}"):
            wait_for_file(*source, "config.json")  # the tokenizer is too large to wait for
            tokenizer = read_file(*source, "tokenizer.json", _read_tokenizer)
            return tokenizer, read_file(*source, "model.safetensors", Bert)
    except FetchError as error:
        return f"{name} could not be loaded: {error}"


def _read_tokenizer(path: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_PIECES)
    return tokenizer
