"""Gold labels against predictions."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.core.dataset import parse_flag
from premise.core.entities import entities
from premise.errors import InputError
from premise.io.cells import fold_label, parse_number
from premise.io.labels import fold_loosely, label_cells, show_labels
from premise.io.tables import locate, source_name

_TAG = re.compile(r"O|[BIMESLU](-.+)?", re.IGNORECASE)
_PREFIXED = re.compile(r"[a-z]-.+")
_MAX_CLASSES = 30
"""With more gold labels than this, the answers are open-ended and need not recur."""
_MAX_UNMATCHED_SHARE = 0.05
_flat = chain.from_iterable

Labels = list[tuple[str, ...]]
"""For each row, its one label or its sequence of tags."""


def compare_labels(
    table: pd.DataFrame, gold: str, pred: str, exact: bool
) -> tuple[NDArray[np.bool_], bool]:
    """The rows whose prediction is wrong, and whether tags were compared as entities."""
    (golds, gold_lists), (preds, pred_lists) = (
        _read_labels(table, name, other, exact) for name, other in ((gold, pred), (pred, gold))
    )
    where = f"{source_name(table)}, columns {gold!r} and {pred!r}"
    if gold_lists != pred_lists:
        raise InputError(
            f"{where}: one holds lists and the other single labels; "
            "decide what counts as wrong in a column of its own, and give it with --error"
        )
    as_written = _differ(golds, preds)
    if exact:
        return as_written, False
    golds, preds = _fold(golds, preds)
    as_entities = gold_lists and _are_tags(set(_flat(golds + preds)), where)
    if as_entities:
        _check_lengths(table, pred, golds, preds)
        gold_spans, pred_spans = (list(map(entities, rows)) for rows in (golds, preds))
        gold_types, pred_types = (
            Counter(kind for spans in rows for kind, _, _ in spans)
            for rows in (gold_spans, pred_spans)
        )
        if gold_types and pred_types:
            _check_same_classes(gold_types, pred_types, where)
        return _differ(gold_spans, pred_spans), True
    _check_same_classes(Counter(_flat(golds)), Counter(_flat(preds)), where)
    errors = _differ(golds, preds)
    if respelt := np.count_nonzero(as_written & ~errors):
        warnings.warn(
            f"{where}: {respelt:,} of the predictions differ from gold only in case, spaces or "
            "spelling (1, 1.0, true) and count as correct; --exact counts them as errors",
            stacklevel=2,
        )
    wrong = compress(zip(golds, preds, strict=True), errors)
    if near := sum(n for pair, n in Counter(wrong).items() if _nearly_equal(*pair)):
        warnings.warn(
            f"{where}: {near:,} of the predictions differ from gold only in a full stop or in the "
            "width of letters, and count as errors; spell them alike if they are right",
            stacklevel=2,
        )
    return errors, False


def _read_labels(table: pd.DataFrame, column: str, other: str, exact: bool) -> tuple[Labels, bool]:
    cells = label_cells(table, column, other)
    lists = isinstance(cells[0], list)
    rows: Labels = []
    for position, cell in enumerate(cells):
        if isinstance(cell, str) and cell.strip() and not lists:
            rows.append((cell,))
            continue
        labels = tuple(cell) if isinstance(cell, list) else (cell,)
        if None in labels or not (exact or lists or str(cell).strip()):
            raise InputError(
                f"{locate(table, position, column)}: the label is missing; fill it in or delete "
                "the row" + (" (with --exact, an empty cell is a label)" * (cell is not None))
            )
        if isinstance(cell, list) != lists or not all(isinstance(each, str) for each in labels):
            raise InputError(
                f"{locate(table, position, column)}: cannot compare {cell!r:.40}; "
                "give one label in every row, or a list of tags in every row"
            )
        rows.append(labels)
    return rows, lists


def _fold(golds: Labels, preds: Labels) -> tuple[Labels, Labels]:
    folded = {label: fold_label(label) for label in set(_flat(golds + preds))}
    if all(parse_flag(label) is not None for label in folded.values()):
        spelt_alike = {folded[label] for label in _flat(golds)}
        by_flag = {parse_flag(label): label for label in sorted(spelt_alike)}
        folded = {label: by_flag.get(parse_flag(fold), fold) for label, fold in folded.items()}
    rows = {row: tuple(folded[label] for label in row) for row in {*golds, *preds}}
    return [rows[row] for row in golds], [rows[row] for row in preds]


def _differ(golds: Sequence[Any], preds: Sequence[Any]) -> NDArray[np.bool_]:
    return np.array([gold != pred for gold, pred in zip(golds, preds, strict=True)], bool)


def _nearly_equal(gold: tuple[str, ...], pred: tuple[str, ...]) -> bool:
    return list(map(fold_loosely, gold)) == list(map(fold_loosely, pred))


def _are_tags(labels: set[str], where: str) -> bool:
    unknown = sorted(label for label in labels if not _TAG.fullmatch(label))
    if unknown and "o" in labels and any(map(_PREFIXED.fullmatch, labels)):
        raise InputError(
            f"{where}: the tag {unknown[0].upper()!r} has none of the prefixes B, I, M, E, S, L "
            "and U; correct it, or compare tag by tag with --exact"
        )
    return not unknown


def _check_lengths(table: pd.DataFrame, column: str, golds: Labels, preds: Labels) -> None:
    for position, (gold, pred) in enumerate(zip(golds, preds, strict=True)):
        if len(gold) != len(pred):
            raise InputError(
                f"{locate(table, position, column)}: {len(pred)} predicted tags for "
                f"{len(gold)} gold tags; give one of each for every token"
            )


def _check_same_classes(gold: Counter[str], pred: Counter[str], where: str) -> None:
    """Two spellings of the same classes would pass for errors, in every row or in a whole class."""
    only_gold, only_pred = (
        Counter({label: n for label, n in own.items() if label not in other})
        for own, other in ((gold, pred), (pred, gold))
    )
    gold_unmatched, pred_unmatched = (
        only.total() >= _MAX_UNMATCHED_SHARE * every.total() > 0
        for only, every in ((only_gold, gold), (only_pred, pred))
    )
    numbers = list(map(parse_number, only_pred))
    if (
        pred_unmatched
        and len(pred) > len(gold)
        and all(map(str.isdigit, gold))
        and all(number is not None and number != int(number) for number in numbers)
    ):
        raise InputError(
            f"{where}: the predictions look like scores ({show_labels(only_pred)}), but the gold "
            "labels are classes; give the predicted class"
        )
    if only_gold == gold or (gold_unmatched and pred_unmatched and len(gold) <= _MAX_CLASSES):
        raise InputError(
            f"{where}: only gold has {show_labels(sorted(only_gold))}, and only the predictions "
            f"have {show_labels(sorted(only_pred))}; spell the classes alike in both, or give "
            "--exact if these really are different labels"
        )
