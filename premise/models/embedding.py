"""Vectors of English words: the input table of MiniLM, read without running the network."""

import json
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.core.conditions import NotLoaded
from premise.models.files import FetchError, read_file, wait_for_file

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

_TENSOR = "embeddings.word_embeddings.weight"
_LONGEST_WORD = 40

_loading = Lock()


class Table(NamedTuple):
    rows: dict[str, int]
    """Of each word or piece of a word."""
    vectors: NDArray[np.float32]
    centre: NDArray[np.float32]
    """The mean of the whole words' vectors."""

    def row(self, word: str) -> int:
        if not (word.isascii() and word.isalpha()):
            return -1
        return self.rows[word] if word in self.rows else self.rows.get(word.removesuffix("s"), -1)

    def centred(self, rows: Sequence[int]) -> NDArray[np.float32]:
        """Zeros for -1."""
        places = np.array(rows, int)
        vectors = self.vectors[places]
        vectors -= self.centre
        vectors[places < 0] = 0
        return vectors


def embed(words: Sequence[str]) -> NDArray[np.float32]:
    """A vector for each word in lower case, or zeros if it is not known."""
    table = _table()
    return table.centred(list(map(table.row, words)))


def embed_in_pieces(words: Sequence[str]) -> NDArray[np.float32]:
    """As `embed`, but any other word, number or symbol gets the sum of its pieces, scaled down."""
    rows = (table := _table()).rows
    pieces = [[rows[word]] if word in rows else _split(word, rows) for word in words]
    sizes = np.array(list(map(len, pieces)))
    shares = np.repeat(sizes**-0.5, sizes).astype(np.float32)
    sums = csr_array((shares, np.arange(len(shares)), np.append(0, sizes.cumsum())))
    return sums @ table.centred([row for each in pieces for row in each])


def is_known(word: str) -> bool:
    """Whether the model has this word in lower case, or its singular, as one piece."""
    return _table().row(word) >= 0


def _split(word: str, rows: dict[str, int]) -> list[int]:
    """WordPiece: the longest known start, again and again. An unknown rest is left out."""
    found, mark, word = [], "", word[:_LONGEST_WORD]
    end = len(word)
    while end:
        if (piece := mark + word[:end]) in rows:
            found.append(rows[piece])
            mark, word = "##", word[end:]
            end = len(word)
        else:
            end -= 1
    return found or [-1]


def _table() -> Table:
    with _loading:  # classes and topics may ask at the same time
        table = _load()
    if isinstance(table, str):
        raise NotLoaded(table)
    return table


@cache
def _load() -> Table | str:
    """The table, or why there is none: a process waits for the network only once."""
    try:
        wait_for_file(MODEL, REVISION, "vocab.txt")
        vectors = read_file(MODEL, REVISION, "model.safetensors", _read_vectors)
        pieces = read_file(MODEL, REVISION, "vocab.txt", partial(_read_pieces, len(vectors)))
    except FetchError as error:
        return f"the word vectors of {MODEL} (90 MB) could not be loaded: {error}"
    is_whole = np.array([[piece.isascii() and piece.isalpha() for piece in pieces]], np.float32)
    centre = (csr_array(is_whole) @ vectors)[0] / is_whole.sum()  # BLAS would round by its threads
    return Table(dict(zip(pieces, range(len(pieces)), strict=True)), vectors, centre)


def _read_vectors(path: str) -> NDArray[np.float32]:
    """Mapped into memory, since the safetensors library would copy all 47 MB."""
    with Path(path).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))[_TENSOR]
        start = file.tell() + header["data_offsets"][0]
    return np.asarray(np.memmap(path, "<f4", "r", start, tuple(header["shape"])))


def _read_pieces(n_vectors: int, path: str) -> list[str]:
    pieces = Path(path).read_text("utf-8").removesuffix("\n").split("\n")
    if len(pieces) != n_vectors:
        raise ValueError(f"it has {len(pieces):,} words for {n_vectors:,} vectors")
    return pieces
