"""`mine`: check what was asked, then run one of the two searches."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from premise.core.dataset import Dataset
from premise.core.rows import Text
from premise.core.targets import Flags
from premise.errors import InputError
from premise.result import Result

if TYPE_CHECKING:
    from premise.io.vectors import VectorSource

_MAX_NEIGHBORS = 50
_MAX_ROW_TOKENS = {"label": 10_000, "paper": 1_000}
"""Different tokens in one row. Both searches visit all their pairs, and the paper's keeps them."""


def mine(
    texts: Iterable[Text] | Dataset,
    errors: Iterable[Any] | None = None,
    *,
    objective: Literal["label", "paper"] = "label",
    vectors: "VectorSource | None" = None,
    min_overlap: float = 0.05,
    alpha: float = 0.01,
    max_neighbors: int = 5,
    threads: int | None = None,
    lowercase: bool = False,
    covariates: Iterable[str] | Mapping[str, ArrayLike] = (),
    holdout: float = 0.0,
    seed: int = 0,
    progress: bool = False,
) -> Result:
    """Find the word patterns that tell a model's errors from its correct rows, best first.

    Args:
        texts: One string a row, or one list of tokens a row, taken as they are. Or a `Dataset`
            from `premise.load`, which brings its own flags.
        errors: One flag a row, true where the model was wrong.
        objective: "label" keeps what predicts the flags; "paper" is PREMISE as published.
        vectors: Allows clauses such as `(color | colour)`. A mapping from token to vector, a
            FastText, word2vec or GloVe file, or the name of a Hugging Face encoder.
        min_overlap: Two parts join only if they share more than this share of their rows.
            For the paper's objective only.
        alpha: Every pattern must have a one-sided p below this.
        max_neighbors: A clause is a token and at most this many of its nearest neighbours.
        threads: At most this many; by default every available core. The result is the same.
        lowercase: Lower-case strings before they are split into tokens.
        covariates: What the patterns must explain more than: "length", names of the data set's
            other columns, or a mapping from a name to one value a row. For "label" only.
        holdout: The share of rows to keep from the search, to test each pattern on.
        seed: Draws the held-out rows. The search itself has no randomness.
        progress: Show progress on stderr.
    """
    # Imported here because numba is slow to load, and reading a result does not need it.
    from tqdm import tqdm

    from premise.mining.label import search as label
    from premise.mining.label.covariates import read_covariates
    from premise.mining.label.significance import confirm
    from premise.mining.neighbours import find_clauses
    from premise.mining.paper import search as paper

    if objective not in ("label", "paper"):
        raise InputError(f"objective is {objective!r}; choose 'label' or 'paper'")
    min_overlap = _share("min_overlap", min_overlap)
    alpha = _share("alpha", alpha, zero_allowed=False)
    holdout = _share("holdout", holdout)
    max_neighbors = _whole_number("max_neighbors", max_neighbors, 0, _MAX_NEIGHBORS)
    threads = _available_cores() if threads is None else _whole_number("threads", threads, 1)
    seed = _whole_number("seed", seed, 0)
    dataset = _as_dataset(texts, errors, lowercase)
    _check_rows(dataset, objective)
    adjust_for = read_covariates(dataset, covariates)
    if adjust_for.names and objective == "paper":
        raise InputError("the paper's objective has no covariates; use the objective 'label'")

    mined, mined_rows, held_rows = dataset, np.arange(len(dataset)), np.arange(0)
    if holdout:
        mined_rows, held_rows = _split(dataset, holdout, seed)
        mined = dataset.take(mined_rows)
    clauses = []
    if vectors is not None and max_neighbors:
        clauses = find_clauses(mined, vectors, max_neighbors, threads, progress)

    settings: dict[str, Any] = {
        "objective": objective,
        "alpha": alpha,
        "vectors": _name_of(vectors),
        "max_neighbors": max_neighbors,
        "holdout": holdout,
        "seed": seed,
    }
    layout = "mining (a first run also compiles): {n} patterns [{elapsed}]"
    with tqdm(bar_format=layout, leave=False, disable=not progress) as bar:

        def on_step(n_patterns: int) -> None:
            bar.update(n_patterns - bar.n)

        if objective == "paper":
            settings["min_overlap"] = min_overlap
            patterns, saved_bits = paper.search(
                mined,
                clauses,
                min_overlap=min_overlap,
                alpha=alpha,
                threads=threads,
                on_step=on_step,
            )
        else:
            settings["covariates"] = list(adjust_for.names)
            patterns, saved_bits = label.search(
                mined,
                Flags(mined.outcomes, np.ones(len(mined))),
                adjust_for.take(mined_rows),
                clauses=clauses,
                alpha=alpha,
                threads=threads,
                on_step=on_step,
            )

    patterns.sort(key=lambda pattern: (-round(pattern.gain_bits or 0, 6), pattern.clauses))
    if holdout:
        held = (
            dataset.take(held_rows),
            Flags(dataset.outcomes[held_rows], np.ones(len(held_rows))),
            adjust_for.take(held_rows),
        )
        patterns = confirm(patterns, *held)
    return Result.of(mined, patterns, miner="premise", settings=settings, saved_bits=saved_bits)


def _as_dataset(
    texts: Iterable[Text] | Dataset, errors: Iterable[Any] | None, lowercase: bool
) -> Dataset:
    if not isinstance(texts, Dataset):
        if errors is None:
            raise InputError(
                "errors is missing: give one flag a text, true where the model was wrong, "
                "or read a file or table with premise.load"
            )
        return Dataset.from_texts(texts, errors, lowercase=lowercase)
    if errors is not None:
        raise InputError("a Dataset has its own error flags; leave out the argument errors")
    if lowercase and not texts.tokenizer.lowercase:
        raise InputError("a Dataset is split into tokens already; give lowercase to premise.load")
    return texts


def _check_rows(dataset: Dataset, objective: str) -> None:
    if not len(dataset):
        raise InputError("there are no rows to mine")
    if dataset.n_errors in (0, len(dataset)):
        kind = "errors" if dataset.n_errors else "correct"
        raise InputError(
            f"all {len(dataset)} rows are flagged as {kind}, so there is only one class; "
            "patterns need both errors and correct rows"
        )
    sizes = np.diff(dataset.matrix.indptr)
    if sizes.max() > (limit := _MAX_ROW_TOKENS[objective]):
        raise InputError(
            f"the text at index {sizes.argmax()} has {sizes.max():,} different tokens and the "
            f"limit of the {objective} objective is {limit:,}; cut it to what the model saw, "
            "or split it into passages"
        )


def _split(dataset: Dataset, holdout: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows to mine and the rows to hold out, each with the same error rate."""
    generator = np.random.default_rng(seed)
    held = np.zeros(len(dataset), bool)
    for kind, rows in (("errors", dataset.errors), ("correct rows", ~dataset.errors)):
        n_rows = np.count_nonzero(rows)
        n_held = round(holdout * n_rows)
        if n_held in (0, n_rows):
            raise InputError(
                f"a holdout of {holdout} leaves all {n_rows} {kind} on one side; "
                "change the share, or leave it out"
            )
        held[generator.choice(np.flatnonzero(rows), n_held, replace=False)] = True
    return np.flatnonzero(~held), np.flatnonzero(held)


def _share(name: str, value: Any, *, zero_allowed: bool = True) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        share = float(value)
        if 0 < share < 1 or (zero_allowed and share == 0):
            return share
    lowest = "from 0" if zero_allowed else "above 0"
    raise InputError(f"{name} is {value!r}; it must be a share {lowest} and below 1 (5% is 0.05)")


def _whole_number(name: str, value: Any, lowest: int, highest: float = np.inf) -> int:
    if (
        isinstance(value, Integral)
        and not isinstance(value, bool)
        and lowest <= int(value) <= highest
    ):
        return int(value)
    limit = "or more" if highest == np.inf else f"to {highest}"
    raise InputError(f"{name} is {value!r}; it must be a whole number, {lowest} {limit}")


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # respects a cluster's allocation
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _name_of(vectors: "VectorSource | None") -> str | None:
    if isinstance(vectors, str | os.PathLike):
        return os.fspath(vectors)
    return None if vectors is None else "a mapping"
