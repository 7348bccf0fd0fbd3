"""A sample of a column's texts, each placed so that those on one subject lie together."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from premise.conditions.lexicon import MIN_ROWS, commonest_tokens, directions, is_english, is_word
from premise.conditions.topics.clusters import Vectors, draw_clusters, link_neighbours
from premise.conditions.topics.foreign import has_other_languages
from premise.core.column import fold_name
from premise.core.conditions import Guide, NotLoaded
from premise.core.kinds import EmbeddingColumn, TextColumn
from premise.core.rows import Rows
from premise.core.tokens import Tokens
from premise.models import sentences
from premise.models.embedding import embed_in_pieces
from premise.models.sentences import ENGLISH, MULTILINGUAL, Encoder

_MAX_TOKENS = 8_000
_MAX_SAMPLE = 10_000
_MIN_SAMPLE = 3 * MIN_ROWS
_MIN_WORDS = 12
_TEXTS_FOR_AXES = 4_000
_WORD_DIMENSIONS, _DIMENSIONS, _CLUSTER_DIMENSIONS = 384, 96, 64
_SMOOTHINGS = 4
_WHITENING = 0.1
_GIVEN_WEIGHT = 2
"""The weight of a text's own vector, beside the sum of its words'."""
_OWN_MEANING = 0.7
"""The weight of a word's pretrained vector, beside the mean of its texts."""


@dataclass(frozen=True)
class Sample:
    """Different texts, chosen and ordered by a hash, so that the rows' order changes nothing."""

    tokens: Tokens
    """Of all rows."""
    words: list[str]
    """The commonest tokens in lower case, numbers and symbols among them."""
    spellings: list[list[int]]
    """Each word's token ids."""
    rows: NDArray[np.int64]
    """For each text, a row that has it."""
    text_of_row: NDArray[np.int64]
    """-1 for a row outside the sample."""
    matrix: csr_array
    """Texts x words."""
    is_english: bool
    cost: int
    """What it would take to encode every different text of the column."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def support(self) -> Vectors:
        """How many texts have each word."""
        return self.matrix.sum(axis=0)

    def total(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each text, the sum over its rows."""
        return np.bincount(self.text_of_row + 1, values)[1:].astype(float)


@dataclass(frozen=True, eq=False)
class Space:
    sample: Sample
    places: Vectors
    """Texts x dimensions, each at length one. They differ most in the last dimensions."""
    clusters: csr_array
    """Clusters x texts, drawn without a look at the outcomes."""
    links: csr_array
    """Texts x texts: the weights of a mean over each one's neighbours."""

    @classmethod
    def of(cls, sample: Sample, places: Vectors, threads: int) -> Self:
        with ThreadPoolExecutor(threads) as pool:
            links = link_neighbours(places, pool)
            # Each text moves toward its neighbours, which opens the gaps between subjects.
            smooth = places[:, -_CLUSTER_DIMENSIONS:].copy()
            for _ in range(_SMOOTHINGS):
                smooth += links @ smooth
            return cls(sample, places, draw_clusters(directions(smooth), pool), links)


_Source = EmbeddingColumn | Encoder | None
"""Where the texts' own vectors come from, if they have any."""

_spaces: WeakKeyDictionary[TextColumn, dict[_Source, Space]] = WeakKeyDictionary()
_samples: WeakKeyDictionary[TextColumn, Sample | None] = WeakKeyDictionary()
"""Both serve further searches of the same texts, with other outcomes."""


def place_texts(rows: Rows, guide: Guide) -> Iterator[tuple[str, Space]]:
    """For each searched text that has words enough, its label and its space."""
    for column in (columns := rows.searched(TextColumn)):
        if column not in _samples:
            _samples[column] = _draw(column.tokens)
    samples = {column: sample for column in columns if (sample := _samples[column])}
    for column, source in _choose_sources(samples, rows, guide).items():
        sample = samples[column]
        if source not in (known := _spaces.setdefault(column, {})):
            given = _vectors(source, column, sample, guide.threads)
            own = embed_in_pieces(sample.words) if sample.is_english else None
            known[source] = Space.of(sample, _places(sample.matrix, own, given), guide.threads)
        yield rows.label(column), known[source]


def _choose_sources(
    samples: dict[TextColumn, Sample], rows: Rows, guide: Guide
) -> dict[TextColumn, _Source]:
    """English columns have first call on the budget, since they take less of it."""
    budget: float = sentences.budget() if guide.may_encode else 0
    sources: dict[TextColumn, _Source] = {each: _embedding_of(each, rows) for each in samples}
    for column, sample in sorted(samples.items(), key=lambda each: not each[1].is_english):
        if sources[column] is not None or column.tokens.sequences is None:
            continue
        multilingual = MULTILINGUAL.slowness * sample.cost
        if multilingual <= budget and has_other_languages(sample.words, sample.matrix):
            sources[column], budget = MULTILINGUAL, budget - multilingual
        elif sample.cost <= budget and sample.is_english:
            sources[column], budget = ENGLISH, budget - sample.cost
    return sources


def _vectors(source: _Source, column: TextColumn, sample: Sample, threads: int) -> Vectors | None:
    if not isinstance(source, Encoder):
        return None if source is None else source.vectors(sample.rows)
    try:
        return sentences.encode(_texts(column, sample), threads, source)
    except NotLoaded as reason:
        if source is ENGLISH:
            raise
        warnings.warn(f"topics go by words alone, since {reason}", stacklevel=1)
        return None


def _embedding_of(column: TextColumn, rows: Rows) -> EmbeddingColumn | None:
    """An embedding belongs to the text that its name holds, or else to the first."""
    texts = rows.searched(TextColumn)
    for each in rows.searched(EmbeddingColumn):
        named = [text for text in texts if fold_name(text.name) in fold_name(each.name)]
        if column is max(named or texts[:1], key=lambda text: len(text.name)):
            return each
    return None


def _draw(tokens: Tokens) -> Sample | None:
    in_english, by_word = is_english(tokens), defaultdict(list)
    for token, index in commonest_tokens(tokens, _MAX_TOKENS):
        by_word[token.lower()].append(index)
    words, spellings = list(by_word), list(by_word.values())
    if sum(map(is_word, words)) < _MIN_WORDS:
        return None
    ids = np.fromiter(chain.from_iterable(spellings), np.int32)
    ends = np.cumsum([0, *map(len, spellings)], dtype=np.int32)
    keys = np.zeros(len(tokens.vocabulary) + 1, np.uint64)
    keys[[-1, *ids]] = np.random.default_rng(0).integers(2**63, size=len(ids) + 1, dtype=np.uint64)
    hashes = tokens.matrix @ keys[:-1] + keys[-1] * tokens.lengths.astype(np.uint64)
    _, firsts, text_of_row = np.unique(hashes, return_index=True, return_inverse=True)
    if len(firsts) < _MIN_SAMPLE:
        return None
    rows, text_of_row[text_of_row >= _MAX_SAMPLE] = firsts[:_MAX_SAMPLE], -1
    folding = csc_array((np.ones(len(ids), bool), ids, ends), (len(keys) - 1, len(words)))
    matrix = (tokens.matrix[rows] @ folding).sorted_indices().astype(np.float32)
    cost = sentences.cost(tokens.lengths[firsts])
    return Sample(tokens, words, spellings, rows, text_of_row, matrix, in_english, cost)


def _texts(column: TextColumn, sample: Sample) -> list[str]:
    """Of the rows that have the same tokens, the first by the alphabet stands for all."""
    alike = defaultdict(list)
    for place, text in zip(sample.text_of_row.tolist(), column.texts, strict=True):
        alike[place].append(text if isinstance(text, str) else " ".join(text))
    return [min(alike[place]) for place in range(len(sample))]


def _places(matrix: csr_array, own: Vectors | None, given: Vectors | None) -> Vectors:
    """Sums of word vectors, plus the texts' `given` ones. `own` are the words' pretrained ones.

    Each word first moves toward the mean of its texts. That brings together what belongs together
    in these texts, such as `pin` and `blocked`, and is all there is to go by in other languages.
    """
    support = matrix.sum(axis=0)
    rarity = np.log(matrix.shape[0] / np.maximum(support, 1))[:, None]
    if given is not None:
        if given.shape[1] != _WORD_DIMENSIONS:
            given = directions(given) @ _random_directions(given.shape[1])
        start = given = _centred(given)
    elif own is not None:
        start = _centred(matrix @ own)
    else:
        start = _centred(
            matrix @ (_random_directions(len(support)) * rarity * (support > 1)[:, None])
        )
    words = directions(matrix.T @ start)
    if own is not None:
        words += _OWN_MEANING * directions(own)
    words *= rarity
    texts = _centred(matrix @ words)
    if given is not None:
        texts += _GIVEN_WEIGHT * given
    variances, axes = np.linalg.eigh(texts[:_TEXTS_FOR_AXES].T @ texts[:_TEXTS_FOR_AXES])
    # A step toward whitening, or the two or three largest subjects would drown the others.
    scales = np.maximum(variances[-_DIMENSIONS:], np.float32(1e-3)) ** -_WHITENING
    return directions(texts @ (axes[:, -_DIMENSIONS:] * scales))


def _random_directions(n: int) -> Vectors:
    """Multiplying by these keeps the angles between vectors, more or less."""
    return np.random.default_rng(0).standard_normal((n, _WORD_DIMENSIONS), np.float32)


def _centred(vectors: Vectors) -> Vectors:
    """The directions less their mean, at length one. It works in place, which is twice as fast."""
    directions(vectors, out=vectors)
    vectors -= vectors.mean(axis=0)
    return directions(vectors, out=vectors)
