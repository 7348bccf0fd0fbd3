"""Classify banking77's requests, each by a linear model that was trained on the other folds.

python examples/banking77_predictions.py FOLDER OUTPUT.csv

FOLDER holds train.csv and test.csv. The column `prediction_v2` is the same model after a planted
fault, which sends every request with the word "PIN" to a fallback.
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

folder, output = map(Path, sys.argv[1:])
files = [pd.read_csv(folder / f"{split}.csv") for split in ("train", "test")]
requests = pd.concat(files, ignore_index=True).rename(columns={"category": "label"})
model = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
requests["prediction"] = cross_val_predict(model, requests["text"], requests["label"], cv=2)
has_pin = requests["text"].str.contains(r"\bpin\b", case=False)
requests["prediction_v2"] = requests["prediction"].mask(has_pin, "fallback")
requests.to_csv(output, index=False)
