"""The files of each eval, and the jobs that a config asks for."""

from collections.abc import Mapping
from typing import Any

PUBLISHED = {"EvalTree": "evaltree", "QualEval": "qualeval", "TextDiff": "textdiff"}
FILES = {
    "gsm8k": ["gsm8k/example_model_solutions.jsonl"],
    "math": [
        *(f"math/{name}" for name in ("test.jsonl", "llama-3.1-8b-instruct.json", "split_4k.json")),
        *(f"math/published_{name}.json" for name in PUBLISHED.values()),
    ],
    "mmlu_pro": ["mmlu_pro/llama-3.1-70b-instruct.zip"],
    "mlqe": ["mlqe/ro-en-train.tar.gz"],
    "banking77": ["banking77/train.csv"],
    **{
        name: [f"flags/{name}_{part}" for part in ("features.dat", "labels.dat", "vocabulary.json")]
        for name in ("ner", "lxmert")
    },
}
NOT_ENGLISH = {"mlqe"}
WITH_ERRORS = [name for name in FILES if name != "banking77"]
_ONLY_ON = {"planted": ("math", "mmlu_pro", "lxmert", "banking77"), "weaknesses": ("math",)}


def evals_of(config: Mapping[str, Any]) -> dict[str, list[str]]:
    """By experiment, the evals that it runs on. One that has none is left out."""
    chosen = {
        experiment: [
            name for name in config["datasets"] if name in _ONLY_ON.get(experiment, WITH_ERRORS)
        ]
        for experiment in config["experiments"]
    }
    return {experiment: names for experiment, names in chosen.items() if names}
