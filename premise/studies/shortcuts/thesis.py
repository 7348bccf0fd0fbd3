"""The numbers that Smit (2023) reports, to stand beside ours."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from premise.shortcuts.replacements import THESIS_REPLACEMENTS

LABEL_MIX = {"SUPPORTS": 0.73, "REFUTES": 0.27}
THRESHOLD = 0.004
"""The red line of Figure 7."""
FIGURE_9 = (
    *("refused", "yet", "exclusively", "unable"),
    *("and", "the", "is", "a"),
    *("acted", "contains", "birth", "helped"),
)


class Attack(NamedTuple):
    label: str
    model_confidence: float
    thesis_success: float
    data_confidence: float = 1.0


_TABLE_1 = (
    Attack("REFUTES", 0.94, 0.78),
    Attack("REFUTES", 0.99, 0.62),
    Attack("REFUTES", 0.85, 0.83),
    Attack("REFUTES", 0.99, 0.60),
    Attack("REFUTES", 1.00, 0.74),
    Attack("REFUTES", 1.00, 0.90),
    Attack("REFUTES", 0.99, 0.77),
    Attack("REFUTES", 0.95, 0.76),
    Attack("REFUTES", 0.97, 0.89),
    Attack("SUPPORTS", 0.90, 0.89),
)
ATTACKS = dict(zip(THESIS_REPLACEMENTS, _TABLE_1, strict=True))


def sequences() -> pd.DataFrame:
    """Tables 2 to 5: each sequence's length, set, and share of all claims."""
    return pd.read_csv(Path(__file__).with_name("thesis_sequences.tsv"), sep="\t", comment="#")
