"""What the study asks of a tagger, and its scores and error flags on a corpus."""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from premise.errors import InputError
from premise.studies.ner.corpora import Corpus
from premise.studies.ner.readers import Sentence
from premise.studies.ner.tags import Tags, error_flags, keep_types, score, to_iob2


class Tagger(Protocol):
    @property
    def types(self) -> list[str]:
        """The entity types that it can find."""

    def tag(self, texts: Sequence[Sequence[str]]) -> list[Tags]:
        """One IOB2 tag for each token of each text."""


def batches_by_length(lengths: ArrayLike, tokens: int) -> Iterator[list[int]]:
    """The rows that are not empty, longest first, in batches of about `tokens` with padding."""
    lengths = np.asarray(lengths)
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)].tolist()
    start = 0
    while start < len(order):
        size = max(1, tokens // lengths[order[start]])
        yield order[start : start + size]
        start += size


def predict(tagger: Tagger, sentences: Sequence[Sentence], types: Collection[str]) -> list[Tags]:
    if unknown := set(types) - set(tagger.types):
        raise InputError(
            f"the corpus's `types` lead to {', '.join(sorted(unknown))}, but the tagger finds "
            f"only {', '.join(tagger.types)}"
        )
    return keep_types(tagger.tag([sentence.tokens for sentence in sentences]), types)


def f1(tagger: Tagger, corpus: Corpus, split: str) -> float:
    sentences = corpus.splits[split]
    return score([one.tags for one in sentences], predict(tagger, sentences, corpus.types)).f1


def evaluate(
    tagger: Tagger, corpus: Corpus, splits: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each sentence with its flag, and a row for each split and mode of scoring."""
    flags, scores = [], []
    for split in splits:
        tokens, gold = zip(*corpus.splits[split], strict=True)
        predicted = predict(tagger, corpus.splits[split], corpus.types)
        errors = error_flags(gold, predicted)
        lists = {"tokens": tokens, "gold": gold, "pred": map(to_iob2, predicted)}
        columns = {name: list(map(list, rows)) for name, rows in lists.items()}
        flags.append(pd.DataFrame({"split": split, **columns, "error": errors}))
        counts = {"sentences": len(errors), "wrong_sentences": int(errors.sum())}
        for mode in ("lenient", "strict"):
            scores.append({"split": split, **score(gold, predicted, mode)._asdict(), **counts})
    return pd.concat(flags, ignore_index=True), pd.DataFrame(scores)
