"""The public searches. Each turns its arguments into a `Dataset` and `Options` for the engine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from inspect import signature
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from premise.analysis.compare import check_same_rows, compare_models, name_models, shortened
from premise.core.dataset import Dataset, as_numbers
from premise.core.findings import Findings
from premise.core.kinds import NumberColumn
from premise.core.pattern import Pattern
from premise.core.rows import Text, as_rows, number_items, warn_if_misaligned
from premise.errors import InputError
from premise.loading import is_table, load
from premise.mining.options import Options
from premise.progress import showing_steps, step
from premise.result import Result

if TYPE_CHECKING:
    from premise.models.vectors import VectorSource


def mine(
    texts: Any,
    errors: Iterable[Any] | None = None,
    *,
    objective: Literal["label", "paper"] = "label",
    vectors: "VectorSource | None" = None,
    min_overlap: float = 0.05,
    alpha: float = 0.01,
    max_neighbors: int = 5,
    threads: int | None = None,
    lowercase: bool = False,
    items: Iterable[Any] | None = None,
    independent: bool = False,
    covariates: Iterable[str] | Mapping[str, ArrayLike] = (),
    holdout: float = 0.0,
    seed: int = 0,
    progress: bool = False,
    **reading: Any,
) -> Result:
    """Find the word patterns that tell a model's errors from its correct rows, best first.

    Args:
        texts: One string a row, or one list of tokens a row, taken as they are. Or a `Dataset`,
            a table or a file, which brings its own flags.
        errors: One flag a row, true where the model was wrong.
        objective: "label" keeps what predicts the flags; "paper" is PREMISE as published.
        vectors: Allows clauses such as `(color xor colour)`. A mapping from token to vector, a
            FastText, word2vec or GloVe file, or the name of a Hugging Face encoder.
        min_overlap: Two parts join only if they share more than this share of their rows.
            For the paper's objective only.
        alpha: Every pattern must have a one-sided p below this.
        max_neighbors: A clause is a token and at most this many of its nearest neighbours.
        threads: At most this many a step; by default every core. The result is the same.
        lowercase: Lower-case strings before they are split into tokens.
        items: One id a row. Rows of one item, such as samples of a prompt, share their evidence.
            By default near-duplicate texts are one item.
        independent: Every row is an item of its own, also where texts repeat.
        covariates: What the patterns must explain more than: "length", names of the data set's
            other columns, or a mapping from a name to one value a row. For "label" only.
        holdout: The share of rows to keep from the search, to test each pattern on.
        seed: Draws the held-out rows. The search itself has no randomness.
        progress: Show progress on stderr.
        reading: For a table or a file, the arguments of `premise.load`.
    """
    from premise.analysis.parts import without_giveaway
    from premise.mining.engine import find_patterns  # numba is slow to load

    options = Options(
        objective=objective,
        vectors=vectors,
        min_overlap=min_overlap,
        alpha=alpha,
        max_neighbors=max_neighbors,
        threads=threads,
        covariates=covariates,
        holdout=holdout,
        seed=seed,
        progress=progress,
    )
    warn_if_misaligned(texts=texts, items=items, covariates=covariates)
    if _is_source(texts, reading, errors):
        with showing_steps(progress), step("reading"):
            texts = load(texts, lowercase=lowercase, independent=independent, **reading)
    dataset = _with_items(_as_dataset(texts, errors, lowercase), items, independent)
    dataset.check_flags()
    if objective == "label":
        dataset = without_giveaway(dataset)
    with showing_steps(progress):
        return _as_result(find_patterns(dataset, options))


def explain(
    texts: Any,
    errors: Iterable[Any] | None = None,
    *,
    scores: Iterable[Any] | None = None,
    lower_is_better: bool | None = None,
    numbers: Mapping[str, Iterable[Any]] | None = None,
    items: Iterable[Any] | None = None,
    independent: bool = False,
    lowercase: bool = False,
    conditions: Sequence[str] | None = None,
    max_patterns: int | None = 25,
    leads: bool = True,
    vectors: "VectorSource | None" = None,
    max_neighbors: int = 5,
    alpha: float = 0.01,
    covariates: Iterable[str] | Mapping[str, ArrayLike] = (),
    holdout: float = 0.0,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> Result:
    """Find where a model does worse, by words, phrases, absence, measures, classes and topics.

    Args:
        scores: One number a row in place of `errors`; higher is better unless `lower_is_better`.
        numbers: Columns whose ranges may explain errors, each a name and one number a row.
        conditions: Some of "words", "phrases", "absence", "measures", "classes", "topics" and
            "labels" (the values of categories and lists). By default all.
        max_patterns: The weakest are left out beyond this many. None keeps all.
        leads: Where little is found, also give the few best patterns that fell short.

    The other arguments are those of `mine`. The result's `parts` explain the commonest confusions
    of classes, each kind of entity error, or each of three or more groups.
    """
    from premise.analysis.parts import explain_with_parts

    options = Options(
        conditions=conditions,
        max_patterns=max_patterns,
        leads=leads,
        vectors=vectors,
        max_neighbors=max_neighbors,
        alpha=alpha,
        covariates=covariates,
        holdout=holdout,
        seed=seed,
        threads=threads,
        progress=progress,
    )
    warn_if_misaligned(
        texts=texts, scores=scores, items=items, numbers=numbers, covariates=covariates
    )
    if _is_source(texts, reading, errors, scores):
        reading |= {"lower_is_better": lower_is_better, "independent": independent}
        with showing_steps(progress), step("reading"):
            texts = load(texts, lowercase=lowercase, **reading)
    dataset = _as_dataset(texts, errors, lowercase, scores, bool(lower_is_better))
    dataset = _with_numbers(_with_items(dataset, items, independent), numbers)
    with showing_steps(progress), step("explaining"):
        return _as_result(explain_with_parts(dataset, options))


def compare(
    texts: Any,
    old_errors: Iterable[Any] | Dataset | None = None,
    new_errors: Iterable[Any] | Dataset | None = None,
    *more: Iterable[Any] | Dataset,
    scores: Sequence[Iterable[Any]] | None = None,
    names: Sequence[str] | None = None,
    lower_is_better: bool | None = None,
    numbers: Mapping[str, Iterable[Any]] | None = None,
    items: Iterable[Any] | None = None,
    independent: bool = False,
    lowercase: bool = False,
    conditions: Sequence[str] | None = None,
    max_patterns: int | None = 25,
    leads: bool = True,
    vectors: "VectorSource | None" = None,
    max_neighbors: int = 5,
    alpha: float = 0.01,
    covariates: Iterable[str] | Mapping[str, ArrayLike] = (),
    holdout: float = 0.0,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> Result:
    """Find where a new model is worse or better than an old one on the same rows.

    Give the texts and each model's error flags, the texts and `scores=(old, new)`, one Dataset,
    table or file a model, or one table with `pred=[old, new]` or with `model=` for a long one.
    Any further model is set against the first too, as one of the result's `parts`.

    Args:
        names: What to call the models. By default "old" and "new", or the Datasets' columns.

    The other arguments are those of `explain`. `Result.regressions` says what got worse.
    """
    options = Options(
        conditions=conditions,
        max_patterns=max_patterns,
        leads=leads,
        vectors=vectors,
        max_neighbors=max_neighbors,
        alpha=alpha,
        covariates=covariates,
        holdout=holdout,
        seed=seed,
        threads=threads,
        progress=progress,
    )
    results: Sequence[Any] = [each for each in (old_errors, new_errors, *more) if each is not None]
    if all(map(is_table, (texts, *results))) and scores is None:
        from premise.loading.models import load_models

        reading |= {"lower_is_better": lower_is_better, "independent": independent}
        with showing_steps(progress), step("reading"):
            loaded = load_models([texts, *results], lowercase=lowercase, **reading)
        (texts, *results), names = loaded.values(), names or shortened(list(loaded))
    else:
        _refuse_reading(reading)
    models = _as_models(texts, results, scores, lowercase, bool(lower_is_better))
    warn_if_misaligned(texts=texts, items=items, numbers=numbers, covariates=covariates)
    first = _with_numbers(_with_items(models[0], items, independent), numbers)
    for model in models[1:]:
        check_same_rows(first, model)
    shared = first.searched(NumberColumn)
    models = [replace(model, items=first.items).with_columns(*shared) for model in models]
    with showing_steps(progress), step("comparing"):
        return _as_result(compare_models(name_models(models, names), options))


def check(
    source: Any,
    hunches: str | Iterable[str | Pattern],
    errors: Iterable[Any] | None = None,
    *,
    scores: Iterable[Any] | None = None,
    lower_is_better: bool | None = None,
    items: Iterable[Any] | None = None,
    independent: bool = False,
    lowercase: bool = False,
    covariates: Iterable[str] | Mapping[str, ArrayLike] = (),
    **reading: Any,
) -> Result:
    """Test your own conditions. The result has a pattern for each, in the order given.

    Args:
        source: A table, a file or a `Dataset`; or texts, with `errors` or `scores`.
        hunches: Conditions as a report prints them, such as "subject=law" or
            "tokens > 45 & triangle", or patterns of another result. Each is set against all other
            rows, and `evidence.corrected_p` allows for their number.

    The other arguments are those of `explain`.
    """
    from premise.analysis.hunches import check_conditions

    if not isinstance(hunches, str | Pattern | Iterable):
        raise InputError(f"hunches is {hunches!r:.40}; give a list of conditions")
    warn_if_misaligned(texts=source, scores=scores, items=items, covariates=covariates)
    if _is_source(source, reading, errors, scores):
        reading |= {"lower_is_better": lower_is_better, "independent": independent}
        source = load(source, lowercase=lowercase, **reading)
    dataset = _as_dataset(source, errors, lowercase, scores, bool(lower_is_better))
    given = [hunches] if isinstance(hunches, str | Pattern) else list(hunches)
    dataset = _with_items(dataset, items, independent)
    with step("checking"):
        return _as_result(check_conditions(dataset, given, covariates))


def _is_source(texts: Any, reading: Mapping[str, Any], *outcomes: Any) -> bool:
    """Whether the first argument is for `load`. Without an outcome, a lone string names a file."""
    has_outcome = isinstance(texts, Dataset) or any(each is not None for each in outcomes)
    if not has_outcome and (is_table(texts) or isinstance(texts, str) or reading):
        return True
    _refuse_reading(reading)
    return False


def _refuse_reading(reading: Mapping[str, Any]) -> None:
    for name in reading:
        if name not in (*signature(load).parameters, "model", "models"):
            raise TypeError(f"unexpected keyword argument {name!r}")
        raise InputError(f"{name} is for reading a table or a file, which brings its own outcome")


def _as_models(
    texts: Iterable[Text] | Dataset,
    results: Sequence[Any],
    scores: Sequence[Iterable[Any]] | None,
    lowercase: bool,
    lower_is_better: bool,
) -> list[Dataset]:
    if results and scores is not None:
        raise InputError("give errors or scores, not both")
    if any(isinstance(each, Dataset) for each in results):
        if not all(isinstance(each, Dataset) for each in (texts, *results)):
            raise InputError("give one Dataset a model and nothing else, or texts and their flags")
        return [
            _as_dataset(each, None, lowercase, None, lower_is_better) for each in (texts, *results)
        ]
    results = results if scores is None else list(scores)
    if len(results) < 2 or any(isinstance(e, str) or not isinstance(e, Iterable) for e in results):
        raise InputError(
            "a comparison needs two models; give old_errors and new_errors, or scores=(old, new)"
        )
    warn_if_misaligned(texts=texts, models=dict(enumerate(results)))
    if scores is not None:
        first = _as_dataset(texts, None, lowercase, results[0], lower_is_better)
        return [first, *(first.with_scores(each, lower_is_better) for each in results[1:])]
    first = _as_dataset(texts, results[0], lowercase, None, lower_is_better)
    return [first, *map(first.with_errors, results[1:])]


def _as_result(findings: Findings) -> Result:
    return Result(**{field.name: getattr(findings, field.name) for field in fields(findings)})


def _as_dataset(
    texts: Iterable[Text] | Dataset,
    errors: Iterable[Any] | None,
    lowercase: bool,
    scores: Iterable[Any] | None = None,
    lower_is_better: bool = False,
) -> Dataset:
    if errors is not None and scores is not None:
        raise InputError("give errors or scores, not both")
    if isinstance(texts, Dataset):
        if errors is not None:
            raise InputError("a Dataset has its own error flags; leave out the argument errors")
        if lowercase and not texts.tokenizer.lowercase:
            raise InputError(
                "a Dataset is split into tokens already; give lowercase to premise.load"
            )
        dataset = texts
        if lower_is_better and scores is None:
            scores = dataset.scores
    elif scores is not None:
        rows = as_rows(texts)
        dataset = Dataset.from_texts(rows, np.zeros(len(rows), bool), lowercase=lowercase)
    elif errors is not None:
        dataset = Dataset.from_texts(texts, errors, lowercase=lowercase)
    else:
        raise InputError(
            "errors is missing: give one flag a text, true where the model was wrong, "
            "or a whole table or file in place of the texts"
        )
    if lower_is_better and scores is None:
        raise InputError("lower_is_better is for scores, and there are none")
    return dataset if scores is None else dataset.with_scores(scores, lower_is_better)


def _with_items(dataset: Dataset, items: Iterable[Any] | None, independent: bool) -> Dataset:
    if items is not None and independent:
        raise InputError("items groups the rows and independent parts them; give one of the two")
    if items is not None:
        return replace(dataset, items=number_items(items, len(dataset)))
    return replace(dataset, items=np.arange(len(dataset))) if independent else dataset


def _with_numbers(dataset: Dataset, numbers: Mapping[str, Iterable[Any]] | None) -> Dataset:
    if numbers is None:
        return dataset
    if not hasattr(numbers, "items"):
        raise InputError("numbers must map each column's name to one number a row")
    for name, values in numbers.items():
        if dataset.has(str(name)) and dataset.column(str(name)) in dataset.input_texts:
            raise InputError(f"numbers has the name {name!r}, as a text does; choose another")
        read = as_numbers(values, len(dataset), f"{name!r} value", optional=True)
        dataset = dataset.with_columns(NumberColumn(name=str(name), source=read, named=True))
    return dataset
