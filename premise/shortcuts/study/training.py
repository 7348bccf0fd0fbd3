"""The black box: an encoder that reads a claim with its evidence."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from premise.io.fever import LABELS
from premise.models.encoder import Encoder, fine_tune


def train(claims: pd.DataFrame, settings: Mapping[str, Any], seed: int) -> Encoder:
    """`settings` are the arguments of `fine_tune`, the model among them."""
    return fine_tune(
        inputs=list(zip(claims["claim"], claims["evidence"], strict=True)),
        targets=claims["label"].map(LABELS.index).to_numpy(),
        labels=LABELS,
        seed=seed,
        progress=True,
        **settings,
    )
