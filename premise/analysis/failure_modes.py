"""How a model fails: the kinds of response that go with errors, found apart from the inputs.

Four families share the chance of a false alarm: the well-known modes, the responses' length, the
other columns that the model made, and words. The last three are tested only on the rows that no
well-known mode covers, so that a loop does not come back as a long response.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log2

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.analysis.breakdowns import Mask, break_down, concentration, most_telling_first
from premise.analysis.modes import gold_and_prediction, propose_modes, response_texts, subject
from premise.analysis.splits import Split, range_split, splits_of
from premise.conditions.measures import Range
from premise.core.breakdowns import Breakdown
from premise.core.conditions import Condition
from premise.core.dataset import Dataset
from premise.core.effect import Effect
from premise.core.failure_modes import FailureMode, Mode, ModeKind
from premise.core.kinds import TextColumn, TranscriptColumn
from premise.errors import InputError
from premise.mining.engine import find_patterns
from premise.mining.measure import measure
from premise.mining.options import Options
from premise.progress import step
from premise.stats.corrections import holm
from premise.stats.groups import group_p_values
from premise.stats.items import split_items

_KNOWN_LEVEL, _LENGTH_LEVEL, _COLUMNS_LEVEL = 0.004, 0.004, 0.003
_WORDS_BITS = log2(4)
"""Charged on top of the search's own price, which quarters its false alarms."""
_MAX_VALUES, _MAX_WORDS = 2, 3
_MAX_SEARCHED_TOKENS = 1_000_000
"""Words are sought in a random sample of the items where the responses are longer in all."""
_STRATA = 10


@dataclass(frozen=True)
class _Tested:
    mode: Mode
    p_value: float | None
    steps: Breakdown | None = None
    effect: Effect | None = None
    """Where a search chose the mode, its estimate allows for that."""


def find_failure_modes(search: "ModeSearch") -> tuple[FailureMode, ...]:
    """The well-known modes first."""
    dataset, inputs, options = search.dataset, search.inputs, search.options
    with step("testing the responses"):
        found = [*search.known, *search.lengths(), *search.columns(), *search.words()]
    patterns = measure(dataset, [each.mode.conditions for each in found]) if found else []
    # A model's answers follow the gold ones, which is no news.
    gold = dataset.schema.outcome.gold
    beside_gold = [split for split in inputs if split.column != gold]
    modes: list[FailureMode] = []
    covers: list[Mask] = []
    for each, pattern in zip(found, patterns, strict=True):
        if pattern.direction != "error":
            continue
        cover, n_errors = each.mode.cover(dataset), pattern.effect.n_errors
        places = beside_gold if each.mode.kind in ("option", "value") else inputs
        shares = (float(earlier[cover].mean()) for earlier in covers)
        overlaps = zip((earlier.description for earlier in modes), shares, strict=True)
        modes.append(
            FailureMode(
                **vars(each.mode),
                effect=_tempered(pattern.effect, each.effect, dataset.outcome.sign),
                share_of_errors=None if n_errors is None else n_errors / dataset.n_errors,
                p_value=each.p_value,
                overlap=next((pair for pair in overlaps if pair[1] > 0.5), None),
                concentration=concentration(cover, places, dataset.item_ids, options.seed),
                steps=each.steps,
            )
        )
        covers.append(cover)
    return tuple(modes)


class ModeSearch:
    """`inputs` are the splits in which a mode may concentrate."""

    def __init__(self, dataset: Dataset, inputs: Sequence[Split], options: Options) -> None:
        self.dataset = replace(dataset, items=dataset.item_ids)  # its views need not find them anew
        self.inputs, self.options = inputs, options

    @cached_property
    def known(self) -> list[_Tested]:
        testable = []
        for candidate in propose_modes(self.dataset):
            among = np.ones(len(self.dataset), bool) if candidate.among is None else candidate.among
            cover = candidate.mode.cover(self.dataset)
            if 1 < cover[among].sum() < among.sum():
                testable.append((candidate.mode, csr_array(cover[None, :] * 1.0), among))
        level = _KNOWN_LEVEL / max(len(testable), 1)
        p_values = holm([self._p(groups, among, level, True) for _, groups, among in testable])
        pairs = zip(testable, p_values, strict=True)
        return [_Tested(mode, p) for (mode, _, _), p in pairs if p <= _KNOWN_LEVEL]

    @cached_property
    def rest(self) -> Mask:
        """The rows that no well-known mode covers. An option is no flaw of the response."""
        rest = np.ones(len(self.dataset), bool)
        for each in self.known:
            if each.mode.kind != "option":
                rest &= ~each.mode.cover(self.dataset)
        return rest

    @cached_property
    def transcripts(self) -> list[str]:
        columns = self.dataset.columns.values()
        return [each.name for each in columns if isinstance(each, TranscriptColumn)]

    def lengths(self) -> Iterator[_Tested]:
        """A transcript is as long as its turns, and a text as its tokens."""
        parts = {f"{name}.assistant": f"{name}.turns" for name in self.transcripts}
        texts, units = response_texts(self.dataset), {}
        for text in texts:
            whole, unit = Range("tokens", columns=(text.name,)), "tokens"
            if text.name in parts:
                whole, unit = Range("column", columns=(parts[text.name],)), "turns"
            if split := range_split(whole, self.dataset):
                units[split] = f"{unit}{subject(text, texts)}"
        for split, steps in self._significant(list(units), _LENGTH_LEVEL):
            is_high = self._rises(steps)
            kind: ModeKind = "long" if is_high else "short"
            end = steps.slices[-1 if is_high else 0]
            description = f"are {kind}, with {end.label} {units[split]}"
            mode = Mode(kind=kind, description=description, conditions=end.conditions)
            yield _Tested(mode, steps.p_value, steps)

    def columns(self) -> Iterator[_Tested]:
        """The prediction and a transcript's counts have been tried as modes of their own."""
        counts = "turns", "tool_errors", "repeated_calls"
        tried = {f"{name}.{part}" for name in self.transcripts for part in counts}
        tried |= {f"length of {name}.tools" for name in self.transcripts}
        tried |= {each.name for each in gold_and_prediction(self.dataset) or ()}
        splits = splits_of(self.dataset.with_role("response"))
        splits = [each for each in splits if each.name not in tried]
        for _, found in self._significant(splits, _COLUMNS_LEVEL):
            if found.is_ordered:
                end = found.slices[-1 if self._rises(found) else 0]
                description = f"have {end.label} as {found.column}"
                mode = Mode(kind="number", description=description, conditions=end.conditions)
                yield _Tested(mode, found.p_value, found)
                continue
            for each in found.worse[:_MAX_VALUES]:
                description = f"have {each.label} in {found.column}"
                mode = Mode(kind="value", description=description, conditions=each.conditions)
                yield _Tested(mode, found.p_value, effect=each.effect)

    def words(self) -> Iterator[_Tested]:
        """Beyond the response's length, and beyond the inputs, whose subject a response repeats."""
        if not (texts := response_texts(self.dataset)):
            return
        lengths, kept = np.sum([each.tokens.lengths for each in texts], axis=0), self.rest
        if (share := _MAX_SEARCHED_TOKENS / max(lengths[kept].sum(), 1)) < 1:
            kept = kept & split_items(self.dataset.item_ids, share, self.options.seed)
        losses = self.dataset.outcome.losses
        risks = [split.fitted(losses) for split in self.inputs]
        riskiest = max(risks, key=np.var, default=np.zeros(len(losses)))
        covariates = {"length": _strata(lengths[kept]), "inputs": _strata(riskiest[kept])}
        options = Options(
            conditions=("words", "phrases"),
            covariates=covariates,
            threads=self.options.threads,
            max_patterns=4 * _MAX_WORDS,
        )
        responses = replace(self.dataset, columns={t.name: t for t in texts}, role="response")
        try:
            found = find_patterns(responses.take(np.flatnonzero(kept)), options).patterns
        except InputError:  # the rows that are left are too few, or all went alike
            return
        worse = [p for p in found if p.direction == "error" and (p.gain_bits or 0) > _WORDS_BITS]
        for pattern in worse[:_MAX_WORDS]:
            description = " and ".join(_says(each, texts) for each in pattern.conditions)
            mode = Mode(kind="words", description=description, conditions=pattern.conditions)
            yield _Tested(mode, None, effect=pattern.effect)

    def _significant(self, splits: list[Split], level: float) -> Iterator[tuple[Split, Breakdown]]:
        each_level, dataset = level / max(len(splits), 1), self.dataset
        p_values = holm([self._p(split.tested, self.rest, each_level) for split in splits])
        found = {split: p for split, p in zip(splits, p_values, strict=True) if p <= level}
        for split, explained_by in most_telling_first(list(found), dataset.outcome.losses):
            if explained_by is None:
                yield split, break_down(split, dataset.outcome, dataset.item_ids, found[split])

    def _p(self, groups: csr_array, among: Mask, level: float, only_worse: bool = False) -> float:
        losses, items = self.dataset.outcome.losses[among], self.dataset.item_ids[among]
        (p_value,) = group_p_values(
            losses,
            [groups[:, among]],
            items,
            level=level,
            only_higher=only_worse,
            seed=self.options.seed,
        )
        return p_value

    def _rises(self, steps: Breakdown) -> bool:
        """Whether the highest range goes worse than the lowest."""
        low, high = steps.slices[0].effect.mean, steps.slices[-1].effect.mean
        return self.dataset.outcome.sign * (high - low) > 0


def _tempered(seen: Effect, chosen: Effect | None, sign: int) -> Effect:
    """`seen` with the allowance that a search made for having chosen the rows."""
    if chosen is None:
        return seen
    shift = chosen.estimate - chosen.mean
    low, high = (seen.mean + end - chosen.mean for end in chosen.interval)
    if seen.n_errors is not None:
        low, high = max(low, 0.0), min(high, 1.0)
    return replace(
        seen,
        estimate=seen.mean + shift,
        interval=(low, high),
        excess=seen.excess + sign * seen.n_rows * shift,
        excess_interval=None,
    )


def _strata(values: NDArray[np.number]) -> NDArray[np.str_]:
    cuts = np.quantile(values, np.arange(1, _STRATA) / _STRATA) if len(values) else []
    return np.searchsorted(cuts, values).astype(str)


def _says(condition: Condition, texts: list[TextColumn]) -> str:
    """As in `have "let me"`, from the condition's own `answer has "let me"`."""
    described = condition.describe()
    for text in texts:
        for verb, plural in ("has", "have"), ("lacks", "lack"):
            if described.startswith(start := f"{text.name} {verb} "):
                return f"{plural} {described.removeprefix(start)}{subject(text, texts)}"
    return f"meet {condition}"
