"""The columns of a user's tables, checked so that a fault names its cell."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from premise.core.columns import fold_name
from premise.core.rows import Text, tokenize
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.io.cells import unpack_list
from premise.io.labels import label_cells
from premise.io.tables import column_cells, locate, read_table
from premise.models.tagger import tag
from premise.shortcuts.labels import name_of
from premise.shortcuts.replacements import THESIS_REPLACEMENTS, Replacement


@dataclass(frozen=True)
class Rows:
    texts: list[Text]
    labels: list[str]
    tags: list[Text] | None
    pairs: list[Text] | None
    predictions: list[str] | None

    def tagged(self, tagger: str, progress: bool) -> Sequence[Text]:
        return tag(tokenize(self.texts, Tokenizer()), model=tagger, progress=progress)


def read_rows(
    path: str,
    *,
    text: str,
    label: str,
    mined: bool,
    drop_labels: Collection[str] = (),
    tags: str | None = None,
    pair: str | None = None,
    pred: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Rows:
    """Only a table that is `mined` needs labels. In another they serve to drop rows."""
    wanted = [name for name in (text, mined and label, tags, pair, pred) if name]
    table = read_table(path, wanted, format=format, encoding=encoding)
    labelled = mined or fold_name(label) in map(fold_name, table.columns)
    kin = [label] if labelled else []  # numbered predictions take the names of a ClassLabel

    def column(name: str, parse: Callable[[Any], Any]) -> list[Any]:
        values = []
        cells = column_cells(table, name) if parse is _as_text else label_cells(table, name, *kin)
        for position, cell in enumerate(cells):
            try:
                values.append(parse(cell))
            except InputError as error:
                raise InputError(f"{locate(table, position, name)}: {error}") from error
        return values

    if labelled and drop_labels:
        found, dropped = column(label, name_of), set(map(name_of, drop_labels))
        if mined and (absent := sorted(dropped - set(found))):
            raise InputError(f"{path} has no label {absent[0]!r} to drop in the column {label!r}")
        table = table[[name not in dropped for name in found]]
    texts = column(text, _as_text)
    tag_rows = None
    if tags:
        tag_rows = [row.split() if isinstance(row, str) else row for row in column(tags, _as_text)]
        for position, (row, its_tags) in enumerate(zip(texts, tag_rows, strict=True)):
            texts[position] = _align(row, its_tags, locate(table, position, tags))
    labels = column(label, _as_label) if mined else []
    if stray := _stray(labels):
        warnings.warn(
            f"{locate(table, labels.index(stray), label)}: no other row has the label "
            f"{stray!r:.60}; if it is a total or a slip, delete the row or use --drop-label",
            stacklevel=2,
        )
    return Rows(
        texts=texts,
        labels=labels,
        tags=tag_rows,
        pairs=column(pair, _as_text) if pair else None,
        predictions=column(pred, _as_label) if pred else None,
    )


def read_replacements(source: str) -> list[Replacement]:
    """A table with the columns old, new and expect, or "thesis" for the thesis's ten."""
    if source == "thesis":
        return list(THESIS_REPLACEMENTS)
    names = ("old", "new", "expect")
    table = read_table(source, names)
    replacements = []
    for position, cells in enumerate(zip(*(column_cells(table, n) for n in names), strict=True)):
        old, new, expect = ("" if cell is None else str(cell).strip() for cell in cells)
        try:
            replacements.append(Replacement(old, new, expect.lower()))
        except InputError as error:
            raise InputError(f"{locate(table, position, 'old')}: {error}") from error
    return replacements


def _stray(labels: list[str]) -> str | None:
    """The label of a single row, if every other label recurs."""
    lone = [name for name, count in Counter(labels).items() if count == 1]
    return lone[0] if len(lone) == 1 else None


def _as_text(cell: Any) -> Text:
    tokens = unpack_list(cell)
    if isinstance(tokens, list) and all(isinstance(token, str) for token in tokens):
        return tokens
    if not isinstance(cell, str):
        raise InputError(f"{cell!r:.60} is neither text nor a list of tokens; give '' for no text")
    return cell


def _as_label(cell: Any) -> str:
    if not (name := name_of(cell)):
        raise InputError(
            f"{cell!r:.60} is no label; give a name or a whole number, or drop the row"
        )
    return name


def _align(text: Text, tags: Sequence[str], where: str) -> Text:
    """Tagged text is usually split at its spaces already. If not, the tokenizer splits it."""
    tokens = text.split() if isinstance(text, str) else text
    if len(tokens) == len(tags):
        return tokens
    if isinstance(text, str) and len(Tokenizer()(text)) == len(tags):
        return text
    raise InputError(f"{where}: {len(tags)} tags for {len(tokens)} tokens; give one tag a token")
