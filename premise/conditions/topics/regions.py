"""Regions of like texts whose outcomes stand out.

A cluster, which is drawn without a look at the outcomes, must first pay on its own. Only then may
the outcomes move its edge, and what they gain by luck is added to its price.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log2

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.conditions.lexicon import MAX_SHARE_OF_ROWS, MIN_ROWS
from premise.conditions.topics.edges import Folds, linked_edge, straight_edge
from premise.conditions.topics.outcomes import Outcomes
from premise.conditions.topics.space import Space
from premise.core.conditions import Guide
from premise.core.targets import Floats

_LENGTH_CUTS = np.linspace(0.1, 0.9, 9)

_MOST_REGIONS = 16
_PROOF_BITS = 4.5
"""What a cluster must save beyond its name. Noise does so in about one search of a hundred."""
_ENTRY_BITS = 3.0
"""The search asks this of any first pattern, so the strongest region need not pay it twice."""
_SLACK_BITS, _LEAST_BITS = 2.0, 6.0
_LEAST_OVERLAP = 0.3
_TEMPERATURE = 0.15
"""A cluster counts half as much as the best if it saves this share fewer bits."""
_LEAST_HELD_OUT = 0.6
"""The share of its cluster's bits, which hold some luck too, that a held-out edge must save."""
_FULL_FIDELITY = 0.7
"""From here on a rule keeps its effect on new texts, as those it adds are mostly on the subject."""


@dataclass(frozen=True)
class Region:
    membership: Floats
    """From 0 to 1 for each text. Those above a half are inside."""
    outcomes: Outcomes
    cluster_price: float
    cluster_bits: float
    """What the cluster that it came from saves."""
    luck_bits: float = 0.0
    """What moving the edge saves on these outcomes, and would not save on new ones."""

    def charges(self, inside: NDArray[np.bool_], fidelity: float) -> tuple[float, float]:
        """The price and the luck of a rule for it that picks these texts.

        The cluster's own evidence stands, as far as the rule carries over to new texts.
        """
        bits = self.outcomes.bits(inside)
        # Bits go with the square of an effect.
        lost = max(bits - self.luck_bits, 0) * (1 - np.clip(fidelity / _FULL_FIDELITY, 0, 1) ** 2)
        price = self.cluster_price + np.clip(bits - self.cluster_bits, 0, self.luck_bits) + lost
        return round(float(price), 3), round(float(self.luck_bits + lost), 3)


def find_regions(space: Space, guide: Guide, folds: Folds, n_columns: int) -> Iterator[Region]:
    """The strongest first, each beyond those before it."""
    sample, clusters = space.sample, space.clusters
    if not clusters.shape[0]:
        return
    outcomes = Outcomes.of(sample, guide)
    share = outcomes.weights.sum() / guide.target.weights.sum()
    # Lengths compete, or topics that only stand for them would take every place.
    lengths = sample.tokens.lengths[sample.rows]
    cuts = csr_array(lengths > np.quantile(lengths, _LENGTH_CUTS)[:, None], dtype=float)
    untried = np.ones(clusters.shape[0], bool)
    for rank in range(_MOST_REGIONS):
        gains = (outcomes.shifts(clusters)[1] * untried).round(6)
        cut_gains, best = outcomes.shifts(cuts)[1].round(6), int(gains.argmax())
        # A group that many runs of k-means arrive at is cheaper to name.
        price = _PROOF_BITS + log2(n_columns / np.mean(np.exp2(gains - gains[best])))
        # The search has all rows, so it needs less of the sample than the price.
        if max(gains[best], *cut_gains) < max(share * (price - _SLACK_BITS), _LEAST_BITS):
            return
        if cut_gains.max() > gains[best]:
            outcomes = outcomes.given(_members(cuts, int(cut_gains.argmax())) > 0)
            continue
        untried[best] = False
        region = Region(_members(clusters, best), outcomes, price, gains[best])
        if gains[best] > price:
            region = _moved(region, _blend(clusters, gains, region.membership), space, folds)
            region = replace(region, cluster_price=price - _ENTRY_BITS) if rank == 0 else region
        yield region
        outcomes = outcomes.given(region.membership > 0.5)


def _members(groups: csr_array, index: int) -> Floats:
    members = np.zeros(groups.shape[1])
    members[groups.indices[groups.indptr[index] : groups.indptr[index + 1]]] = 1
    return members


def _blend(clusters: csr_array, gains: Floats, best: Floats) -> Floats:
    """The mean of the clusters that overlap the best, each weighed by the bits that it saves."""
    overlaps = clusters @ best / np.minimum(np.diff(clusters.indptr), best.sum())
    alike = np.flatnonzero(overlaps > _LEAST_OVERLAP)
    weights = np.exp2(gains[alike] / gains.max() / _TEMPERATURE)
    return weights @ clusters[alike] / weights.sum()


def _moved(region: Region, start: Floats, space: Space, folds: Folds) -> Region:
    """With its edge moved, unless that is a step back."""
    outcomes = region.outcomes
    edge = linked_edge(start, space.links, outcomes, folds)
    bits, held_out_bits = (outcomes.bits(each > 0.5) for each in edge)
    # A straight edge fits far more luck, so it must win even on held-out outcomes.
    other = straight_edge(start, space.places, outcomes, folds)
    if outcomes.bits(other.held_out > 0.5) > max(held_out_bits, region.cluster_bits):
        edge, (bits, held_out_bits) = other, (outcomes.bits(each > 0.5) for each in other)
    is_sized = MIN_ROWS <= np.sum(edge.membership > 0.5) <= MAX_SHARE_OF_ROWS * len(start)
    if is_sized and min(bits, held_out_bits / _LEAST_HELD_OUT) > region.cluster_bits:
        luck = round(max(bits - held_out_bits, 0), 3)
        return replace(region, membership=edge.membership, luck_bits=luck)
    return region
