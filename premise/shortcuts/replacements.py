"""What to put in place of a phrase, and what that should do and did to predictions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

from premise.core.tokenizer import Tokenizer
from premise.errors import InputError

EITHER_ARTICLE = "a(n)"
# Any edit flips a few predictions that were close. A model is caught only well above that.
TOLERATED_FLIP_RATE = 0.2
CAUGHT_ALPHA = 0.01


@dataclass(frozen=True)
class Replacement:
    """Put `new` in place of the words `old`. In both, `a(n)` stands for the article found."""

    old: str
    new: str
    """Empty to delete the words."""
    expect: str = "flip"
    """For the prediction: "flip" if the meaning turns round, "keep" if it stays."""
    source: str = "table"
    """How it was made: anything but "table" is automatic, and so unverified."""

    def __post_init__(self) -> None:
        if not (isinstance(self.old, str) and isinstance(self.new, str) and self.old.strip()):
            raise InputError(f"cannot replace {self.old!r} by {self.new!r}; give two phrases")
        if self.old.split() == self.new.split():
            raise InputError(f"replacing {self.old!r} by itself tests nothing; give another phrase")
        if self.expect not in ("flip", "keep"):
            raise InputError(f"{self.old!r} has the expectation {self.expect!r}; use flip or keep")

    @property
    def automatic(self) -> bool:
        return self.source != "table"

    def variants(self) -> list[tuple[str, str]]:
        """`old` and `new` with the article spelled out."""
        articles = ("a", "an") if EITHER_ARTICLE in self.old else ("a",)
        return [
            (self.old.replace(EITHER_ARTICLE, each), self.new.replace(EITHER_ARTICLE, each))
            for each in articles
        ]


# Smit (2023), Table 1, which counts all ten as turning the meaning round.
THESIS_REPLACEMENTS = (
    Replacement("is incapable of being", "was in a"),
    Replacement("has only ever been", "has also been"),
    Replacement("does not have", "does have"),
    Replacement("is exclusively", "is"),
    Replacement("is not a(n)", "is also a(n)"),
    Replacement("has yet to", "has acted"),
    Replacement("is only a(n)", "is not a(n)"),
    Replacement("was unable to", "was in the"),
    Replacement("was incapable of", "was nominated for"),
    Replacement("There is a", "There is not a"),
)


class Rewrite(NamedTuple):
    row: int
    text: str
    rewritten: str
    pair: str | None
    before: str
    after: str


@dataclass(frozen=True)
class RewriteOutcome:
    """What one replacement did to the predictions. The rates are NaN if no text held its words."""

    replacement: Replacement
    rewrites: tuple[Rewrite, ...]

    @property
    def n_flips(self) -> int:
        return sum(each.before != each.after for each in self.rewrites)

    @property
    def flip_rate(self) -> float:
        return self.n_flips / len(self.rewrites) if self.rewrites else nan

    @property
    def unexpected_rate(self) -> float:
        """The share that stayed though it should have flipped, or the other way round."""
        return self.flip_rate if self.replacement.expect == "keep" else 1 - self.flip_rate

    @property
    def caught(self) -> bool:
        """The meaning stayed, yet significantly over a fifth of the predictions flipped.

        A rewrite that should flip catches nothing: it flips a sound model and a leaning one alike.
        """
        from scipy.stats import binom  # slow to import

        # A repeated text gets the same predictions, and so is no further evidence.
        flips = {(each.text, each.pair): each.before != each.after for each in self.rewrites}
        chance = binom.sf(sum(flips.values()) - 1, len(flips), TOLERATED_FLIP_RATE)
        return self.replacement.expect == "keep" and bool(chance < CAUGHT_ALPHA)


def split_at(text: str, words: Sequence[str], tokenizer: Tokenizer) -> tuple[str, str, str] | None:
    """The text before the first occurrence of the words, the occurrence, and the rest."""
    spans = tokenizer.spans(text)
    tokens = [token for _, _, token in spans]
    for first in range(len(tokens) - len(words) + 1):
        if tokens[first : first + len(words)] == list(words):
            start, end = spans[first][0], spans[first + len(words) - 1][1]
            return text[:start], text[start:end], text[end:]
    return None


def substitute(text: str, old: str, new: str, tokenizer: Tokenizer) -> str | None:
    """Only the first occurrence changes, since two negations would cancel."""
    parts = split_at(text, tokenizer(old), tokenizer)
    if parts is None:
        return None
    before, found, after = parts
    if not new.strip():
        before = match_article(before, found, after.lstrip())
        return before.rstrip() + after if before.strip() else after.lstrip()
    if found[0].isupper() and old[0].islower():
        new = new[0].upper() + new[1:]
    return match_article(before, found, new) + new + after


def match_article(before: str, old: str, new: str) -> str:
    """`before`, with a closing "a" or "an" changed if only one of the two starts with a vowel."""
    had_vowel, has_vowel = (words[:1].lower() in set("aeiou") for words in (old, new))
    if had_vowel == has_vowel:
        return before
    return re.sub(r"(^A|\ba)n? $", r"\1n " if has_vowel else r"\1 ", before)
