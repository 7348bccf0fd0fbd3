"""Which texts lie together: clusters of many sizes, and each text's nearest neighbours."""

from concurrent.futures import Executor
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, vstack

from premise.conditions.lexicon import MAX_SHARE_OF_ROWS, MIN_ROWS, directions

Vectors = NDArray[np.float32]

_CLUSTER_COUNTS = 3, 4, 6, 9, 13, 20, 30, 45, 64, 90, 128
_ITERATIONS = 3
_TEXTS_CLUSTERED = 4_000
_MOST_RESTARTS, _TEXTS_FOR_ONE_RUN = 6, 10_000
"""With more texts, even a part of a subject stands out, so fewer restarts will do."""

_NEIGHBOURS = 10
_TEXTS_A_BLOCK, _TEXTS_COMPARED = 100, 1_000
_STEPS = 2**20
"""Of a cosine. Times `_TEXTS_COMPARED`, they fit into 32 bits."""


def draw_clusters(places: Vectors, pool: Executor) -> csr_array:
    """Clusters x texts. One run of k-means splits many subjects, so it starts several times."""
    counts = [k for k in _CLUSTER_COUNTS if k * MIN_ROWS <= len(places)]
    restarts = min(round((_TEXTS_FOR_ONE_RUN / len(places)) ** 2), _MOST_RESTARTS) or 1
    runs = counts * restarts
    clusters = vstack([*pool.map(partial(_k_means, places), runs, range(len(runs)))], format="csr")
    sizes = np.diff(clusters.indptr)
    return clusters[(sizes >= MIN_ROWS) & (sizes <= MAX_SHARE_OF_ROWS * len(places))].astype(float)


def _k_means(places: Vectors, k: int, seed: int) -> csr_array:
    """Clusters x texts, by spherical k-means."""
    some = places[:_TEXTS_CLUSTERED]
    centres = some[np.random.default_rng(seed).choice(len(some), k, replace=False)]
    for _ in range(_ITERATIONS):
        centres = directions(_assign(some, centres) @ some)
    return _assign(places, centres).tocsr()


def _assign(places: Vectors, centres: Vectors) -> csc_array:
    nearest, ones = (places @ centres.T).argmax(axis=1), np.ones(len(places), np.float32)
    return csc_array((ones, nearest, np.arange(len(places) + 1)), (len(centres), len(places)))


def link_neighbours(places: Vectors, pool: Executor) -> csr_array:
    """Texts x texts. A line gives the weights of a mean over that text's neighbours.

    A link goes both ways, and weighs more the nearer it is. To save time, a text looks for
    neighbours only among those that are nearest to its cluster's centre.
    """
    n_texts, n_compared = len(places), min(_TEXTS_COMPARED, len(places))
    blocks = _k_means(places, max(n_texts // _TEXTS_A_BLOCK, 1), 0)
    neighbours = np.empty((n_texts, _NEIGHBOURS), np.int32)

    def search(own: NDArray[np.integer], nearness: Vectors) -> None:
        around = np.sort(np.argpartition(-nearness, n_compared - 1)[:n_compared])
        # Numbers sort three times as fast as places do, so each carries its place in its last bits.
        keys = (places[own] * _STEPS @ places[around].T).astype(np.int32)
        keys *= n_compared
        keys += np.arange(n_compared, dtype=np.int32)
        keys[own[:, None] == around] = np.iinfo(np.int32).min
        keys.partition(-_NEIGHBOURS)
        neighbours[own] = around[np.sort(keys[:, -_NEIGHBOURS:])[:, ::-1] % n_compared]

    members = np.split(blocks.indices, blocks.indptr[1:-1])
    list(pool.map(search, members, blocks @ places @ places.T))
    weights = np.tile(np.arange(2, _NEIGHBOURS + 2, dtype=np.float32) ** -0.5, n_texts)
    ends = np.arange(0, neighbours.size + 1, _NEIGHBOURS, dtype=np.int32)
    links = csr_array((weights, neighbours.ravel(), ends), (n_texts, n_texts))
    links = links + links.T
    links.data /= np.repeat(links.sum(axis=1), np.diff(links.indptr))
    return links
