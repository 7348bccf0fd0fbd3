"""How much of the errors a miner's patterns predict, beside a regression that nobody could read."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit, logit
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler, normalize

from premise.bench import Task
from premise.bench.registry import find_miners
from premise.conditions.measures import Range
from premise.core.dataset import Dataset
from premise.errors import InputError
from premise.models.embedding import embed
from premise.stats.items import split_items

REFERENCE, K_MEANS = "reference", "k_means"

_COUNTS = (
    *("tokens", "numbers", "decimals", "capitalised words", "all-caps words", "symbols"),
    *("sentence ends", "longest word"),
)
_INVERSE_PENALTIES = 0.003, 0.01, 0.03, 0.1, 0.3, 1.0
_CLUSTER_COUNTS = 6, 12, 25
_FOLDS = 4

Places = NDArray[np.int64]


def held_out_bits(dataset: Dataset, config: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """For each split and miner, the bits that it saves on a held-out row."""
    commands = {name: own["command"] for name, own in config["miners"].items() if "command" in own}
    miners, words_and_counts = find_miners(config["folders"], commands), _words_and_counts(dataset)
    if unknown := [name for name in config["miners"] if name not in miners]:
        raise InputError(f"evals.miners: there is no {unknown[0]!r}; there are {', '.join(miners)}")
    texts = _embed_texts(dataset) if config["k_means"] else None
    for size, n_splits in config["splits"].items():
        for seed in range(config["seed"], config["seed"] + n_splits):
            mined, held = split(dataset, None if size == "half" else int(size), seed)
            fits = {REFERENCE: (words_and_counts, _tune(words_and_counts, dataset, mined)[1])}
            if texts is not None:
                fits[K_MEANS] = _clusters(texts, dataset, mined, seed)
            for name, own in config["miners"].items():
                task = Task(dataset.take(mined), seed=seed, options=own.get("options", {}))
                result = miners[name].run(task)
                covers = [pattern.cover(dataset) for pattern in result.patterns]
                fits[name] = np.reshape(covers, (len(covers), len(dataset))).T, 1.0
            for name, (features, c) in fits.items():
                bits = saved_bits(features, dataset.errors, mined, held, c) / len(held)
                run = {"size": str(size), "seed": seed, "miner": name}
                yield run | {"patterns": features.shape[1], "bits": bits}


def split(dataset: Dataset, n_mined: int | None, seed: int) -> tuple[Places, Places]:
    """Rows to mine and held-out rows. Identical texts are on one side."""
    held = split_items(dataset.item_ids, 0.5, seed)
    others = np.random.default_rng(seed).permutation(np.flatnonzero(~held))
    return np.sort(others[:n_mined]), np.flatnonzero(held)


def saved_bits(
    features: Any, errors: NDArray[np.bool_], fitted: Places, held: Places, c: float
) -> float:
    """On the held-out flags, by a ridge regression in place of the fitted rows' error rate."""
    if not features.shape[1]:
        return 0.0
    model = LogisticRegression(C=c, max_iter=1000).fit(features[fitted], errors[fitted])
    signs = np.where(errors[held], 1, -1)
    with_features = log_expit(signs * model.decision_function(features[held]))
    without = log_expit(signs * logit(errors[fitted].mean()))
    return float((with_features - without).sum() / np.log(2))


def _tune(features: Any, dataset: Dataset, mined: Places) -> tuple[float, float]:
    """The most bits that cross-validation within the mined rows saves, and with which penalty."""
    folds = list(GroupKFold(_FOLDS).split(mined, groups=dataset.item_ids[mined]))
    return max(
        (sum(saved_bits(features, dataset.errors, mined[a], mined[b], c) for a, b in folds), c)
        for c in _INVERSE_PENALTIES
    )


def _words_and_counts(dataset: Dataset) -> sparse.csr_array:
    counts = np.log1p(np.column_stack([Range(name).values(dataset) for name in _COUNTS]))
    scaled = sparse.csr_array(StandardScaler().fit_transform(counts))
    return sparse.hstack([dataset.matrix.astype(float), scaled], format="csr")


def _embed_texts(dataset: Dataset) -> NDArray[np.float32]:
    return normalize(dataset.matrix @ embed([token.lower() for token in dataset.vocabulary]))


def _clusters(
    texts: NDArray[np.float32], dataset: Dataset, mined: Places, seed: int
) -> tuple[NDArray[np.float64], float]:
    """Rows x clusters and the penalty, both as cross-validation prefers them."""
    models = [KMeans(k, random_state=seed).fit(texts[mined]) for k in _CLUSTER_COUNTS]
    choices = [np.eye(model.n_clusters)[model.predict(texts)] for model in models]
    (_, c), best = max((_tune(each, dataset, mined), i) for i, each in enumerate(choices))
    return choices[best], c
