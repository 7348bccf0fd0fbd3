"""A topic's name: the words and short phrases that most set its texts apart."""

from collections import Counter
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from premise.conditions.lexicon import GRAMMAR_WORDS, is_word
from premise.conditions.topics.foreign import COMMON_WORDS
from premise.conditions.topics.space import Sample
from premise.core.tokenizer import UNSPACED

Phrase = tuple[str, ...]

_PARTICLES = frozenset("down off out over up".split())  # noqa: SIM905
_FUNCTION_WORDS = (GRAMMAR_WORDS | _PARTICLES).union(
    """above after again against all also any because before below between both cannot during
    each either every few he her here hers him his just many more most much neither no nor not
    now once one only other own same she since some still such through too under until
    upon very whether while without yet""".split()  # noqa: SIM905
)

_MOST_COMMON, _SHORT = 150, 3
"""In another language, the short ones of the commonest words are taken for function words."""

_PHRASES = 4
_WORDS_TRIED = 60
_TEXTS_READ, _TOKENS_READ = 300, 200
_PRIOR_TEXTS = 5
_STEM_LETTERS = 5
_ENDINGS = "аеиоуыэюяйьії"
_PAIR_SHARE, _PAIR_TEXTS = 0.35, 3
"""A word is shown with a neighbour that it has so often in the topic's texts."""
_GROWTH_SHARES = 0.2, *[0.6] * 8
"""A character grows into a word by neighbours that it has so often. It takes the first readily."""
_MIN_NAMED_SHARE = 0.1

_CHARACTER = regex.compile(rf"[{UNSPACED}ー]\p{{M}}*")
_WORD_PART = regex.compile(rf"(?![\p{{Hiragana}}的了]){_CHARACTER.pattern}")
"""Hiragana mostly spell particles and endings, and so do these two in Chinese."""
_IDEOGRAPH = regex.compile(r"\p{Han}")


def name_texts(sample: Sample, inside: NDArray[np.bool_]) -> tuple[str, ...]:
    """Empty if the name would be in too few of the texts to say what they are about."""
    matrix, support = sample.matrix[inside], sample.support
    counts = matrix.sum(axis=0)
    telling = counts * (counts - inside.mean() * support) / (support + _PRIOR_TEXTS)
    texts, empty = _read(sample, inside), _function_words(sample)
    pairs, chosen = _pairs(texts, empty), []
    phrases: list[Phrase] = []
    stems: set[str] = set()
    for index in np.argsort(-telling, kind="stable")[:_WORDS_TRIED].tolist():
        word = sample.words[index]
        if len(phrases) == _PHRASES or telling[index] <= 0:
            break
        if not is_word(word) or counts[index] <= 1 or _stem(word) in stems:
            continue
        if _CHARACTER.fullmatch(word):
            phrase = _grow(word, texts)
            is_whole = len(phrase) > 1 or (_IDEOGRAPH.match(word) and word not in empty)
            is_wanted = is_whole and len(stems.intersection(phrase)) < 2
        else:
            least = _PAIR_SHARE * counts[index] * min(_TEXTS_READ / inside.sum(), 1)
            new = (
                p for p, n in pairs if n >= least and word in p and stems.isdisjoint(map(_stem, p))
            )
            phrase, is_wanted = next(new, (word,)), word not in empty
        if is_wanted:
            phrases.append(phrase)
            stems.update(map(_stem, phrase))
            chosen.append(index)
    if not sample.is_english:  # a word may have a dozen forms
        named = {_stem(sample.words[index]) for index in chosen}
        chosen = [index for index in np.flatnonzero(counts) if _stem(sample.words[index]) in named]
    is_named = np.mean(matrix[:, chosen].sum(axis=1) > 0) >= _MIN_NAMED_SHARE
    return tuple(_write(each, sample) for each in phrases) if is_named and len(phrases) > 1 else ()


def _function_words(sample: Sample) -> frozenset[str]:
    if sample.is_english:
        return _FUNCTION_WORDS
    short = (word for word in sample.words[:_MOST_COMMON] if len(word) <= _SHORT)
    return _FUNCTION_WORDS.union(COMMON_WORDS, short)


def _read(sample: Sample, inside: NDArray[np.bool_]) -> list[Phrase]:
    """The openings of some of the texts, in lower case. Empty if the words' order is not known."""
    tokens = sample.tokens.take(sample.rows[inside][:_TEXTS_READ])
    if tokens.sequences is None:
        return []
    return [
        tuple(tokens.vocabulary[index].lower() for index in ids[:_TOKENS_READ].tolist())
        for ids in np.split(tokens.sequences, tokens.lengths.cumsum()[:-1])
    ]


def _pairs(texts: list[Phrase], empty: frozenset[str]) -> list[tuple[Phrase, int]]:
    """Neighbouring words, with how many texts have them, from the most down."""
    counts: Counter[Phrase] = Counter()
    for text in texts:
        counts.update({*pairwise(text)})
    never_second = empty - _PARTICLES
    pairs = [
        (pair, n)
        for pair, n in counts.items()
        if n >= _PAIR_TEXTS and all(map(is_word, pair)) and not any(map(_CHARACTER.fullmatch, pair))
        if pair[0] not in empty and pair[1] not in never_second
    ]
    return sorted(pairs, key=lambda each: (-each[1], each[0]))


def _grow(character: str, texts: list[Phrase]) -> Phrase:
    """The word that a character mostly stands in, in a script that has no spaces."""
    word: Phrase = (character,)
    starts = [(text, at) for text in texts for at, each in enumerate(text) if each == character]
    for share in _GROWTH_SHARES:
        longer: dict[Phrase, list[tuple[Phrase, int]]] = {}
        for text, at in starts:
            for start in max(at - 1, 0), at:
                longer.setdefault(text[start : start + len(word) + 1], []).append((text, start))
        fitting = (w for w in longer if len(w) > len(word) and all(map(_WORD_PART.fullmatch, w)))
        best = max(fitting, key=lambda each: len(longer[each]), default=None)
        if best is None or len(longer[best]) < max(share * len(starts), _PAIR_TEXTS):
            break
        word, starts = best, longer[best]
    return word


def _write(phrase: Phrase, sample: Sample) -> str:
    if _CHARACTER.fullmatch(phrase[0]):
        return "".join(phrase)
    if sample.is_english:
        return " ".join(phrase)
    return " ".join(_spell(word, sample) for word in phrase)


def _spell(word: str, sample: Sample) -> str:
    """A word that nearly always has a capital keeps it, as German nouns must."""
    ids = sample.spellings[sample.words.index(word)] if word in sample.words else []
    support = {sample.tokens.vocabulary[index]: sample.tokens.support[index] for index in ids}
    usual = next(iter(support), word)
    return word if 4 * support.get(word, 0) >= support.get(usual, 0) else usual


def _stem(word: str) -> str:
    return word.removesuffix("s").rstrip(_ENDINGS)[:_STEM_LETTERS]
