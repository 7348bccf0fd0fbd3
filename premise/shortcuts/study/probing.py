"""Everything that the study asks of the black box."""

from collections.abc import Mapping, Sequence

import pandas as pd

from premise.models.encoder import Encoder
from premise.shortcuts import Replacement, rewrite


def probe(
    encoder: Encoder, sets: Mapping[str, pd.DataFrame], replacements: Sequence[Replacement]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Each claim's prediction, each replacement's outcome, and each rewritten claim, by set."""
    predictions, outcomes, rewritten = [], [], []
    for name, claims in sets.items():
        inputs = list(zip(claims["claim"], claims["evidence"], strict=True))
        predicted = encoder.predict(inputs, progress=True)
        reliance = rewrite(claims["claim"], replacements, encoder.predict, pairs=claims["evidence"])
        rows = reliance.rewritten()
        labels = claims["label"].to_numpy()[rows["row"].to_numpy(int)]
        predictions.append(claims.assign(claims=name, prediction=predicted))
        outcomes.append(reliance.to_frame().assign(claims=name))
        rewritten.append(rows.assign(claims=name, label=labels))
    return pd.concat(predictions), pd.concat(outcomes), pd.concat(rewritten)
