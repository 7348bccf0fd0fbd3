"""The study's tables: a model's accuracy beside that of a guess, and its patterns."""

import pandas as pd

from premise import Result
from premise.stats.clustered import standard_error
from premise.studies.vqa.jobs import as_dataset, image_p_values
from premise.studies.vqa.scoring import score_answers


def accuracy_table(flags: pd.DataFrame, exact: bool) -> pd.DataFrame:
    """The guess is the commonest answer of each answer type, chosen on these same rows."""
    guesses = flags.groupby("answer_type")["answer"].transform(lambda answers: answers.mode()[0])
    scored = flags.assign(guess=score_answers(guesses, flags["answers"], exact)[0])
    parts = {"all": scored}
    if flags["repeat"].any():
        parts["distinct"] = scored[~flags["repeat"]]
    if flags["split"].nunique() > 1:
        parts |= {f"split {name}": rows for name, rows in scored.groupby("split", sort=False)}
    return pd.DataFrame(
        {
            "rows": name,
            "answer_type": kind,
            "questions": len(rows),
            "images": rows["image"].nunique(),
            "accuracy": rows["score"].mean(),
            "standard_error": standard_error(rows["score"], rows["image"]),
            "commonest_answer": rows["guess"].mean(),
        }
        for name, part in parts.items()
        for kind, rows in [("all", part), *part.groupby("answer_type")]
    )


def pattern_table(result: Result, rows: pd.DataFrame, tokens: str) -> pd.DataFrame:
    dataset = as_dataset(rows, tokens)
    return result.to_frame().assign(
        n_images=[rows["image"][dataset.cover(each.clauses)].nunique() for each in result.patterns],
        p_by_image=image_p_values(result, rows, tokens),
    )
