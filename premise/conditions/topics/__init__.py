"""Topics: groups of texts about the same thing, each reduced to a rule over weighted words.

`space` places the texts and `clusters` groups them. `regions` finds the groups that stand out, and
`edges` fits their edges. `rules` and `names` write them down.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from premise.conditions.lexicon import MAX_SHARE_OF_ROWS, MIN_ROWS, total_weight
from premise.conditions.topics.edges import Folds, draw_folds
from premise.conditions.topics.names import name_texts
from premise.conditions.topics.outcomes import beyond_categories
from premise.conditions.topics.regions import Region, find_regions
from premise.conditions.topics.rules import fidelities, imitate, roots
from premise.conditions.topics.space import Sample, place_texts
from premise.core.bag import ALL_WORDS
from premise.core.conditions import Guide, Proposal
from premise.core.rows import Rows
from premise.core.syntax import Written, in_column
from premise.core.words import TextCondition, list_quoted
from premise.errors import InputError


@dataclass(frozen=True)
class Topic(TextCondition):
    """True where the weights of a row's distinct tokens reach `threshold` times its length's root.

    `words` are only its name.
    """

    name = "topic"
    words: tuple[str, ...]
    threshold: int
    tokens: tuple[str, ...]
    weights: tuple[int, ...]
    column: str = ""
    luck_bits: float = field(default=0.0, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.words or len(self.tokens) != len(self.weights):
            raise InputError("a topic needs words, and one weight for each of its tokens")

    @classmethod
    def fit(cls, rows: Rows, guide: Guide) -> list[Proposal]:
        placed = list(place_texts(rows, guide))
        proposals: list[Proposal] = []
        guide = beyond_categories(guide, rows) if placed else guide
        for column, space in placed:
            folds = draw_folds(rows.item_ids[space.sample.rows])
            if regions := list(find_regions(space, guide, folds, len(placed))):
                proposals += _as_topics(regions, space.sample, folds, column)
        return proposals

    @classmethod
    def parse(cls, written: Written, rows: Rows, column: str) -> None:
        if written.arguments(cls.name) is not None:
            raise InputError(
                "a topic's words are only its name, and its rule is in the saved result; test "
                "that with `premise apply`, or give words, as in (court | trial | statute)"
            )

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return self.strength(rows) >= self.threshold

    def strength(self, rows: Rows) -> NDArray[np.float64]:
        tokens, weights = (
            rows.tokens(self.column),
            dict(zip(self.tokens, self.weights, strict=True)),
        )
        return total_weight(tokens, weights) / roots(tokens.lengths)

    def __str__(self) -> str:
        column = "" if self.column == ALL_WORDS else self.column
        return in_column(column, f"topic({', '.join(self.words)})")

    def describe(self) -> str:
        return f"{self.subject} is about {list_quoted(self.words)}"

    @property
    def terms(self) -> tuple[str, ...]:
        return self.marked([f"topic({', '.join(self.words)})"])

    @property
    def luck(self) -> float:
        return self.luck_bits

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        weights = dict(zip(self.tokens, self.weights, strict=True))
        found = [weights.get(token, 0) for token in tokens]
        strongest = max(found, default=0)
        return [place for place, weight in enumerate(found) if 2 * weight >= strongest > 0]


def _as_topics(
    regions: Sequence[Region], sample: Sample, folds: Folds, column: str
) -> Iterator[Proposal]:
    tokens = sample.tokens
    fitted = zip(regions, imitate(sample, regions), fidelities(sample, regions, folds), strict=True)
    for region, (ids, weights, threshold), fidelity in fitted:
        holds = tokens.by_token[:, ids] @ weights / roots(tokens.lengths) >= threshold
        is_sized = MIN_ROWS <= holds.sum() <= MAX_SHARE_OF_ROWS * len(tokens)
        if is_sized and (words := name_texts(sample, holds[sample.rows])):
            rule = tuple(tokens.vocabulary[index] for index in ids), tuple(weights.tolist())
            price, luck = region.charges(holds[sample.rows], fidelity)
            yield Proposal.of(
                Topic(words, threshold, *rule, column, luck), holds, price, joins=False
            )
