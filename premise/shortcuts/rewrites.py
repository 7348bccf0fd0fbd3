"""Whether a model's predictions follow the meaning or the words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

from premise.core.rows import Text, as_rows
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.models.encoder import Input
from premise.shortcuts.corpus import Corpus, as_string
from premise.shortcuts.prediction import Model, as_inputs, predict
from premise.shortcuts.replacements import Replacement, substitute

if TYPE_CHECKING:
    import pandas as pd

# Any edit flips a few predictions that were close. A model is caught only well above that.
TOLERATED_FLIP_RATE = 0.2
CAUGHT_ALPHA = 0.01


class Rewrite(NamedTuple):
    row: int
    text: str
    rewritten: str
    pair: str | None
    before: str
    after: str


@dataclass(frozen=True)
class Outcome:
    """What one replacement did to the predictions. The rates are NaN if no text held its words."""

    replacement: Replacement
    rewrites: tuple[Rewrite, ...]

    @property
    def n_flips(self) -> int:
        return sum(each.before != each.after for each in self.rewrites)

    @property
    def flip_rate(self) -> float:
        return self.n_flips / len(self.rewrites) if self.rewrites else nan

    @property
    def unexpected_rate(self) -> float:
        """The share that stayed though it should have flipped, or the other way round."""
        return self.flip_rate if self.replacement.expect == "keep" else 1 - self.flip_rate

    @property
    def caught(self) -> bool:
        """The meaning stayed, yet significantly over a fifth of the predictions flipped.

        A rewrite that should flip catches nothing: it flips a sound model and a leaning one alike.
        """
        from scipy.stats import binom  # slow to import

        chance = binom.sf(self.n_flips - 1, len(self.rewrites), TOLERATED_FLIP_RATE)
        return self.replacement.expect == "keep" and bool(chance < CAUGHT_ALPHA)


@dataclass(frozen=True)
class Reliance:
    """The outcome of each replacement, in the order given."""

    outcomes: tuple[Outcome, ...]

    def to_frame(self) -> "pd.DataFrame":
        """One row a replacement."""
        from premise.shortcuts.display import outcome_frame

        return outcome_frame(self)

    def rewritten(self) -> "pd.DataFrame":
        """One row a rewritten text, with both predictions."""
        from premise.shortcuts.display import rewritten_frame

        return rewritten_frame(self)

    def __str__(self) -> str:
        from premise.shortcuts.display import format_reliance

        return format_reliance(self)


def rewrite(
    texts: Iterable[Text],
    replacements: Iterable[Replacement],
    model: Model,
    *,
    pairs: Iterable[Text] | None = None,
    model_labels: Mapping[Any, Any] | None = None,
    lowercase: bool = False,
    progress: bool = False,
) -> Reliance:
    """Apply each replacement to every text that holds its words, and compare the predictions.

    `model`, `pairs` and `model_labels` are as in `measure`. A text's pair is never rewritten.
    With `lowercase`, the words match in any case.
    """
    replacements = list(replacements)
    for replacement in replacements:
        if not isinstance(replacement, Replacement):
            raise InputError(f"{replacement!r:.60} is not a Replacement(old, new, expect)")
    strings = list(map(as_string, as_rows(texts)))
    inputs = as_inputs(strings, pairs)
    seconds = [None if isinstance(given, str) else given[1] for given in inputs]
    corpus = Corpus.of(strings, tags=None, lowercase=lowercase)
    edits = [_edit(strings, corpus, each, Tokenizer(lowercase)) for each in replacements]

    def paired(row: int, text: str) -> Input:
        second = seconds[row]
        return text if second is None else (text, second)

    asked = [
        given
        for edited in edits
        for row, text in edited.items()
        for given in (inputs[row], paired(row, text))
    ]
    answer = dict(zip(asked, predict(model, asked, model_labels, progress), strict=True))

    def compare(row: int, text: str) -> Rewrite:
        before, after = answer[inputs[row]], answer[paired(row, text)]
        return Rewrite(row, strings[row], text, seconds[row], before, after)

    return Reliance(
        tuple(
            Outcome(replacement, tuple(compare(*edit) for edit in sorted(edited.items())))
            for replacement, edited in zip(replacements, edits, strict=True)
        )
    )


def _edit(
    texts: list[str], corpus: Corpus, replacement: Replacement, tokenizer: Tokenizer
) -> dict[int, str]:
    """The rewritten text of each row that holds the old words."""
    edited = {}
    for old, new in replacement.variants():
        for row in corpus.rows_holding(tokenizer(old)).tolist():
            text = substitute(texts[row], old, new, tokenizer)
            if text is not None:
                edited[row] = text
    return edited
