"""Write the example files. All of their text and predictions are generated; no model was run.

The pretend classifier fails on negation, on contrast, on sarcasm and on praise for batteries.
Its second version has learnt negation, and stumbles more often over `hardly`.
"""

import csv
import random
from pathlib import Path

THINGS = {
    "films": ["plot", "acting", "ending", "script", "soundtrack", "dialogue", "pacing"],
    "hotels": ["room", "breakfast", "view", "service", "lobby", "pool", "location"],
    "phones": ["battery", "screen", "camera", "speaker", "charger", "keyboard", "case"],
}
ADJECTIVES = {
    "positive": ["good", "lovely", "excellent", "solid", "superb", "pleasant", "impressive"],
    "negative": ["bad", "dull", "poor", "awful", "weak", "disappointing", "mediocre"],
}
OPENINGS = ["", "", "", "Honestly, ", "To me ", "Overall ", "I think ", "Frankly, "]
CLOSINGS = [".", ".", ".", "!", " this time.", " for the price.", ", as expected."]
OPPOSITE = {"positive": "negative", "negative": "positive"}

# Each kind of review: its weight, its template, and each version's chance of an error.
KINDS = [
    (30, "the {thing} was {same}", (0.07, 0.07)),
    (14, "the {thing} is really {same}", (0.07, 0.07)),
    (12, "the {thing} and the {other} were {same}", (0.07, 0.07)),
    (7, "the {thing} was {same} but no surprise", (0.07, 0.07)),
    (7, "the {thing} looked {same} from the start", (0.07, 0.07)),
    (9, "the {thing} was not {opposite}", (0.55, 0.07)),
    (6, "the {thing} looked {opposite} but turned out {same}", (0.4, 0.4)),
    (4, "the {thing} is hardly {opposite}", (0.35, 0.7)),
    (6, "the {thing} was {same} and turned heads", (0.07, 0.07)),
    (5, "the {thing} was {same} inside and out", (0.07, 0.07)),
]


def review(generator: random.Random) -> tuple[list[str], list[str]]:
    """A review's text, product and label, and each version's prediction."""
    product, label = generator.choice(list(THINGS)), generator.choice(list(ADJECTIVES))
    ((_, template, chances),) = generator.choices(KINDS, [kind[0] for kind in KINDS])
    thing, other = generator.sample(THINGS[product], 2)
    same, opposite = (generator.choice(ADJECTIVES[each]) for each in (label, OPPOSITE[label]))
    body = template.format(thing=thing, other=other, same=same, opposite=opposite)
    text = generator.choice(OPENINGS) + body + generator.choice(CLOSINGS)
    if label == "negative" and generator.random() < 0.07:
        text, chances = f"Thanks a lot, just the {thing} I wanted.", (0.85, 0.85)
    elif thing == "battery" and label == "positive":
        chances = tuple(max(chance, 0.6) for chance in chances)
    predictions = [OPPOSITE[label] if generator.random() < chance else label for chance in chances]
    return [text[0].upper() + text[1:], product, label], predictions


def write(name: str, header: list[str], rows: list[list[str]]) -> None:
    with Path(__file__).with_name(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    generator = random.Random(0)
    reviews = [review(generator) for _ in range(2000)]
    header = ["text", "product", "label", "prediction", "prediction_v2"]
    write("reviews.csv", header, [row + predictions for row, predictions in reviews])
    write("pool.csv", header[:2], [review(generator)[0][:2] for _ in range(600)])
