"""The runs of each arm in a row: mean, standard error, and paired intervals against baselines."""

import pandas as pd

from premise.stats.means import t_margin

ARM_LABELS = {
    "paper": "patterns, paper objective",
    "label": "patterns, label objective",
    "explain": "explain",
    "explain_confidence": "explain and confidence",
    "random": "random",
    "random_length": "random, matched in length",
    "least_confident": "least confident",
    "untuned": "not fine-tuned",
}
# Hedderich, Fischer, Klakow and Vreeken, section 6.3.
PUBLISHED_CONLL_F1 = 0.93
PUBLISHED = pd.DataFrame(
    [("untuned", 0.61, None), ("paper", 0.67, 0.003), ("random", 0.62, 0.005)],
    columns=["arm", "f1", "standard_error"],
)

_BASELINES = {"lead": "random", "over_least_confident": "least_confident"}
_MEANS = [
    *("conll_f1", "sentences", "tokens", "entities"),
    *("wrong_sentences", "missed_entities", "filled_at_random"),
]


def summarise(runs: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """`scores` gives the untuned tagger's row. The interval is Student's, at 95%, over seeds."""
    untuned = scores.query("tagger == 'bilstm' and mode == 'lenient'")
    before = untuned.set_index(["corpus", "split"])["f1"]
    rows = []
    for target, own in runs.set_index("seed").groupby("target", sort=False):
        f1s = {"f1": before[target, "test"], "conll_f1": before["conll2003", "dev"]}
        rows.append({"target": target, "arm": "untuned", "runs": 1, **f1s})
        f1s_of = {arm: group["f1"] for arm, group in own.groupby("arm")}
        for arm, group in own.groupby("arm", sort=False):
            row = {"target": target, "arm": arm, "runs": len(group), "f1": group["f1"].mean()}
            row |= {"standard_error": group["f1"].sem(), **group[_MEANS].mean()}
            for name, baseline in _BASELINES.items():
                if arm != baseline and baseline in f1s_of:
                    leads = group["f1"] - f1s_of[baseline]
                    lead, margin = leads.mean(), t_margin(leads.std(), len(leads))
                    row |= {name: lead, f"{name}_low": lead - margin, f"{name}_high": lead + margin}
            rows.append(row)
    first = ["target", "arm", "runs", "f1", "standard_error"]
    first += [name + end for name in _BASELINES for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=[*first, *_MEANS]).assign(mode="lenient")
