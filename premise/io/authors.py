"""The PREMISE authors' format: NAME_features.dat, NAME_labels.dat and NAME_vocabulary.json."""

import json
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np

from premise.dataset import Dataset, incidence_matrix


def read_authors_format(path: str | PathLike[str]) -> Dataset:
    stem = str(path).removesuffix("features.dat")
    ids = json.loads(Path(f"{stem}vocabulary.json").read_text("utf-8-sig"))
    vocabulary = tuple(sorted(ids, key=ids.get))
    rows = [list(map(int, line.split())) for line in Path(path).read_text("utf-8-sig").splitlines()]
    labels = Path(f"{stem}labels.dat").read_text("utf-8-sig").split()
    lengths = np.fromiter(map(len, rows), np.int64)
    token_ids = np.fromiter(chain.from_iterable(rows), np.int32)
    return Dataset(
        vocabulary=vocabulary,
        matrix=incidence_matrix(token_ids, lengths, len(vocabulary)),
        errors=np.array(labels) == "0",
        texts=[[vocabulary[index] for index in row] for row in rows],
        lengths=lengths,
    )
