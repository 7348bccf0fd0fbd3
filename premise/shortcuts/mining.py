"""From labelled texts to rules (Smit 2023, section 4.1)."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from premise.core.rows import Text, as_rows
from premise.errors import InputError
from premise.io.labels import as_labels, respell
from premise.shortcuts.index import SequenceIndex, Tags, tagger_of
from premise.shortcuts.results import RuleSet
from premise.shortcuts.rules import Rule
from premise.stats.corrections import tarone
from premise.stats.counts import fisher_p_values

# The thesis's thresholds, for its rarer and its commoner label.
_RAREST_LABEL_SUPPORT, _MAX_DEFAULT_SUPPORT = 0.001, 0.003
# Each position doubles the number of ways to write a sequence in words and tags.
_MAX_TAGGED_LENGTH = 8


def mine(
    texts: Iterable[Text],
    labels: Iterable[Any],
    *,
    max_length: int = 4,
    min_support: float | Mapping[Any, float] | None = None,
    tags: Tags = None,
    lowercase: bool = False,
    progress: bool = False,
) -> RuleSet:
    """Find the contiguous sequences that are frequent under one label only.

    `texts` are strings or lists of tokens. `min_support` is the share of a label's rows that must
    hold a sequence: one number, or a mapping from labels. By default it is 0.001 for the rarest
    label and grows with a label's size, up to 0.003. With `tags` (True for the default tagger, a
    spaCy pipeline's name or folder, or each row's tags), a position may also be a word's tag.

    Next, see `RuleSet.shown`, `measure` and `rewrite`.
    """
    check_length(max_length, tagged=tags is not None and tags is not False)
    rows = as_rows(texts)
    names, label_ids = _number_labels(as_labels(labels, len(rows)))
    sizes = np.bincount(label_ids)
    label_counts = dict(zip(names, sizes.tolist(), strict=True))
    supports = _min_supports(min_support, label_counts)
    # Rounded first, since 0.07 x 100 is a little over 7 in floating point.
    min_counts = np.ceil(np.round(np.array(list(supports.values())) * sizes, 9)).clip(min=1)
    index = SequenceIndex(rows, tags=tags, lowercase=lowercase, progress=progress)
    found = _frequent_sequences(index, names, label_ids, max_length, min_counts, progress)
    return RuleSet(
        rules=tuple(rule for rule in found if not rule.neutral),
        neutral=tuple(rule for rule in found if rule.neutral),
        label_counts=label_counts,
        min_support=supports,
        max_length=int(max_length),
        lowercase=lowercase,
        tagger=tagger_of(tags),
    )


def check_length(max_length: int, tagged: bool) -> None:
    if not isinstance(max_length, Integral) or max_length < 1:
        raise InputError(f"the maximum length is {max_length!r}; give a whole number, 1 or more")
    if tagged and max_length > _MAX_TAGGED_LENGTH:
        raise InputError(
            f"the maximum length is {max_length}; with tags, give at most {_MAX_TAGGED_LENGTH}"
        )


def _number_labels(labels: list[str]) -> tuple[list[str], NDArray[np.int64]]:
    names = sorted(set(labels))
    if len(names) < 2:
        raise InputError(f"rules need rows of at least two labels, but the labels are {names}")
    if len(names) > max(20, len(labels) // 2):
        raise InputError(
            f"the {len(labels)} rows have {len(names)} different labels, such as {names[0]!r:.60}; "
            "give each row's class"
        )
    ids = {name: id for id, name in enumerate(names)}
    return names, np.array([ids[label] for label in labels])


def _min_supports(
    given: float | Mapping[Any, float] | None, sizes: Mapping[str, int]
) -> dict[str, float]:
    rarest = min(sizes.values())
    supports = {
        name: min(_RAREST_LABEL_SUPPORT * n / rarest, _MAX_DEFAULT_SUPPORT)
        for name, n in sizes.items()
    }
    if not isinstance(given, Mapping):
        given = {} if given is None else dict.fromkeys(sizes, given)
    for label, support in zip(respell(given, sizes), given.values(), strict=True):
        if label not in sizes:
            raise InputError(
                f"there is a minimum support for '{label}', but the labels are {', '.join(sizes)}"
            )
        if not isinstance(support, Real) or not 0 < float(support) <= 1:
            raise InputError(
                f"the minimum support is {support!r}; give a share of the label's rows, "
                "above 0 and at most 1"
            )
        supports[label] = float(support)
    return supports


def _frequent_sequences(
    index: SequenceIndex,
    names: list[str],
    label_ids: NDArray[np.int64],
    max_length: int,
    min_counts: NDArray[np.float64],
    progress: bool,
) -> list[Rule]:
    """The sequences that are frequent under any label, most significant first."""
    sizes = np.bincount(label_ids)
    has_label = np.eye(len(names), dtype=np.int32)[label_ids]
    # Sequences with the same sum of random row hashes cover the same rows, bar a 2^-64 chance.
    row_hashes = np.random.default_rng(0).integers(2**64, size=index.n_rows, dtype=np.uint64)
    sequences: list[list[int]] = []
    columns = []
    levels = index.count_sequences(max_length, int(min_counts.min()))
    for symbols, cover in tqdm(levels, "counting", max_length, unit="length", disable=not progress):
        counts = cover @ has_label
        frequent = (counts >= min_counts).any(axis=1)
        sequences += symbols[frequent].tolist()
        columns.append(
            (counts, frequent, (symbols >= index.n_words).any(axis=1), cover @ row_hashes)
        )
    if not sequences:
        return []
    counts, frequent, has_tag, cover_hashes = map(np.concatenate, zip(*columns, strict=True))
    all_totals = counts.sum(axis=1)
    counts, totals = counts[frequent], all_totals[frequent]
    cover_hashes = cover_hashes[frequent].tolist()

    reaches = counts >= min_counts
    neutral = reaches.sum(axis=1) > 1
    label = np.where(neutral, (counts / sizes).argmax(axis=1), reaches.argmax(axis=1))
    hits = counts[np.arange(len(label)), label]
    p_values = fisher_p_values(hits, totals, sizes[label], index.n_rows)
    corrected = np.ones(len(p_values))
    for family in np.unique(has_tag):  # apart, so that tags change nothing about the word rules
        members = has_tag[frequent] == family
        corrected[members] = _corrected(p_values[members], all_totals[has_tag == family], sizes)

    cover_ids: dict[int, int] = {}
    rules = []
    with np.errstate(divide="ignore"):
        rank = np.log(p_values).round(8)  # rounding errors must not order equal p-values
    for found in np.lexsort((-totals, rank)).tolist():
        sequence = tuple(index.symbols[symbol] for symbol in sequences[found])
        tagged = tuple(at for at, symbol in enumerate(sequences[found]) if symbol >= index.n_words)
        rules.append(
            Rule(
                sequence=sequence,
                label=names[label[found]],
                count=int(totals[found]),
                support=float(hits[found] / sizes[label[found]]),
                confidence=float(hits[found] / totals[found]),
                p_value=float(p_values[found]),
                p_corrected=float(corrected[found]),
                counts={
                    name: n for name, n in zip(names, counts[found].tolist(), strict=True) if n
                },
                neutral=bool(neutral[found]),
                cover_id=cover_ids.setdefault(cover_hashes[found], len(cover_ids)),
                tag_positions=tagged,
                tags=index.usual_tags(sequence) if index.tagged and not tagged else (),
            )
        )
    return rules


def _corrected(
    p_values: NDArray[np.float64], family_counts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.float64]:
    """For every label and every sequence counted, rule or not: choosing rules used the labels."""
    distinct, n_sequences = np.unique(family_counts, return_counts=True)
    counts, of_label = np.repeat(distinct, len(sizes)), np.tile(sizes, len(distinct))
    least_p = fisher_p_values(np.minimum(counts, of_label), counts, of_label, int(sizes.sum()))
    return tarone(p_values, least_p, np.repeat(n_sequences, len(sizes)))
