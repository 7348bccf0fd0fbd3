"""What the rest of an eval's record adds to the patterns: its columns, responses and trials."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from premise.analysis.breakdowns import find_breakdowns, mostly
from premise.analysis.categories import category_changes
from premise.analysis.checks import find_checks
from premise.analysis.failure_modes import ModeSearch, find_failure_modes
from premise.analysis.mode_changes import find_mode_changes
from premise.analysis.splits import Split, range_split, splits_of
from premise.analysis.trials import count_trials
from premise.conditions.measures import Range
from premise.core.breakdowns import Breakdown
from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.core.pattern import Pattern
from premise.core.targets import Floats
from premise.core.values import Value
from premise.mining.engine import find_patterns
from premise.mining.label.covariates import read_covariates
from premise.mining.options import Options
from premise.stats.groups import least_squares_fit

_BREAKDOWNS_LEVEL, _CHECKS_LEVEL, _UNJUDGED_LEVEL = 0.01, 0.003, 0.01


def explain_record(dataset: Dataset, options: Options) -> Findings:
    """The patterns, and all that the other columns add to them."""
    splits, seed = splits_of(dataset), options.seed
    breakdowns = find_breakdowns(
        splits,
        dataset.outcome,
        dataset.item_ids,
        level=_BREAKDOWNS_LEVEL,
        seed=seed,
        residuals=_residuals(dataset, options) if splits else None,
    )
    modes = ModeSearch(dataset, splits, options)
    # The breakdowns have seen all rows, and the search must learn nothing of the held-out ones.
    seen = () if options.holdout else breakdowns
    found = find_patterns(dataset, options, breakdowns=seen, meanwhile=lambda: modes.known)
    return replace(
        _with_mostly(found, dataset, splits),
        breakdowns=breakdowns,
        failure_modes=find_failure_modes(modes),
        checks=find_checks(dataset, level=_CHECKS_LEVEL, seed=seed),
        trials=count_trials(dataset),
        unjudged=_where_unjudged(dataset.unjudged, seed) if dataset.unjudged else (),
    )


def with_changes(found: Findings, old: Dataset, new: Dataset, level: float, seed: int) -> Findings:
    """`found` are the patterns of the change. `level` is the gate's for all categories."""
    splits = [each for each in splits_of(new) if each.numbers is None]
    return replace(
        _with_mostly(found, new, splits),
        category_changes=category_changes(old, new, splits, level=level, seed=seed),
        mode_changes=find_mode_changes(old, new),
    )


def _with_mostly(found: Findings, dataset: Dataset, splits: list[Split]) -> Findings:
    """Each pattern that names no value of a column says which one its rows mostly have."""
    by_value = [each for each in splits if each.numbers is None]

    def placed(pattern: Pattern) -> Pattern:
        if not by_value or any(isinstance(each, Value) for each in pattern.conditions):
            return pattern
        return replace(pattern, mostly=mostly(pattern.cover(dataset), by_value))

    patterns, leads = (tuple(map(placed, each)) for each in (found.patterns, found.leads))
    return replace(found, patterns=patterns, leads=leads)


def _residuals(dataset: Dataset, options: Options) -> Floats | None:
    covariates = read_covariates(dataset, options.covariates)
    if not covariates.names:
        return None
    lines = np.repeat(np.arange(len(covariates.features)), covariates.features.shape[1])
    design = csr_array((covariates.values.ravel(), (lines, covariates.features.ravel())))
    losses = dataset.outcome.losses
    return losses - least_squares_fit(design[covariates.stratum], losses)


def _where_unjudged(all_rows: Dataset, seed: int) -> tuple[Breakdown, ...]:
    """The errors of `all_rows` are those never judged. Long prompts time out, so lengths count."""
    texts = [(name,) if name else () for name in map(all_rows.label, all_rows.input_texts)]
    lengths = (range_split(Range("tokens", columns=each), all_rows) for each in texts)
    splits = [*splits_of(all_rows), *filter(None, lengths)]
    items = all_rows.item_ids
    return find_breakdowns(splits, all_rows.outcome, items, level=_UNJUDGED_LEVEL, seed=seed)
