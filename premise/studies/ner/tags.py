"""Tag schemes, type maps, entity scores and error flags."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from premise.core.entities import entities
from premise.errors import InputError
from premise.studies.ner.readers import TAG

Tags = tuple[str, ...]
Mode = Literal["lenient", "strict"]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    entities: int
    mode: Mode


def check_tags(tags: Iterable[str]) -> None:
    for tag in tags:
        if not TAG.fullmatch(tag):
            raise InputError(
                f"cannot read the tag {tag!r}; a tag is O, or one of B, I, M, E, S, L and U, "
                "a hyphen and a type, such as B-ORG"
            )


def _spell(tags: Sequence[str], single: str, last: str) -> Tags:
    check_tags(set(tags))
    spelled = ["O"] * len(tags)
    for kind, start, end in entities(tags):
        prefixes = single if end == start + 1 else "B" + "I" * (end - start - 2) + last
        spelled[start:end] = [f"{prefix}-{kind}" for prefix in prefixes]
    return tuple(spelled)


to_iob2 = partial(_spell, single="B", last="I")
to_iobes = partial(_spell, single="S", last="E")


def map_types(tags: Sequence[str], types: Mapping[str, str | None]) -> Tags:
    """In IOB2, so that neighbours whose types merge stay two entities. None drops a type."""
    mapped = []
    for tag in to_iob2(tags):
        if tag != "O" and tag[2:] not in types:
            raise InputError(
                f"the entity type {tag[2:]!r} is not under `types`, which has "
                f"{', '.join(types)}; map it to a type of the tagger's, or to null to drop it"
            )
        mapped.append(f"{tag[:2]}{types[tag[2:]]}" if types.get(tag[2:]) else "O")
    return tuple(mapped)


def keep_types(rows: Iterable[Sequence[str]], types: Collection[str]) -> list[Tags]:
    """A tagger is not wrong to find a type that the corpus does not mark."""
    return [tuple(tag if tag[2:] in types else "O" for tag in tags) for tags in rows]


def score(gold: Sequence[Tags], predicted: Sequence[Tags], mode: Mode = "lenient") -> Score:
    """Micro-averaged over entities, from IOB2 tags.

    "lenient" is conlleval's score. Under "strict", an entity that starts with I- is none.
    """
    # Not at the top: the workflow reads this module for every config, without the extra `models`.
    from seqeval.metrics import sequence_labeling, v1
    from seqeval.scheme import IOB2

    for tag in set(chain(*gold, *predicted)):
        check_tags([tag])
        if tag[0] not in "OBI":
            raise InputError(f"the tag {tag!r} is not IOB2; convert the tags before scoring them")
    rows = list(map(list, gold)), list(map(list, predicted))
    options = {"average": "micro", "zero_division": 0}
    if mode == "strict":
        found = v1.precision_recall_fscore_support(*rows, scheme=IOB2, **options)
    else:
        found = sequence_labeling.precision_recall_fscore_support(*rows, **options)
    return Score(float(found[0]), float(found[1]), float(found[2]), int(found[3]), mode)


def error_flags(gold: Sequence[Tags], predicted: Sequence[Tags]) -> NDArray[np.bool_]:
    """True where any token's tag is wrong, once both sides are in one scheme."""
    pairs = zip(gold, predicted, strict=True)
    return np.array([entities(one) != entities(other) for one, other in pairs], bool)
