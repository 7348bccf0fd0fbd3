"""Rissanen Data Analysis: a capability helps if it shortens the labels' online code."""

from premise.rda.analysis import codelength, compare
from premise.rda.capabilities import (
    added_column,
    gendered_words,
    own_function,
    part_of_speech,
    saved_patterns,
    word_list,
    word_order,
)
from premise.rda.comparison import Comparison, Saving
from premise.rda.learners import EncoderLearner, Learner
from premise.rda.online import Code

__all__ = [
    "Code",
    "Comparison",
    "EncoderLearner",
    "Learner",
    "Saving",
    "added_column",
    "codelength",
    "compare",
    "gendered_words",
    "own_function",
    "part_of_speech",
    "saved_patterns",
    "word_list",
    "word_order",
]
