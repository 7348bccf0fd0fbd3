"""Word vectors from a mapping, a FastText, word2vec or GloVe file, or a Hugging Face encoder."""

import os
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from tqdm import tqdm

from premise.core.columns import Columns
from premise.errors import InputError, import_extra
from premise.models.hub import load_network

VectorSource = Mapping[str, ArrayLike] | str | os.PathLike[str]

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_FILE_SUFFIXES = {".bin", ".vec", ".txt", ".gz", ".bz2"}
_BATCH = 256


def read_vectors(
    source: VectorSource,
    vocabulary: Sequence[str],
    *,
    columns: Columns | None = None,
    progress: bool = False,
) -> NDArray[np.float32]:
    """One row a token. A token that has no vector gets zeros.

    A token that `columns` marked, as `answer:red`, gets the vector of `red`, unless a mapping
    holds the marked token itself.
    """
    if columns and columns.marks:
        own = source if isinstance(source, Mapping) else {}
        vocabulary = [token if token in own else columns.unmark(token)[1] for token in vocabulary]
    if not isinstance(source, str | os.PathLike):
        return _look_up(source, vocabulary)
    path = Path(source).expanduser()
    if path.is_file():
        return _look_up(_read_file(path), vocabulary)
    if path.suffix in _FILE_SUFFIXES and not path.is_dir():
        raise InputError(f"the vector file {path} does not exist")
    return _encode(str(path if path.is_dir() else source), vocabulary, progress)


def _look_up(vectors: Any, vocabulary: Sequence[str]) -> NDArray[np.float32]:
    if isinstance(vectors, Sequence | np.ndarray) or not hasattr(vectors, "__contains__"):
        raise InputError(
            "vectors must be a mapping from token to vector, a file or a model's name, "
            f"not a {type(vectors).__name__}"
        )
    known = [index for index, token in enumerate(vocabulary) if token in vectors]
    if not known:
        raise InputError(f"the vectors hold none of the tokens, such as {vocabulary[0]!r}")
    try:
        found = np.array([vectors[vocabulary[index]] for index in known], np.float32)
    except (TypeError, ValueError) as error:
        raise InputError("the vectors must be lists of numbers, all of one length") from error
    if found.ndim != 2:
        raise InputError("the vectors must be lists of numbers, all of one length")
    if not (finite := np.isfinite(found).all(axis=1)).all():
        token = vocabulary[known[finite.argmin()]]
        raise InputError(f"the vector of {token!r} holds NaN or infinity; remove or mend it")
    matrix = np.zeros((len(vocabulary), found.shape[1]), np.float32)
    matrix[known] = found
    return matrix


def _read_file(path: Path) -> Any:
    """Only gensim's parsers are used: its own `.model` and `.kv` files are pickles."""
    models = import_extra("gensim.models", "vectors")
    utilities = import_extra("gensim.utils", "vectors")
    name = str(path.resolve())  # gensim would take "s3:x" for an address
    try:
        with utilities.open(name, "rb") as file:
            first_line = file.readline(1000)
        if first_line.startswith(_FASTTEXT_MAGIC):
            return models.fasttext.load_facebook_vectors(name)
        if first_line.startswith(BOM_UTF8):  # gensim would make it part of the first word
            raise ValueError("it starts with a byte-order mark; save it without one")
        fields = first_line.split()
        has_header = len(fields) == 2 and all(field.isdigit() for field in fields)
        return models.KeyedVectors.load_word2vec_format(
            name, binary=".bin" in path.suffixes, no_header=not has_header
        )
    except Exception as error:  # gensim's parsers fail in many ways
        raise InputError(
            f"{path} is not a whole FastText (.bin), word2vec (.bin or text) or GloVe file: {error}"
        ) from error


def _encode(name: str, vocabulary: Sequence[str], progress: bool) -> NDArray[np.float32]:
    """Each token on its own through the encoder, mean-pooled."""
    torch = import_extra("torch", "models")
    model, tokenizer, _ = load_network("", name, use_safetensors=True)
    # Tokens of equal length share a batch, so nothing is padded; "How" and "how" may be one input.
    inputs: dict[int, dict[tuple[int, ...], list[int]]] = {}
    encoded = tokenizer(list(vocabulary), truncation=True, max_length=32)["input_ids"]
    no_content = {*tokenizer("")["input_ids"], tokenizer.unk_token_id}
    for index, pieces in enumerate(encoded):
        if not no_content.issuperset(pieces):
            inputs.setdefault(len(pieces), {}).setdefault(tuple(pieces), []).append(index)
    batches = [
        dict(group[start : start + _BATCH])
        for group in (sorted(same_length.items()) for same_length in inputs.values())
        for start in range(0, len(group), _BATCH)
    ]
    matrix = np.zeros((len(vocabulary), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for batch in tqdm(batches, "word vectors", leave=False, disable=not progress):
            pooled = model(torch.tensor(list(batch)).to(model.device)).last_hidden_state.mean(1)
            for indices, vector in zip(batch.values(), pooled.cpu().numpy(), strict=True):
                matrix[indices] = vector
    return matrix
