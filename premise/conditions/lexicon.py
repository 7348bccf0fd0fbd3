"""The English words of some rows, with their vectors: what classes and topics are made of."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import regex
from numpy.typing import NDArray

from premise.core.conditions import Unavailable
from premise.core.kinds import TextColumn
from premise.core.rows import Rows
from premise.core.tokens import Tokens
from premise.models.embedding import embed, is_known

GRAMMAR_WORDS = frozenset(
    """a about am an and are as at be been being but by can could did do does for from had has have
    having if in into is it its me my of on or our shall should so than that the their them then
    there these they this those to us was we were will with would you your may might must
    how what when where which who whom whose why whats wheres""".split()  # noqa: SIM905
)
"""A set of these holds in most long texts, so it would be length in disguise."""

MIN_ROWS = 12
MAX_SHARE_OF_ROWS = 0.6

_MAX_TOKENS = 20_000
_STEPS = 256
_NAMES = "May", "US"  # not the grammar words that they spell
_MIN_KNOWN_SHARE = 0.7
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")  # the vowels of Hindi and Thai are marks

_commonest: WeakKeyDictionary[Tokens, list[tuple[str, int]]] = WeakKeyDictionary()
_known: WeakKeyDictionary[Tokens, tuple[int, int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Lexicon:
    """The words of one text. A word stands for its spellings in upper and lower case."""

    column: str
    tokens: Tokens
    words: list[str]
    """In lower case, from the most frequent down."""
    spellings: list[list[int]]
    """Each word's token ids, from the most frequent down."""
    vectors: NDArray[np.float32]
    """Zeros for a word that the model lacks."""


def read_lexicons(rows: Rows, limit: int, without: Collection[str]) -> list[Lexicon]:
    """The `limit` most frequent words of each searched text that is in English."""
    lexicons, n_known, n_words = [], 0, 0
    for text in rows.searched(TextColumn):
        tokens, support = text.tokens, text.tokens.support.tolist()
        known, total = _count_known(tokens)
        n_known, n_words = n_known + known, n_words + total
        if is_english(tokens):
            spellings = defaultdict(list)
            for token, index in commonest_tokens(tokens):
                if is_word(token) and (token.lower() not in without or token in _NAMES):
                    spellings[token.lower()].append(index)
            totals = {word: sum(map(support.__getitem__, ids)) for word, ids in spellings.items()}
            words = sorted(totals, key=totals.__getitem__, reverse=True)[:limit]
            vectors = embed(words) if words else np.zeros((0, 1), np.float32)
            ids = [spellings[word] for word in words]
            lexicons.append(Lexicon(rows.label(text), tokens, words, ids, vectors))
    if n_words and not lexicons:
        raise Unavailable(
            f"they need English, and only {n_known / n_words:.0%} of these texts' "
            "words are in the English vocabulary"
        )
    return lexicons


def commonest_tokens(tokens: Tokens, limit: int = _MAX_TOKENS) -> list[tuple[str, int]]:
    """Each with its id. Ties go by spelling, since a file may number its tokens in any order."""
    assert limit <= _MAX_TOKENS
    if tokens not in _commonest:
        support, spell = tokens.support, tokens.vocabulary.__getitem__
        least = np.sort(support)[-_MAX_TOKENS] if len(support) > _MAX_TOKENS else 0
        ids = np.array(sorted(np.flatnonzero(support >= max(least, 1)).tolist(), key=spell), int)
        kept = ids[np.argsort(-support[ids], kind="stable")[:_MAX_TOKENS]].tolist()
        _commonest[tokens] = list(zip(map(spell, kept), kept, strict=True))
    return _commonest[tokens][:limit]


def is_word(token: str) -> bool:
    """A lone Latin letter is a variable or an initial; a lone Chinese one is a word."""
    if token.isascii():
        return len(token) > 1 and token.isalpha()
    return _LETTERS.fullmatch(token) is not None


def is_english(tokens: Tokens) -> bool:
    known, total = _count_known(tokens)
    return total > 0 and known >= _MIN_KNOWN_SHARE * total


def _count_known(tokens: Tokens) -> tuple[int, int]:
    """How many of the running words the model knows, and how many there are."""
    if tokens not in _known:
        words = [each for each in commonest_tokens(tokens) if is_word(each[0])]
        counts = tokens.support[[index for _, index in words]]
        is_ours = [is_known(token.lower()) for token, _ in words]
        _known[tokens] = int(counts[is_ours].sum()), int(counts.sum())
    return _known[tokens]


def total_weight(tokens: Tokens, weights: Mapping[str, int]) -> NDArray[np.int64]:
    """For each row, the sum over its distinct tokens."""
    by_id = np.zeros(len(tokens.vocabulary), np.int64)
    for token, weight in weights.items():
        if token in tokens.ids:
            by_id[tokens.ids[token]] = weight
    return tokens.matrix @ by_id


def directions(
    vectors: NDArray[np.float32], out: NDArray[np.float32] | None = None
) -> NDArray[np.float32]:
    """Each row at length one; zeros stay zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.divide(vectors, np.maximum(lengths, np.float32(1e-12))[:, None], out=out)


def cosines(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Of all pairs. Rounding first makes every sum exact, so threads change nothing."""
    rounded = np.rint(_STEPS * directions(vectors)) / _STEPS
    return np.matmul(rounded, rounded.T, dtype=np.float32)
