"""A corpus in the common types, dealt into splits that share no document and no sentence."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from premise.errors import InputError
from premise.io.atomic import write_text
from premise.io.text import read_json
from premise.studies.ner.readers import Document, Sentence, read_documents
from premise.studies.ner.tags import map_types
from premise.studies.ner.targets import CONLL_FILES, ROLES

_CONLL_TYPES = ("LOC", "MISC", "ORG", "PER")


class Corpus(NamedTuple):
    types: list[str]
    """The types that it marks, and so the ones that a tagger is scored on."""
    splits: dict[str, list[Sentence]]

    def words(self) -> set[str]:
        return {token for split in self.splits.values() for one in split for token in one.tokens}

    def save(self, path: str | PathLike[str]) -> None:
        write_text(path, json.dumps(self._asdict()))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Corpus":
        stored = read_json(path)
        splits = {
            name: [Sentence(tuple(tokens), tuple(tags)) for tokens, tags in split]
            for name, split in stored["splits"].items()
        }
        return cls(stored["types"], splits)


def read_conll2003(folder: str, max_sentences: int | None, seed: int) -> Corpus:
    """With its usual splits, repeats and all, so that the scores compare with published ones."""
    types = {kind: kind for kind in _CONLL_TYPES}
    splits = {
        name: _in_types(read_documents(folder, file, "conll"), types)
        for name, file in CONLL_FILES.items()
    }
    limited = {name: _sample(split, max_sentences, seed) for name, split in splits.items()}
    return Corpus(list(types), limited)


def read_target(target: Mapping[str, Any], max_sentences: int | None, seed: int) -> Corpus:
    """`target` is an entry of the config's `corpora`."""
    random = np.random.default_rng(seed)
    dealt: dict[str, list[Sentence]] = {role: [] for role in ROLES}
    for part, shares in sorted(target["splits"].items()):
        documents = read_documents(target["source"], part, target["layout"])
        ends = np.cumsum([shares.get(role, 0) for role in ROLES]) * len(documents)
        hands = np.split(random.permutation(len(documents)), ends.round().astype(int))
        for role, hand in zip(ROLES, hands, strict=False):  # shares may leave some over
            dealt[role] += _in_types((documents[index] for index in sorted(hand)), target["types"])

    splits, taken = {}, set[str]()
    for role, sentences in dealt.items():
        fresh = [sentence for sentence in sentences if _wording(sentence) not in taken]
        if not fresh:
            raise InputError(f"{target['source']}: no sentence is left for {role}; see `splits`")
        taken.update(map(_wording, fresh))
        if role == "pool":  # or an arm could spend its budget on one sentence
            fresh = list({_wording(sentence): sentence for sentence in fresh}.values())
        splits[role] = _sample(fresh, max_sentences, seed)
    return Corpus(sorted(set(filter(None, target["types"].values()))), splits)


def _in_types(documents: Iterable[Document], types: Mapping[str, str | None]) -> list[Sentence]:
    return [Sentence(tokens, map_types(tags, types)) for one in documents for tokens, tags in one]


def _wording(sentence: Sentence) -> str:
    return "".join(sentence.tokens).casefold()


def _sample(sentences: list[Sentence], limit: int | None, seed: int) -> list[Sentence]:
    kept = np.random.default_rng(seed).permutation(len(sentences))[:limit]
    return [sentences[index] for index in sorted(kept)]
