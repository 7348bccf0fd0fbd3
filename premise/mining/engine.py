"""From rows and options to findings: the steps that `mine`, `explain` and `compare` share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

import numpy as np
from threadpoolctl import ThreadpoolController

from premise._collector import collector_paused
from premise.conditions import choose_kinds, fit, propose
from premise.core.breakdowns import Breakdown
from premise.core.conditions import Guide, NotLoaded, Proposal, Unavailable
from premise.core.dataset import Dataset
from premise.core.findings import Findings, Summary
from premise.core.outcome import Change, Outcome
from premise.core.pattern import Pattern
from premise.errors import InputError
from premise.mining.index import Ints, TokenIds
from premise.mining.label.covariates import Covariates, read_covariates
from premise.mining.label.describe import Found, Sample
from premise.mining.label.leads import detectable_effect
from premise.mining.label.listed import worst_values
from premise.mining.label.losses import with_worse_slices
from premise.mining.label.rewording import reword
from premise.mining.label.search import LabelSearch
from premise.mining.label.spread import beyond_the_spread
from premise.mining.neighbours import find_clauses
from premise.mining.notes import describe_items, describe_unseen_errors, find_families
from premise.mining.options import Options
from premise.mining.paper import search as paper
from premise.mining.paper.limits import without_long_rows
from premise.mining.parallel import begin
from premise.progress import step
from premise.stats.items import split_items
from premise.stats.paired import paired_p

_MINING = "mining (a first run also compiles)"
_FEW_FINDINGS = 4
"""With more, leads would only distract."""
_MOST_TOKENS_AT_ONCE = 8_000_000
"""With more, proposing and fitting take turns, so that their peaks of memory do not add up."""


def find_patterns(
    dataset: Dataset,
    options: Options,
    before: Dataset | None = None,
    breakdowns: Sequence[Breakdown] = (),
    meanwhile: Callable[[], object] = lambda: None,
) -> Findings:
    """The patterns of the flags or scores or, with `before`, of their change from it.

    `breakdowns` are of these rows. Their worst values may become patterns, with their estimates.
    `meanwhile` is other work, which may be called while a second thread proposes conditions.
    """
    outcome = dataset.outcome if before is None else Change(before.outcome, dataset.outcome)
    if not len(dataset):
        raise InputError("there are no rows to mine")
    outcome.check_varies()
    covariates = read_covariates(dataset, options.covariates)
    if options.objective == "paper" and (covariates.names or outcome.of_scores):
        what = "covariates" if covariates.names else "scores"
        raise InputError(f"the paper's objective has no {what}; use the objective 'label'")
    mined_rows, held_rows = _split(dataset, outcome, options.holdout, options.seed)
    mined = dataset if mined_rows is None else dataset.take_with_items(mined_rows)
    on_long_rows: tuple[str, ...] = ()
    if options.objective == "paper":
        mined, on_long_rows = without_long_rows(mined)
    clauses = []
    if options.vectors is not None and options.max_neighbors:
        clauses = find_clauses(
            mined, options.vectors, options.max_neighbors, options.n_threads, options.progress
        )

    # One thread for BLAS, which may round differently when it divides its work.
    with _blas().limit(limits=1), collector_paused(), step(_MINING) as mining:

        def on_step(n_patterns: int) -> None:
            mining.name = f"mining (patterns so far: {n_patterns})"

        held = None
        if held_rows is not None:
            held = _sample(dataset.take_with_items(held_rows), covariates, before, held_rows)
        if options.objective == "paper":
            findings = _by_paper(mined, clauses, options, on_step)
        else:
            sample = replace(_sample(mined, covariates, before, mined_rows), breakdowns=breakdowns)
            findings = _by_label(sample, held, clauses, options, on_step, meanwhile)
        patterns = sorted(findings.patterns, key=_best_first)
        leads = findings.leads
        if held is not None:
            patterns, leads = list(map(held.confirm, patterns)), tuple(map(held.confirm, leads))
    findings = replace(findings, families=find_families(dataset))
    notes = (*_notes(dataset, outcome, findings, options), *on_long_rows, *findings.notes)
    return replace(findings, patterns=tuple(patterns), leads=leads, notes=notes)


def _by_paper(
    dataset: Dataset, clauses: list[TokenIds], options: Options, on_step: Callable[[int], None]
) -> Findings:
    patterns, saved_bits = paper.search(
        dataset,
        clauses,
        min_overlap=options.min_overlap,
        alpha=options.alpha,
        threads=options.n_threads,
        on_step=on_step,
    )
    settings = options.settings | {"min_overlap": options.min_overlap}
    return Findings.of(dataset, patterns, miner="premise", settings=settings, saved_bits=saved_bits)


def _by_label(
    sample: Sample,
    held: Sample | None,
    clauses: list[TokenIds],
    options: Options,
    on_step: Callable[[int], None],
    meanwhile: Callable[[], object],
) -> Findings:
    dataset, kinds = sample.dataset, choose_kinds(options.conditions)
    fits = list(kinds) != ["words"]
    is_at_once = fits and dataset.matrix.nnz <= _MOST_TOKENS_AT_ONCE
    proposing = begin(partial(propose, dataset, kinds), options.n_threads if is_at_once else 1)
    left_out: dict[str, Unavailable] = {}
    searches: list[LabelSearch] = []
    found: list[Found] = []
    for target in sample.targets:  # each goes beyond what the one before it found
        covariates = sample.covariates.beyond([each.rows for each in found])
        fitted: list[Proposal] = []
        if fits:
            logits = Sample(dataset, target, covariates).baseline_logits
            guide = Guide(target, logits, options.n_threads, options.may_encode)
            fitted, unfit = fit(dataset, kinds, guide)
            left_out = left_out | unfit
        if is_at_once and not searches:
            meanwhile()
        search = LabelSearch(
            dataset,
            target,
            covariates,
            clauses=clauses,
            proposals=[*proposing.result()[0], *fitted],
            words="words" in kinds,
            complete="phrases" not in kinds or dataset.bag.tokens.sequences is None,
            max_patterns=options.max_patterns and max(options.max_patterns - len(found), 1),
            alpha=options.alpha,
            threads=options.n_threads,
            on_step=on_step,
        )
        searches.append(search)
        found += beyond_the_spread(search.found, dataset, target, covariates)
    left_out = proposing.result()[1] | left_out
    del proposing  # the proposals' rows are most of the memory
    saved_bits = sum(search.saved_bits for search in searches)
    if sample.before is not None:
        found, bits = with_worse_slices(search, sample, found, options.alpha)
        saved_bits += bits
    if "labels" in kinds:
        room = options.max_patterns and max(options.max_patterns - len(found), 0)
        values = worst_values(sample, found, options.alpha)[:room]
        found, saved_bits = found + values, saved_bits + sum(each.gain for each in values)
    found = sample.agreeing(reword(found, sample, kinds))
    patterns, scale = sample.describe(found, saved_bits, held)
    settings = options.settings | {"covariates": list(sample.covariates.names)}
    if list(kinds) != ["words"]:
        settings["conditions"] = [name for name in kinds if name not in left_out]
    notes = list(_describe_left_out(left_out))
    if n := sum(search.n_left_out for search in searches):
        weaker = "1 weaker pattern is" if n == 1 else f"{n} weaker patterns are"
        notes.append(f"{weaker} left out; --max-patterns shows more.")
    failed = {name: why for name, why in left_out.items() if isinstance(why, NotLoaded)}
    findings = replace(
        Findings.of(dataset, patterns, miner="premise", settings=settings),
        saved_bits=round(saved_bits, 4) if found else 0.0,
        summary=_summary(sample),
        scale=scale,
        notes=tuple(notes),
        failures=tuple(_describe_left_out(failed)),
        before=sample.before,
    )
    if not found:
        findings = replace(findings, detectable=detectable_effect(searches[0].proposer))
    if options.leads and len({each.gain for each in found}) <= _FEW_FINDINGS:
        leads, chance = search.leads(options.seed)
        described = sample.describe_leads(reword(leads, sample, kinds), found)
        findings = replace(findings, leads=tuple(described), chance_leads=chance)
    return findings


def _describe_left_out(reasons: Mapping[str, Exception]) -> Iterator[str]:
    for reason, names in groupby(reasons, lambda name: str(reasons[name])):
        yield f"Left out {' and '.join(names)}: {reason.rstrip('.')}."


def _sample(
    dataset: Dataset, covariates: Covariates, before: Dataset | None, rows: Ints | None
) -> Sample:
    """`dataset` is these `rows` of those that the covariates and `before` are for."""
    if rows is not None:
        covariates, before = covariates.take(rows), before and before.take(rows)
    return Sample.of(dataset, covariates, before)


def _summary(sample: Sample) -> Summary:
    dataset, outcome = sample.dataset, sample.outcome
    return Summary(
        kind=outcome.kind,
        overall=sample.effect(slice(None)),
        of_scores=outcome.of_scores,
        lower_is_better=dataset.lower_is_better,
        p_value=paired_p(outcome.values, dataset.item_ids) if sample.before else None,
    )


def _best_first(pattern: Pattern) -> tuple[object, ...]:
    return -round(pattern.gain_bits or 0, 6), pattern.clauses


def _notes(
    dataset: Dataset, outcome: Outcome, findings: Findings, options: Options
) -> Iterator[str]:
    yield from describe_items(dataset, findings.families, options.objective)
    if findings.before is None:
        yield from describe_unseen_errors(dataset, findings.patterns)
    if not (dataset.schema.outcome.groups):
        yield from outcome.doubts()


def _split(
    dataset: Dataset, outcome: Outcome, holdout: float, seed: int
) -> tuple[Ints | None, Ints | None]:
    """The rows to mine and to hold out, if any. Lone rows keep their error rate on each side."""
    if not holdout:
        return None, None
    items, strata = dataset.item_ids, outcome.strata()
    if items.max() + 1 < len(dataset):
        held = split_items(items, holdout, seed)
    else:
        generator, held = np.random.default_rng(seed), np.zeros(len(dataset), bool)
        for rows in map(np.flatnonzero, strata.values()):
            held[generator.choice(rows, round(holdout * len(rows)), replace=False)] = True
    for kind, among in strata.items():
        if held[among].all() or not held[among].any():
            raise InputError(
                f"a holdout of {holdout} leaves all {among.sum()} {kind} on one side; "
                "change the share, or leave it out"
            )
    return np.flatnonzero(~held), np.flatnonzero(held)


@cache
def _blas() -> ThreadpoolController:
    """Looking for the libraries takes as long as a small search."""
    return ThreadpoolController().select(user_api="blas")
