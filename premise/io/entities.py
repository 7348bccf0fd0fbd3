"""A table of tagged sentences as a table of their entities, gold and predicted."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from premise.core.columns import Columns, fold_name
from premise.core.entities import Entity, Match, align, entities
from premise.errors import InputError
from premise.io.cells import fold_label
from premise.io.guessing import with_tags, with_text
from premise.io.labels import label_cells
from premise.io.predictions import compare_labels
from premise.io.rows import as_objects, read_texts
from premise.io.tables import find_column, has_column, locate, source_name

_CONTEXT = 3
"""Tokens on each side of an entity."""
_WORDS = "before", "entity", "after"
_ADDED = *_WORDS, "type", "outcome", "sentence"


def entity_table(table: pd.DataFrame, named: Columns, mined: Columns | None = None) -> pd.DataFrame:
    """A row for each match of `align`, with its sentence's other columns.

    `attrs["entity_columns"]` says how to read the rows. A pool with one column of tags gives a
    row for each entity in that column.
    """
    columns = _sentence_columns(table, named, mined)
    [worded], tagged = columns.worded, columns.flagging
    sentences = [
        text.split() if isinstance(text, str) else text
        for text in read_texts(table, worded, worded in columns.tokens)
    ]
    if len(tagged) == 2 and not compare_labels(table, tagged[0], tagged[1], exact=False)[1]:
        raise InputError(
            f"{source_name(table)}: --unit entity needs entity tags such as B-PER, but the columns "
            f"{tagged[0]!r} and {tagged[1]!r} hold other labels; leave it out"
        )
    sides = [
        _read_entities(table, name, other, sentences)
        for name, other in zip(tagged, reversed(tagged), strict=True)
    ]
    found = [
        (row, match)
        for row, (gold, pred) in enumerate(zip(sides[0], sides[-1], strict=True))
        for match in align(gold, pred)
    ]
    if not found:
        raise InputError(f"{source_name(table)} has no entity, gold or predicted")
    cells = zip(*(_cells(sentences[row], match) for row, match in found), strict=True)
    added = dict(zip((*_ADDED, columns.gold, columns.pred), map(as_objects, cells), strict=True))
    if len(tagged) == 1:
        del added["outcome"], added[None]
    replaced = {*map(fold_name, (worded, *added))}
    rows = table.iloc[[row for row, _ in found], [fold_name(h) not in replaced for h in table]]
    rows = rows.assign(**{n: pd.Series(each, rows.index, object) for n, each in added.items()})
    rows.attrs["entity_columns"] = replace(
        columns,
        text=(),
        tokens=_WORDS,
        category=("type", *columns.category),
        entities=True,
        unit="entity",
        sentence=worded,
    )
    return rows


def _sentence_columns(table: pd.DataFrame, named: Columns, mined: Columns | None) -> Columns:
    if mined and not mined.unit:
        raise InputError("these patterns were not mined on entities; leave out --unit")
    if mined:
        named = replace(named, category=named.category or mined.category[1:])
        if not named.worded and mined.sentence and has_column(table, mined.sentence):
            named = replace(named, tokens=(mined.sentence,))
    if named.exact or {*named.flagging} - {named.gold, named.pred}:
        raise InputError(
            "--unit entity compares the tags of --gold and --pred; leave out --exact, --error, "
            "--correct, --score and --group"
        )
    columns = with_text(table, with_tags(table, named, mined))
    if len(columns.worded) != 1:
        raise InputError("--unit entity needs the one column that the tags go with, as --tokens")
    for name in set(columns.named) - set(columns.worded):
        if fold_name(find_column(table, name)) in _ADDED:
            raise InputError(
                f"{source_name(table)}: --unit entity makes a column {name!r}; rename yours"
            )
    return columns


def _read_entities(
    table: pd.DataFrame, column: str, other: str, sentences: Sequence[Sequence[str]]
) -> list[list[Entity]]:
    found = []
    for row, tags in enumerate(label_cells(table, column, other)):
        if not isinstance(tags, list) or len(tags) != len(sentences[row]):
            raise InputError(
                f"{locate(table, row, column)}: --unit entity needs a list with a tag for each of "
                f"the {len(sentences[row])} tokens, but here is {tags!r:.40}"
            )
        found.append(entities(list(map(fold_label, tags))))
    return found


def _cells(tokens: Sequence[str], match: Match) -> tuple[object, ...]:
    """Those of `_ADDED`, then the gold and the predicted entity in words."""

    def spell(entity: Entity | None) -> str:
        return f"{' '.join(tokens[entity[1] : entity[2]])} ({entity[0]})" if entity else "none"

    kind, start, end = match.entity
    words = tokens[max(0, start - _CONTEXT) : start], tokens[start:end], tokens[end:][:_CONTEXT]
    return *words, kind, match.outcome, " ".join(tokens), spell(match.gold), spell(match.pred)
