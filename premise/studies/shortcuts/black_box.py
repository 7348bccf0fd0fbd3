"""The black box: an encoder that reads a claim with its evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from premise.models.encoder import Encoder, fine_tune
from premise.shortcuts import Replacement, rewrite
from premise.studies.shortcuts.corpora import LABELS


def paired(claims: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(claims["claim"], claims["evidence"], strict=True))


def train(claims: pd.DataFrame, settings: Mapping[str, Any], seed: int) -> Encoder:
    """`settings` are the arguments of `fine_tune`, the model among them."""
    return fine_tune(
        inputs=paired(claims),
        targets=claims["label"].map(LABELS.index).to_numpy(),
        labels=LABELS,
        seed=seed,
        progress=True,
        **settings,
    )


def probe(
    encoder: Encoder, sets: Mapping[str, pd.DataFrame], replacements: Sequence[Replacement]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Each claim's prediction, each replacement's outcome, and each rewritten claim, by set."""
    answers: dict[tuple[str, str], str] = {}

    def predict(inputs: list[tuple[str, str]]) -> list[str]:
        """The rewrites ask again about claims that have been predicted."""
        new = [given for given in inputs if given not in answers]
        answers.update(zip(new, encoder.predict(new, progress=True), strict=True))
        return [answers[given] for given in inputs]

    predictions, outcomes, rewritten = [], [], []
    for name, claims in sets.items():
        predictions.append(claims.assign(claims=name, prediction=predict(paired(claims))))
        reliance = rewrite(claims["claim"], replacements, predict, pairs=claims["evidence"])
        outcomes.append(reliance.to_frame().assign(claims=name))
        rows = reliance.rewritten()
        labels = claims["label"].to_numpy()[rows["row"].to_numpy(int)]
        rewritten.append(rows.assign(claims=name, label=labels))
    return pd.concat(predictions), pd.concat(outcomes), pd.concat(rewritten)
