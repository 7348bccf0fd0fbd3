"""Which texts lie together: clusters of many sizes, and each text's nearest neighbours."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise._jit import kernel
from premise.conditions.lexicon import MAX_SHARE_OF_ROWS, MIN_ROWS, directions

Vectors = NDArray[np.float32]
Ids = NDArray[np.int32]

_CLUSTER_COUNTS = 3, 4, 6, 9, 13, 20, 30, 45, 64, 90, 128
_ITERATIONS = 4
_TEXTS_CLUSTERED = 4_000
_TEXTS_IN_ALL_RESTARTS, _MOST_RESTARTS = 24_000, 6

_NEIGHBOURS = 10
_TEXTS_A_BLOCK, _TEXTS_COMPARED = 100, 1_200


def draw_clusters(places: Vectors) -> csr_array:
    """Clusters x texts. One run of k-means splits many subjects, so it starts several times."""
    counts = [k for k in _CLUSTER_COUNTS if k * MIN_ROWS <= len(places)]
    restarts = min(_TEXTS_IN_ALL_RESTARTS // len(places), _MOST_RESTARTS)
    clusters = _k_means(places, counts * restarts)[1]
    sizes = np.diff(clusters.indptr)
    return clusters[(sizes >= MIN_ROWS) & (sizes <= MAX_SHARE_OF_ROWS * len(places))]


def _k_means(places: Vectors, counts: Sequence[int]) -> tuple[Vectors, csr_array]:
    """Spherical k-means for each of these counts: all centres, and clusters x texts."""
    some, random = places[:_TEXTS_CLUSTERED], np.random.default_rng(0)
    centres = some[np.concatenate([random.choice(len(some), k, replace=False) for k in counts])]
    for _ in range(_ITERATIONS):
        centres = directions(_assign(some, centres, counts).T @ some)
    return centres, _assign(places, centres, counts).T.tocsr()


def _assign(places: Vectors, centres: Vectors, counts: Sequence[int]) -> csr_array:
    """Texts x centres, with a 1 at the nearest centre of each run."""
    starts = np.cumsum([0, *counts[:-1]], dtype=np.int32)
    runs = np.split(centres, starts[1:])
    nearest = np.array([(places @ run.T).argmax(axis=1) for run in runs], np.int32).T + starts
    ends = np.arange(0, nearest.size + 1, len(counts), dtype=np.int32)
    layout = np.ones(nearest.size, np.float32), nearest.ravel(), ends
    return csr_array(layout, (len(places), len(centres)))


def link_neighbours(places: Vectors) -> csr_array:
    """Texts x texts. A line gives the weights of a mean over that text's neighbours.

    A link goes both ways, and weighs more the nearer it is. To save time, a text looks for
    neighbours only among those that are nearest to its cluster's centre.
    """
    n_texts = len(places)
    centres, blocks = _k_means(places, [max(n_texts // _TEXTS_A_BLOCK, 1)])
    n_compared = min(_TEXTS_COMPARED, n_texts)
    arounds = np.argpartition(-centres @ places.T, n_compared - 1)[:, :n_compared]
    neighbours, best = np.empty((n_texts, _NEIGHBOURS), np.int32), np.empty(_NEIGHBOURS, "f4")
    for own, around in zip(np.split(blocks.indices, blocks.indptr[1:-1]), arounds, strict=True):
        around.sort()
        _keep_nearest(places[own] @ places[around].T, own, around, neighbours, best)
    weights = np.tile(np.arange(2, _NEIGHBOURS + 2, dtype=np.float32) ** -0.5, n_texts)
    ends = np.arange(0, neighbours.size + 1, _NEIGHBOURS, dtype=np.int32)
    links = csr_array((weights, neighbours.ravel(), ends), (n_texts, n_texts))
    links = links + links.T
    links.data /= np.repeat(links.sum(axis=1), np.diff(links.indptr))
    return links


@kernel
def _keep_nearest(
    nearness: Vectors, own: Ids, others: NDArray[np.int64], neighbours: Ids, best: Vectors
) -> None:
    """Fills in the `neighbours` of the `own` texts, the nearest first."""
    last = len(best) - 1
    for line, text in enumerate(own):
        for rank in range(len(best)):
            best[rank] = -np.inf
        least = best[last]
        for place in range(len(others)):
            if nearness[line, place] > least and others[place] != text:
                rank = last
                while rank and best[rank - 1] < nearness[line, place]:
                    best[rank], neighbours[text, rank] = best[rank - 1], neighbours[text, rank - 1]
                    rank -= 1
                best[rank], neighbours[text, rank] = nearness[line, place], others[place]
                least = best[last]
