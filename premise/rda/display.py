"""Codes as plain text and as stored records."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from premise.rda.online import Code
from premise.report.terminal import format_table

Codes = Mapping[str, Sequence[Code]]
"""By arm, one code a seed."""


def format_codes(codes: Codes) -> str:
    """Each arm's learning curve and length, averaged over the seeds."""
    first = next(iter(codes.values()))
    ends = first[0].ends
    curves, lengths = [], []
    for arm, runs in codes.items():
        curve = np.mean([code.curve for code in runs], axis=0)
        curves.append([*(f"{bits:.3f}" for bits in curve), arm])
        totals = np.array([code.bits for code in runs])
        error = f"{totals.std(ddof=1) / np.sqrt(len(runs)):,.1f}" if len(runs) > 1 else "-"
        lengths.append([f"{totals.mean():,.1f}", error, f"{totals.mean() / ends[-1]:.4f}", arm])
    return "\n".join(
        [
            f"{ends[-1]:,} labels, {len(first)} seed{'s' * (len(first) > 1)}.",
            "",
            "Bits a label in the block that ends at row",
            format_table([*(f"{end:,}" for end in ends), "arm"], curves),
            "",
            format_table(["bits", "s.e.", "a label", "arm"], lengths),
        ]
    )


def code_records(codes: Codes, seeds: Sequence[int]) -> list[dict[str, Any]]:
    return [
        {"arm": arm, "seed": seed, "bits": code.bits, "ends": code.ends, "curve": code.curve}
        for arm, runs in codes.items()
        for seed, code in zip(seeds, runs, strict=True)
    ]
