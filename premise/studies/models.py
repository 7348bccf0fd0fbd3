"""The pretrained models that a config of the workflow names."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from premise.models.hub import download
from premise.models.sentences import load_models
from premise.models.tagger import tag
from premise.studies.evals.plan import NOT_ENGLISH


def models_of(config: Mapping[str, Any]) -> dict[str, str]:
    """Each model that the config's stages name, with its key: model, vectors or tagger."""
    stages = {stage: config[stage] for stage in config["stages"]}
    if {"vqa_v2", "visual7w"} & stages.get("vqa", {}).keys():  # predictions in place of the model
        stages["vqa"] = {}
    benchmark = stages.pop("benchmark", None)
    compares_clauses = benchmark and "whole" in (benchmark["experiments"] or ["whole"])
    if {"patterns", "vqa"} & {*stages} or (compares_clauses and benchmark["whole"]["vectors"]):
        stages["vectors"] = config["vectors"]
    return dict(_names(stages))


def is_multilingual(config: Mapping[str, Any]) -> bool:
    """Whether `explain` will meet texts in other languages than English."""
    return "evals" in config["stages"] and not NOT_ENGLISH.isdisjoint(config["evals"]["datasets"])


def fetch_models(models: Mapping[str, str], multilingual: bool) -> None:
    load_models(multilingual=multilingual)
    for name, key in models.items():
        if key == "tagger":  # a package, which can only be checked
            tag([], model=name)
        elif not Path(name).exists():
            download(name)


def _names(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for inner_key, inner in value.items():
            yield from _names(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from _names(inner)
    elif value and key in ("model", "vectors", "tagger"):
        yield value, key
