"""The built-in target corpora, and the config's entries laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from premise.errors import InputError

ROLES = ("test", "validation", "mine", "pool")
"""A target's splits. A sentence that occurs in several stays in the first."""

CONLL_FILES = {"train": "eng.train", "dev": "eng.testa", "test": "eng.testb"}

_BUILT_IN: dict[str, dict[str, Any]] = {
    "btc": {
        "label": "Broad Twitter Corpus",
        "layout": "conll",
        "types": {"PER": "PER", "LOC": "LOC", "ORG": "ORG"},
        # Its development set is too small to mine.
        "splits": {
            "btc.train": {"mine": 0.5, "pool": 0.5},
            "btc.dev": {"validation": 1},
            "btc.test": {"test": 1},
        },
    },
    "worldwide": {
        "label": "Worldwide",
        "layout": "worldwide",
        "types": {
            "Person": "PER",
            "Organization": "ORG",
            **dict.fromkeys(["Location", "Facility"], "LOC"),
            **dict.fromkeys(["Misc", "NORP", "Product"], "MISC"),
            **dict.fromkeys(["Date", "Money"]),
        },
        "splits": {".": {"mine": 0.45, "pool": 0.4, "validation": 0.05, "test": 0.1}},
    },
    "ontonotes": {
        "label": "OntoNotes",
        "layout": "ontonotes",
        "types": {
            "PERSON": "PER",
            "ORG": "ORG",
            **dict.fromkeys(["GPE", "LOC", "FAC"], "LOC"),
            **dict.fromkeys(["NORP", "LANGUAGE", "EVENT", "LAW", "PRODUCT", "WORK_OF_ART"]),
            **dict.fromkeys(["DATE", "TIME", "MONEY", "PERCENT", "QUANTITY"]),
            **dict.fromkeys(["CARDINAL", "ORDINAL"]),
        },
        "splits": {
            "train": {"pool": 0.95, "validation": 0.05},
            "development": {"mine": 1},
            "test": {"test": 1},
        },
    },
}


def find_targets(study: Mapping[str, Any], data: Path) -> dict[str, dict[str, Any]]:
    """The complete entry of each of the study's targets. `data` is the folder of downloads."""
    known = {**_BUILT_IN, **study["corpora"]}
    targets = {}
    for name in study["targets"]:
        if name not in known:
            raise InputError(f"ner.targets: {name!r} is not one of {', '.join(known)}")
        target = {"label": name, **_BUILT_IN.get(name, {})}
        if name in ("btc", "worldwide"):
            target["source"] = str(data / name)
        targets[name] = target | study["corpora"].get(name, {})
        _check(targets[name], f"ner.corpora.{name}")
    names = [tagger["name"] for tagger in study["transformers"]]
    if len(set(names)) < len(names):
        raise InputError("ner.transformers: give each tagger a name of its own")
    for tagger in study["transformers"]:
        if unknown := set(tagger["targets"]) - set(known):
            raise InputError(f"ner.transformers: {min(unknown)!r} is not one of {', '.join(known)}")
    return targets


def target_files(target: Mapping[str, Any]) -> list[Path]:
    """What must exist before the target is read. A data set's name stands for no file."""
    paths = [Path(target["source"], part) for part in target["splits"]]
    return [path for path in paths if target["layout"] != "ontonotes" or path.exists()]


def _check(target: Mapping[str, Any], place: str) -> None:
    for key in ("source", "layout", "types", "splits"):
        if key not in target:
            raise InputError(f"{place} needs the key {key}; see docs/ner.md")
    if not any(target["types"].values()):
        raise InputError(f"{place}.types drops every type; map at least one")
    for part, shares in target["splits"].items():
        if round(sum(shares.values()), 9) > 1:
            raise InputError(f"{place}.splits: the shares of {part!r} add up to more than 1")
    for role in ROLES:
        if not any(role in shares for shares in target["splits"].values()):
            raise InputError(f"{place}.splits gives no share to {role}")
