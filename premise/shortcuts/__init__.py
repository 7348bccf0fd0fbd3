"""Find the phrases that give a label away, and test whether a model leans on them."""

from premise.shortcuts.mining import mine
from premise.shortcuts.prediction import measure
from premise.shortcuts.replacements import THESIS_REPLACEMENTS, Replacement
from premise.shortcuts.results import Reliance, RuleSet
from premise.shortcuts.rewrites import rewrite
from premise.shortcuts.rules import Rule
from premise.shortcuts.suggestions import suggest_replacements

__all__ = [
    "THESIS_REPLACEMENTS",
    "Reliance",
    "Replacement",
    "Rule",
    "RuleSet",
    "measure",
    "mine",
    "rewrite",
    "suggest_replacements",
]
