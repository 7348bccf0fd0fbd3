"""The accuracy of the VQA benchmark (Antol et al.), and error flags from it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

import pandas as pd

_MARKS = ';/[]"{}()=+\\_-><@`,?!'
_THOUSANDS = re.compile(r"\d,\d")
_FULL_STOP = re.compile(r"\.(?!\d)")
_ARTICLES = ("a", "an", "the")
_NUMBERS = "zero one two three four five six seven eight nine ten"
_CONTRACTIONS = """
    ain't aren't can't could've couldn't couldn't've didn't doesn't don't hadn't hadn't've hasn't
    haven't he'd he'd've he's how'd how'll how's isn't it'd it'd've it'll ma'am might've mightn't
    mightn't've must've mustn't needn't not've o'clock oughtn't 'ow's'at shan't she'd've should've
    shouldn't shouldn't've somebody'd somebody'd've somebody'll somebody's someone'd someone'd've
    someone'll someone's something'd something'd've something'll that's there'd there'd've there're
    there's they'd they'd've they'll they're they've 'twas wasn't we'd've we've weren't what'll
    what're what's what've when's where'd where's where've who'd who'd've who'll who's who've why'll
    why're why's won't would've wouldn't wouldn't've y'all y'all'd've y'all'll you'd you'd've you'll
    you're you've
"""
_SPELLINGS = {
    "none": "0",
    **{word: str(number) for number, word in enumerate(_NUMBERS.split())},
    **{
        word[:at] + word[at + 1 :]: word
        for word in _CONTRACTIONS.split()
        for at, character in enumerate(word)
        if character == "'"
    },
}
_AGREEING = 3


def normalise(answer: str) -> str:
    """Lower case, digits for number words, apostrophes restored, no punctuation or articles."""
    answer = " ".join(answer.split())
    in_number = _THOUSANDS.search(answer)
    # As in the benchmark, a mark parts words, unless it stands beside a space anywhere.
    marks = {
        ord(mark): "" if in_number or f"{mark} " in answer or f" {mark}" in answer else " "
        for mark in _MARKS
    }
    words = _FULL_STOP.sub("", answer.translate(marks)).lower().split()
    return " ".join(_SPELLINGS.get(word, word) for word in words if word not in _ARTICLES)


def agreement(matches: int, annotators: int) -> float:
    """A third for each who gave the answer, at most 1, averaged over leaving each one out.

    Three or fewer could never give 1 that way, so their answers count as alternatives.
    """
    if annotators <= _AGREEING:
        return float(matches > 0)
    left_out_agrees = matches * min(matches - 1, _AGREEING)
    left_out_differs = (annotators - matches) * min(matches, _AGREEING)
    return (left_out_agrees + left_out_differs) / (_AGREEING * annotators)


def flag_errors(answered: pd.DataFrame, *, exact: bool = False) -> pd.DataFrame:
    """Add these columns to a table of predictions.

    answer: the most common right answer, normalised.
    score: the VQA accuracy. With `exact`, only case and spacing are ignored, for Visual7W.
    error: true where no annotator gave the prediction.
    repeat: true where the question rewords another, or was already asked of its image.
    """
    scores, commonest = score_answers(answered["prediction"], answered["answers"], exact)
    flags = answered.assign(answer=commonest, score=scores, error=[not each for each in scores])
    closed = flags["answer"].isin(["yes", "no"]).map({True: "yes/no", False: "other"})
    flags["answer_type"] = flags["answer_type"].where(flags["answer_type"] != "", closed)
    words = flags["question"].str.lower().map(lambda text: " ".join(re.findall(r"\w+", text)))
    asked = flags[["image", "answer", "rephrased"]].assign(words=words)
    return flags.assign(repeat=flags["rephrased"] | asked.duplicated()).drop(columns="rephrased")


def score_answers(
    predictions: Sequence[str], references: Sequence[Sequence[str]], exact: bool
) -> tuple[list[float], list[str]]:
    """Each row's score, and its most common reference."""

    @cache
    def tidy(answer: str) -> str:
        plain = " ".join(unicodedata.normalize("NFC", answer).lower().split())
        # The options "A" and "?" would both be left empty, and so agree.
        return plain if exact else normalise(plain) or plain

    scores, commonest = [], []
    for prediction, answers in zip(predictions, references, strict=True):
        votes = Counter(map(tidy, answers))
        scores.append(agreement(votes[tidy(prediction)], len(answers)))
        commonest.append(votes.most_common(1)[0][0])
    return scores, commonest
