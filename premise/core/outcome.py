"""How each row went: an error flag, a score, or a change between two models.

Whatever depends on the kind of outcome is a method here.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10, nan, sqrt
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from premise.core.effect import Effect, Interval
from premise.core.score_targets import change_targets, score_targets, winsorised
from premise.core.targets import Flags, Floats, Target
from premise.errors import InputError
from premise.stats.counts import Z_95, wilson_interval
from premise.stats.differences import skewed_interval
from premise.stats.items import item_weights
from premise.stats.selected import Shift

Mask = NDArray[np.bool_]
Items = NDArray[np.integer]
Chosen = NDArray[Any] | slice
"""Some rows: their indices, a mask or a slice."""
SizeOf = Callable[["Outcome"], float]
"""How many independent rows the chosen ones are worth, for an outcome."""

_NEARLY_ALL = 0.9
_SCORER_HINT = "check the scorer: the answers' format, their case, and which column is which"


class Outcome(ABC):
    kind: Literal["flags", "scores", "change"]
    of_scores: bool
    values: Floats
    """The scores, or 1 for an error and 0 for a correct row; in a comparison, their change."""

    @property
    @abstractmethod
    def sign(self) -> int:
        """+1 where higher values are worse, and -1 where they are better."""

    @property
    def losses(self) -> Floats:
        """The values, signed so that higher is worse."""
        return self.sign * self.values

    @property
    @abstractmethod
    def bad(self) -> Mask:
        """The rows that a report shows as examples of failure."""

    @property
    def good(self) -> Mask:
        return ~self.bad

    @abstractmethod
    def take(self, rows: Chosen) -> Self: ...

    @abstractmethod
    def targets(self, items: Items) -> list[Target]:
        """What to search, in this order. The last one is the model of the means."""

    def interval(self, rows: Chosen, size: float) -> Interval:
        """Of the mean value of these rows, which are worth `size` independent ones."""
        return skewed_interval(self.values[rows], size, self._variance) if size else self._range

    def interval_around(self, mean: float, size: float) -> Interval:
        """The same for rows with this mean that vary as all rows do."""
        margin = Z_95 * sqrt(self._variance / size)
        return mean - margin, mean + margin

    def mean(self, rows: Chosen = slice(None)) -> float:
        values = self.values[rows]
        return float(values.mean()) if len(values) else nan

    def rounded(self, value: float) -> float:
        """Less the last digits, which depend on the order of a sum. Scores may be of any size."""
        return round(value, 9 - min(floor(log10(self._range[1] - self._range[0] or 1)), 0))

    def n_errors(self, rows: Chosen = slice(None)) -> int | None:
        return None

    def effect(self, rows: Chosen, n_items: int, size_of: SizeOf) -> Effect:
        """What these rows show, taken at face value."""
        mean, interval = self.mean(rows), self.interval(rows, size_of(self))
        n_rows = len(self.values[rows])
        return Effect(n_rows=n_rows, n_items=n_items, mean=mean, estimate=mean, interval=interval)

    def estimated(self, seen: Effect, shift: Shift, expected: float) -> Effect:
        """`seen` with its estimate moved by `shift`, beside the mean value expected of its rows."""
        estimate, *interval = np.clip(shift.applied(seen.mean, seen.interval), *self.bounds(seen))
        return replace(
            seen,
            estimate=float(estimate),
            interval=(float(interval[0]), float(interval[1])),
            expected=expected,
        )

    def bounds(self, seen: Effect) -> Interval:
        """The lowest and highest mean value that these rows could have."""
        return self._range

    def moved(self, mean: float, expected: float, new_expected: float) -> float:
        """The mean that is as far from `new_expected` as `mean` is from `expected`."""
        return mean + new_expected - expected

    def for_a_test(self, effect: Effect) -> tuple[float, Interval]:
        """The estimate, with an interval that keeps a test's level however few the rows."""
        return effect.estimate, effect.interval

    @property
    def breakage(self) -> tuple[float, float]:
        """What a row loses if it breaks, and the most that the mean can lose."""
        losses = winsorised(self.losses)
        return (float(losses.max() - losses.mean()),) * 2

    def strata(self) -> dict[str, Mask]:
        """By name, the kinds of row that both sides of a split must have."""
        return {"rows": np.ones(len(self.values), bool)}

    def check_varies(self) -> None:  # noqa: B027  (two identical models are no bad input)
        """Refuse an outcome that leaves nothing to explain."""

    def doubts(self, whose: str = "") -> Iterator[str]:
        """Signs that the outcome was not scored as meant."""
        return iter(())

    @cached_property
    def _variance(self) -> float:
        return float(winsorised(self.values).var())

    @cached_property
    def _range(self) -> Interval:
        return float(self.values.min()), float(self.values.max())


@dataclass(frozen=True, eq=False)
class ErrorFlags(Outcome):
    flags: Mask

    kind = "flags"
    of_scores = False
    sign = 1

    @cached_property
    def values(self) -> Floats:  # type: ignore[override]
        return self.flags.astype(float)

    @property
    def bad(self) -> Mask:
        return self.flags

    def take(self, rows: Chosen) -> Self:
        return replace(self, flags=self.flags[rows])

    def targets(self, items: Items) -> list[Target]:
        return [Flags(self.values, item_weights(self.values, items))]

    def interval(self, rows: Chosen, size: float) -> Interval:
        return self.interval_around(self.mean(rows), size)

    def interval_around(self, mean: float, size: float) -> Interval:
        return wilson_interval(mean * size, size)

    def n_errors(self, rows: Chosen = slice(None)) -> int:
        return int(np.count_nonzero(self.flags[rows]))

    def effect(self, rows: Chosen, n_items: int, size_of: SizeOf) -> Effect:
        seen, n_errors = super().effect(rows, n_items, size_of), self.n_errors(rows)
        usual = seen.n_rows * self.n_errors() / len(self.flags)
        return replace(seen, n_errors=n_errors, lift=n_errors / usual if usual else 1.0)

    def bounds(self, seen: Effect) -> Interval:
        return 0.0, 1.0

    def moved(self, mean: float, expected: float, new_expected: float) -> float:
        """Error rates move by their odds."""
        old, new = np.clip([expected, new_expected], 0.005, 0.995).tolist()
        mean = min(max(mean, 0), 1)
        errors = mean * new / (1 - new) * (1 - old) / old
        return errors / (errors + 1 - mean)

    def for_a_test(self, effect: Effect) -> tuple[float, Interval]:
        """With the continuity correction of half a count."""
        half = 0.5 / effect.n_items
        return effect.estimate, (effect.interval[0] - half, effect.interval[1] + half)

    @property
    def breakage(self) -> tuple[float, float]:
        return 1.0, 1 - self.mean()

    def strata(self) -> dict[str, Mask]:
        return {"errors": self.flags, "correct rows": ~self.flags}

    def check_varies(self) -> None:
        if (n_errors := self.n_errors()) in (0, len(self.flags)):
            kind, hint = ("errors", f"; {_SCORER_HINT}") if n_errors else ("correct", "")
            raise InputError(
                f"all {len(self.flags)} rows are flagged as {kind}, so there is only one class; "
                f"patterns need both errors and correct rows{hint}"
            )

    def doubts(self, whose: str = "") -> Iterator[str]:
        if self.mean() >= _NEARLY_ALL:
            yield (
                f"Nearly every row is wrong{whose} ({self.n_errors():,} of {len(self.flags):,}). "
                f"Before blaming the model, {_SCORER_HINT}."
            )


@dataclass(frozen=True, eq=False)
class Scores(Outcome):
    values: Floats
    lower_is_better: bool = False

    kind = "scores"
    of_scores = True

    @property
    def sign(self) -> int:
        return 1 if self.lower_is_better else -1

    @cached_property
    def bad(self) -> Mask:
        """Those worse than the mean."""
        return self.losses > self.sign * self.mean()

    def take(self, rows: Chosen) -> Self:
        return replace(self, values=self.values[rows])

    def targets(self, items: Items) -> list[Target]:
        return score_targets(self.values, self.sign, items)

    def check_varies(self) -> None:
        if not np.ptp(self.values):
            raise InputError(
                f"all {len(self.values)} rows have the score {self.values[0]:g}; "
                "patterns need scores that differ"
            )


@dataclass(frozen=True, eq=False)
class Change(Outcome):
    """From one model to another on the same rows. Both have flags, or both have scores."""

    old: Outcome
    new: Outcome

    kind = "change"

    @property
    def of_scores(self) -> bool:  # type: ignore[override]
        return self.new.of_scores

    @property
    def sign(self) -> int:
        return self.new.sign

    @cached_property
    def values(self) -> Floats:  # type: ignore[override]
        return self.new.values - self.old.values

    @property
    def bad(self) -> Mask:
        return self.losses > 0

    @property
    def good(self) -> Mask:
        return self.losses < 0

    def take(self, rows: Chosen) -> Self:
        return replace(self, old=self.old.take(rows), new=self.new.take(rows))

    def targets(self, items: Items) -> list[Target]:
        return change_targets(self.values, self.sign, items)

    def n_errors(self, rows: Chosen = slice(None)) -> int | None:
        return self.new.n_errors(rows)

    def effect(self, rows: Chosen, n_items: int, size_of: SizeOf) -> Effect:
        losses = self.sign * self.values[rows]
        return replace(
            self.new.effect(rows, n_items, size_of),
            before=self.old.mean(rows),
            n_worse=int(np.count_nonzero(losses > 0)),
            n_better=int(np.count_nonzero(losses < 0)),
            change=self.mean(rows),
            change_interval=self.interval(rows, size_of(self)),
        )

    def estimated(self, seen: Effect, shift: Shift, expected: float) -> Effect:
        """A change that looks too large owes part of that to each model's luck."""
        assert seen.before is not None and seen.change is not None and seen.change_interval
        change, low, high = shift.applied(seen.change, seen.change_interval)
        new = self.new.estimated(seen, shift.times(self._new_share), seen.before + expected)
        return replace(new, change=change, change_interval=(low, high))

    def bounds(self, seen: Effect) -> Interval:
        """The usual change may be more than rows have room for, as from an error rate near 0."""
        assert seen.before is not None
        ends = *self.old.bounds(seen), *self.new.bounds(seen)
        return min(ends) - seen.before, max(ends) - seen.before

    @property
    def breakage(self) -> tuple[float, float]:
        return max(self.old.breakage, self.new.breakage)

    def doubts(self, whose: str = "") -> Iterator[str]:
        yield from self.old.doubts(" under the old model")
        yield from self.new.doubts(" under the new model")

    @cached_property
    def _new_share(self) -> float:
        """The slope of the new model's value on the change."""
        centred = self.values - self.mean()
        spread = centred @ centred
        return float(np.clip(centred @ self.new.values / spread, 0, 1)) if spread else 0.0
