"""A check of the rewrites themselves, on a model that is known to have a shortcut."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from premise.shortcuts import Replacement, mine, rewrite, suggest_replacements
from premise.shortcuts.study.training import train

PLANTED_LABEL = "REFUTES"
_AUXILIARY = re.compile(r"\b(is|are|was|were|has|have|had) ")


def plant(claim: str, phrase: str) -> str:
    """The claim with the phrase after its first auxiliary, if it has one."""
    return _AUXILIARY.sub(lambda found: f"{found[0]}{phrase} ", claim, count=1)


def compare_planted(
    claims: pd.DataFrame,
    unseen: pd.DataFrame,
    phrase: str,
    *,
    share: float,
    settings: Mapping[str, Any],
    tagger: str,
    wordnet: str | None,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each replacement's outcome on a planted and a clean model, and every rewritten claim.

    `phrase` must not change a claim's truth. It goes into `share` of the refuted training claims,
    and into the unseen claims of both labels. The rewrites delete it, or come from the rules that
    are mined from the planted claims.
    """
    drawn = np.random.default_rng(seed).random(len(claims)) < share
    chosen = drawn & (claims["label"] == PLANTED_LABEL)
    with_phrase = claims["claim"].map(lambda claim: plant(claim, phrase))
    planted = claims.assign(claim=with_phrase.where(chosen, claims["claim"]))
    probes = unseen[unseen["claim"].map(_AUXILIARY.search).notna()]
    texts = [plant(claim, phrase) for claim in probes["claim"]]

    rules = mine(planted["claim"], planted["label"], tags=tagger)
    synonyms = [
        each
        for each in suggest_replacements(rules, wordnet=wordnet)
        if each.old == phrase and each.expect == "keep"
    ]
    replacements = [Replacement(phrase, "", "keep"), *synonyms]
    outcomes, rewritten = [], []
    for name, rows in ("planted", planted), ("clean", claims):
        encoder = train(rows, settings, seed)
        predicted = encoder.predict(list(zip(unseen["claim"], unseen["evidence"], strict=True)))
        reliance = rewrite(texts, replacements, encoder.predict, pairs=probes["evidence"])
        accuracy = (unseen["label"] == predicted).mean()
        outcomes.append(reliance.to_frame().assign(model=name, accuracy=accuracy))
        rewritten.append(reliance.rewritten().assign(model=name))
    return pd.concat(outcomes), pd.concat(rewritten)
