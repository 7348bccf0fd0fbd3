"""The models that the online code trains afresh before each block."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from premise.errors import InputError, import_extra
from premise.models.encoder import Input, fine_tune
from premise.rda.calibration import Floats
from premise.rda.features import feature_matrices
from premise.rda.inputs import Row, Targets
from premise.rda.linear import linear_scores

_PENALTIES = (8.0, 1.0)
_PASSES = 5
_DENSE_FEATURES = 2000
_MIN_PROBABILITY = 1e-4

Batch = Sequence[Row]
Labels = NDArray[Any]


class Learner(Protocol):
    """Anything with this method. The online code does the tuning and the calibration."""

    def scores(
        self, rows: Batch, labels: Labels, new_rows: Batch, *, n_classes: int | None, seed: int
    ) -> Floats:
        """Train on `rows` and `labels`; give candidates x `new_rows` x outputs.

        A row is a tuple with the tokens of each of its texts. A candidate is one setting of the
        hyperparameters. The labels are class numbers, each of which occurs, and the outputs are
        their logits. With `n_classes=None` they are standardised real numbers, with one output.
        """


@dataclass(frozen=True)
class NgramLearner:
    """The default: linear models on words, their order, and what the texts of a pair share.

    Some candidates are blind to order, and some to the later texts of a row. So shuffled words
    cost it what their order was worth, not also the noise of meaningless bigrams, and a useless
    column costs it little.
    """

    def scores(
        self, rows: Batch, labels: Labels, new_rows: Batch, *, n_classes: int | None, seed: int
    ) -> Floats:
        targets = Targets(labels, n_classes)
        matrices = feature_matrices([*rows, *new_rows], len(rows))
        return np.concatenate(
            [linear_scores(matrix, targets, _PENALTIES, _PASSES) for matrix in matrices]
        )


@dataclass(frozen=True)
class EncoderLearner:
    """Fine-tunes a Hugging Face encoder, by name or folder, once for each learning rate."""

    model: str | os.PathLike[str]
    _: KW_ONLY
    learning_rates: Sequence[float] = (5e-5,)
    epochs: int = 3
    batch_size: int = 32
    max_length: int = 128

    def __post_init__(self) -> None:
        settings = [self.epochs, self.batch_size, self.max_length, *self.learning_rates]
        if not self.learning_rates or not all(value > 0 for value in settings):
            raise InputError(f"the encoder's settings must all be above zero: {self}")

    def scores(
        self, rows: Batch, labels: Labels, new_rows: Batch, *, n_classes: int | None, seed: int
    ) -> Floats:
        candidates, new_inputs = [], _as_inputs(new_rows)
        for learning_rate in self.learning_rates:
            encoder = fine_tune(
                self.model,
                _as_inputs(rows),
                labels,
                labels=list(map(str, range(n_classes))) if n_classes else None,
                epochs=self.epochs,
                learning_rate=learning_rate,
                batch_size=self.batch_size,
                max_length=self.max_length,
                seed=seed,
            )
            candidates.append(encoder.logits(new_inputs))
        limit = encoder.tokenizer.model_max_length
        if any(len(row["input_ids"]) >= limit for row in encoder.encode(new_inputs)):
            _warn_once(
                f"the encoder reads {limit} word pieces of a row, and some rows are longer; "
                "raise max_length (--max-length) as far as the model allows"
            )
        return np.array(candidates, np.float64)


@cache
def _warn_once(message: str) -> None:
    # Python would repeat it at every block, since loading a model resets the warning filters.
    warnings.warn(message, stacklevel=2)


def _as_inputs(rows: Batch) -> list[Input]:
    """An encoder takes two texts, and cuts the longer. The last, which may be the added column,
    stands alone, lest it be cut off whole behind a long passage."""
    return [(_joined(row[:-1]), _joined(row[-1:])) if row[1:] else _joined(row) for row in rows]


def _joined(row: Row) -> str:
    return " | ".join(map(" ".join, row))


@dataclass(frozen=True)
class _EstimatorLearner:
    """A scikit-learn estimator. One with a text vectorizer inside is given the text; any other,
    the default learner's features."""

    estimator: Any

    def scores(
        self, rows: Batch, labels: Labels, new_rows: Batch, *, n_classes: int | None, seed: int
    ) -> Floats:
        base = import_extra("sklearn.base", "learners")
        if (base.is_regressor if n_classes else base.is_classifier)(self.estimator):
            raise InputError(
                f"{type(self.estimator).__name__} does not suit these labels: use a classifier "
                "for classes, and a regressor with regression=True (--regression)"
            )
        model = base.clone(self.estimator)
        parameters = model.get_params()
        unseeded = [name for name in parameters if name.endswith("random_state")]
        model.set_params(**{name: seed for name in unseeded if parameters[name] is None})
        inputs = _estimator_inputs(model, [*rows, *new_rows], len(rows))
        try:
            model.fit(inputs[: len(rows)], labels)
            return _estimator_scores(model, inputs[len(rows) :], n_classes)[np.newaxis]
        except ValueError as error:
            raise InputError(
                f"{type(model).__name__} cannot be fitted to {len(rows)} rows: {error}"
            ) from error


def _estimator_inputs(model: Any, rows: Batch, n_train: int) -> Any:
    text = import_extra("sklearn.feature_extraction.text", "learners")
    vectorizers = (text.CountVectorizer, text.HashingVectorizer)
    if any(isinstance(part, vectorizers) for part in model.get_params().values()):
        return list(map(_joined, rows))
    matrix = feature_matrices(rows, n_train)[-1]
    if not import_extra("sklearn.utils", "learners").get_tags(model).input_tags.sparse:
        frequency = (matrix[:n_train] > 0).sum(axis=0)
        return matrix[:, np.argsort(-frequency, kind="stable")[:_DENSE_FEATURES]].toarray()
    # Trees and liblinear refuse 64-bit indices.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix


def _estimator_scores(model: Any, inputs: Any, n_classes: int | None) -> Floats:
    if n_classes is None:
        return np.reshape(model.predict(inputs), (-1, 1))
    if hasattr(model, "predict_proba"):
        return np.log(np.maximum(model.predict_proba(inputs), _MIN_PROBABILITY))
    if hasattr(model, "decision_function"):
        margins = model.decision_function(inputs)
        return np.outer(margins, [0, 1]) if margins.ndim == 1 else margins
    return np.eye(n_classes)[model.predict(inputs)]


def as_learner(learner: Any) -> Learner:
    if learner is None:
        return NgramLearner()
    if not isinstance(learner, type):
        if hasattr(learner, "scores"):
            return learner
        if hasattr(learner, "fit") and hasattr(learner, "get_params"):
            return _EstimatorLearner(learner)
    raise InputError(
        f"the learner is {learner!r:.60}; give a scikit-learn estimator such as "
        "LogisticRegression(), an EncoderLearner(name), or an object with a method `scores`"
    )
