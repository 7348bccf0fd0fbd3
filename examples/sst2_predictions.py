"""Run a sentiment model on SST-2 sentences, and write a CSV file for `premise mine`.

    python examples/sst2_predictions.py stsa.binary.test sst2.csv

Each line of the input holds a label (0 negative, 1 positive), a space and a sentence.
Needs the extra `models`.
"""

import argparse
from pathlib import Path

import pandas as pd
from tqdm import tqdm
from transformers import pipeline

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("sentences")
parser.add_argument("output")
parser.add_argument("--model", default="distilbert/distilbert-base-uncased-finetuned-sst-2-english")
arguments = parser.parse_args()

lines = Path(arguments.sentences).read_text("utf-8").splitlines()
table = pd.DataFrame([line.split(" ", 1) for line in lines], columns=["label", "text"])
table["label"] = table["label"].map({"0": "NEGATIVE", "1": "POSITIVE"})
classify = pipeline("text-classification", arguments.model)
table["prediction"] = [classify(text)[0]["label"] for text in tqdm(table["text"])]
table.to_csv(arguments.output, index=False)
