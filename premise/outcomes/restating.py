"""Columns that only restate the outcome. They must not pass for its causes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core import names
from premise.core.cells import number_values, sample_rows
from premise.core.numbers import LARGEST_NUMBER, parse_numbers
from premise.core.schema import Field, Role, Schema
from premise.core.verdicts import verdict_numbers
from premise.outcomes import rivals
from premise.outcomes.judging import Judged
from premise.tables.table import Table

RESTATING = "restating the outcome"
ANOTHER_VERDICT = "other verdicts"
OF_ANOTHER_MODEL = "of another model"

_ROWS_SAMPLED = 2000
_NEARLY_ALL, _HALF = 0.9, 0.5
"""Shares of the outcome's variance. A column that explains so much restates the outcome."""
_LITTLE = 0.2
_MOST_APART = 5
"""So many columns may part a model's answer from the gold one."""


def set_aside(source: Table, judged: Judged) -> Schema:
    """What the user named, what a log declares and the main text stay what they are."""
    schema, table = judged.rows.schema, judged.rows.table
    fields = [
        each
        for each in schema.fields
        if each.role in ("input", "response")
        and not (each.named or table.declared.role(each.name))
        and each.name not in (*judged.sources, *schema.texts[:1])
    ]
    changed = dict(_changes(source, judged, fields)) if fields and judged.sources else {}
    return replace(schema, fields=tuple(changed.get(each.name, each) for each in schema.fields))


def _changes(source: Table, judged: Judged, fields: Sequence[Field]) -> Iterator[tuple[str, Field]]:
    """A column's later change replaces an earlier one."""
    by_name = {each.name: each for each in fields}
    for name, reason in _reasons(source, judged, fields):
        if name in by_name:
            role: Role = "outcome" if reason else "response"
            yield name, replace(by_name[name], role=role, reason=reason)


def _reasons(
    source: Table, judged: Judged, fields: Sequence[Field]
) -> Iterator[tuple[str, str | None]]:
    """Why each column is set aside, or None for the model's own answer under an unknown name."""
    schema, table, rule = judged.rows.schema, judged.rows.table, judged.rows.schema.outcome
    rows = sample_rows(len(table), _ROWS_SAMPLED)
    sample, losses = table.take(rows), judged.outcome.losses[rows]
    late = _after_response(source, schema)
    if len(sample) >= rivals.MIN_ROWS and np.ptp(losses):
        if not (rule.pred or rule.group):
            yield from ((name, None) for name in _own_answers(source, sample, schema, losses))
        for field in fields:
            if _restates(sample, field, losses, is_late=field.name in late):
                yield field.name, RESTATING
    inputs = [each for each in fields if each.role == "input" and not _is_usual(table, each)]
    models = [*rivals.by_answers(sample, schema, inputs)]
    has_prediction = any(names.PRED_WORDS & {*names.stems_of(n)} for n in schema.names("response"))
    if len(models) == 1 and not (rule.pred or has_prediction):
        yield models.pop(), None
    others = {*rivals.by_names(schema, judged.sources[-1]), *models}
    others |= {*rivals.by_order(schema, models)}
    if judged.sources == rule.sources and not (rule.gold or rule.group):
        alike = {*rivals.by_scale(sample, schema, rule.sources[0])}
        yield from ((each.name, ANOTHER_VERDICT) for each in inputs if each.name in alike)
    elif not (rule.gold or rule.group):  # a condition on verdicts, which other judges gave too
        for field in (each for each in inputs if each.kind == "category"):
            if any(rivals.gives_the_same(sample, field.name, own) for own in judged.sources):
                yield field.name, ANOTHER_VERDICT
    yield from ((name, OF_ANOTHER_MODEL) for name in others)


def _own_answers(
    source: Table, sample: Table, schema: Schema, losses: NDArray[np.float64]
) -> Iterator[str]:
    """The later of two columns that say little alone, but are equal where the model is right."""
    earlier: list[tuple[str, NDArray[np.int64]]] = []
    plain = {name for kind in ("category", "number", "text") for name in schema.names(kind=kind)}
    plain &= {*schema.names("input"), *schema.names("ignored")}
    for name in filter(plain.__contains__, source.names):
        cells = [hash(str(cell).lower()) for cell in sample.cells(name)]
        if _explained(cells, losses) > _LITTLE:
            continue
        for other, theirs in earlier[-_MOST_APART:]:
            differ = theirs != cells
            if (
                np.unique(theirs[~differ]).size > 1  # any two columns may share a blank or a zero
                and _explained(differ.tolist(), losses) >= _HALF
                and losses[differ].mean() > losses.mean()
            ):
                yield other if names.is_answer(name) else name
        earlier.append((name, np.array(cells)))


def _after_response(source: Table, schema: Schema) -> Sequence[str]:
    """The columns that stand after a text or a transcript that the model wrote."""
    written = {*schema.names("response", "text"), *schema.names("response", "transcript")}
    first = next((at for at, name in enumerate(source.names) if name in written), None)
    return source.names[first + 1 :] if first is not None and source.is_ordered else []


def _is_usual(table: Table, field: Field) -> bool:
    """One subject may well hold all the errors, and so may the answers that were cut off."""
    if field.role == "input":
        return names.usual_role(field.name) == "input" or field.name == table.file_column
    return names.is_about_length(field.name)


def _restates(sample: Table, field: Field, losses: NDArray[np.float64], is_late: bool) -> bool:
    """A column that `is_late` stands after the response, and is doubted sooner."""
    is_usual = _is_usual(sample, field)
    if field.role == "input":
        is_doubted = is_late and field.name != sample.file_column
    else:
        is_doubted = is_late and not is_usual and names.usual_role(field.name) is None
    if is_usual and not is_doubted:
        return False
    least = _HALF if is_doubted and not is_usual else _NEARLY_ALL
    if field.kind == "number":
        return _explained_in_order(parse_numbers(sample.cells(field.name)), losses) >= least
    cells = list(map(str, sample.cells(field.name)))
    if field.kind == "category":
        is_verdict = is_doubted and _is_a_verdict(sample, field, losses)
        return is_verdict or _explained(cells, losses) >= least
    # The right rows may all have the same remark, or the same empty list of failed checks.
    of_the_best = Counter(cells[row] for row in np.flatnonzero(losses == losses.min()))
    [(commonest, _)] = of_the_best.most_common(1)
    return _explained([cell == commonest for cell in cells], losses) >= _NEARLY_ALL


def _is_a_verdict(sample: Table, field: Field, losses: NDArray[np.float64]) -> bool:
    """Whether it is a flag that only ever marks errors, such as one kind of them."""
    flags = verdict_numbers(sample.cells(field.name))
    marked = losses[flags == 1]
    is_flag = bool(np.isin(flags, (0, 1)).all())
    return is_flag and len(marked) >= rivals.MIN_ROWS / 2 and bool((marked == losses.max()).all())


def _explained(values: Sequence[Any], losses: NDArray[np.float64]) -> float:
    """The share of the variance that a category explains, less what its size alone would."""
    distinct, codes = number_values(values)
    if 2 * len(distinct) > len(losses):
        return 0.0
    means = np.bincount(codes, losses) / np.bincount(codes)
    within = np.square(losses - means[codes]).sum() / (len(losses) - len(distinct))
    return float(1 - within / losses.var(ddof=1))


def _explained_in_order(numbers: NDArray[np.float64], losses: NDArray[np.float64]) -> float:
    """The same for a number: by where it is missing, by a straight line, or by its best cut."""
    known = np.abs(numbers) < LARGEST_NUMBER
    by_absence = _explained(known.tolist(), losses)
    numbers, losses = numbers[known], losses[known]
    if len(losses) < rivals.MIN_ROWS or not (np.ptp(numbers) and np.ptp(losses)):
        return by_absence
    order = np.argsort(numbers)
    sums, n_below = np.cumsum(losses[order] - losses.mean())[:-1], np.arange(1, len(losses))
    by_cut = np.square(sums) / (n_below * (len(losses) - n_below)) / losses.var()
    is_cut = np.diff(numbers[order]) > 0
    return float(max(by_absence, np.corrcoef(numbers, losses)[0, 1] ** 2, by_cut[is_cut].max()))
