"""The runs whose outputs, from release 0.1.0 (commit f352ca8), lie in stored/."""

import csv
from pathlib import Path

import premise
import premise.shortcuts

STORED = Path(__file__).with_name("stored")
ROWS = STORED / "rows.csv"
"""Made up by record.py. No text comes twice, so every row is an item of its own."""

VECTORS = {
    "color": [1.0, 0.0, 0.0],
    "colour": [0.9, 0.1, 0.0],
    "hue": [0.9, 0.0, 0.2],
    "how": [-1.0, 1.0, 0.0],
    "many": [-1.0, 0.0, 1.0],
    "not": [0.0, -1.0, -1.0],
}

# For each stored result, the options of `load` and those of `mine`.
MINED = {
    "label": ({}, {}),
    "paper": ({}, {"objective": "paper"}),
    "label_clauses": ({}, {"vectors": VECTORS, "max_neighbors": 2}),
    "paper_clauses": ({}, {"objective": "paper", "vectors": VECTORS, "max_neighbors": 2}),
    "groups": ({"group": "author", "groups": ["model", "person"]}, {}),
    "columns": ({"text": ["text", "answer"], "category": "topic", "lowercase": True}, {}),
    "covariates": ({}, {"covariates": ["length", "topic", "difficulty"]}),
    "holdout": ({}, {"holdout": 0.3, "seed": 1}),
    "covariates_holdout": ({}, {"covariates": ["topic"], "holdout": 0.3}),
}


def column(name):
    with ROWS.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def load(case):
    return premise.load(ROWS, **{"text": "text"} | MINED[case][0])


def mine(case):
    return premise.mine(load(case), **MINED[case][1])


def mine_rules():
    texts, tags = column("text"), column("tags")
    rules = premise.shortcuts.mine(
        texts, column("label"), tags=tags, max_length=2, min_support=0.18
    )
    return premise.shortcuts.measure(rules, texts, predictions=column("prediction"), tags=tags)
