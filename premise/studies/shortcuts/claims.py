"""Which claims the black box learns from, and which it is measured on."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from premise.errors import InputError
from premise.studies.shortcuts.corpora import read_claims


def split_claims(
    train: str,
    others: Mapping[str, Sequence[str]],
    *,
    wiki_pages: str | None,
    held_out_share: float,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """The sets "train", "held_out" and those that `others` gives files for.

    Unless it has files, "held_out" is cut from the training claims by evidence, since several
    claims are written from one sentence. No other set keeps a claim of "train".
    """
    claims = read_claims(train, wiki_pages).drop_duplicates("claim")
    if not claims["evidence"].any():
        raise InputError(
            f"{train} has no text of evidence; set shortcuts.wiki_pages to FEVER's folder of pages"
        )
    sets = {
        name: pd.concat([read_claims(file, wiki_pages) for file in files])
        for name, files in others.items()
        if files
    }
    if "held_out" not in sets:
        groups = np.random.default_rng(seed).permutation(sorted(set(claims["evidence"])))
        held = claims["evidence"].isin(groups[: round(held_out_share * len(groups))])
        claims, sets = claims[~held], {"held_out": claims[held], **sets}
    sets = {name: rows[~rows["claim"].isin(claims["claim"])] for name, rows in sets.items()}
    for name, rows in sets.items():
        if rows.empty:
            raise InputError(f"the set '{name}' has no claim outside the training claims; add some")
    return {"train": claims, **sets}
