"""Text to tokens."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import regex

from premise.core.spelling import OPTIONAL_MARKS, plain_spelling
from premise.core.template import Template

Casing = Literal["unicode", "dotted", "turkish"]
"""Unicode lowers İ to an i with a second dot. "dotted" gives a plain i, and "turkish" also lowers
I to the i without a dot."""
Span = tuple[int, int, str]
"""A token's start and end in a text, and the token."""

# Scripts written without spaces give one token a character, since words would be whole sentences.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{UNSPACED}]]"
_TOKEN = regex.compile(rf"{_LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)){_LETTER}+)*|(?=\S)\X", regex.V1)
# The same rule for ASCII alone, where the standard library is several times faster.
_ASCII_TOKEN = re.compile(r"\w+(?:(?:'|(?<=\d)[.,](?=\d))\w+)*|\S", re.ASCII)
_CURLY_APOSTROPHE = "\u2019"
_TURKISH_LETTER = re.compile("[\u0130\u0131\u011f]")
_TEXTS_SAMPLED = 20_000
_DOTTED_I = re.compile("\u0130|[Ii]\u0307")


@dataclass(frozen=True)
class Tokenizer:
    """Splits into words (`don't`, `3.14`) and single other characters (`?`, an emoji).

    Saved results rely on this exact behaviour: another rule must be another option.
    """

    lowercase: bool = False
    casing: Casing = "unicode"
    plain_spelling: bool = False
    """Whether words lose their optional marks, such as Arabic vowels, and their ligatures."""
    template: Template = field(default_factory=Template)
    """What was taken out of the mined texts. New texts lose it too, before they are split."""

    def __call__(self, text: str) -> list[str]:
        if text.isascii() and self.casing != "turkish":
            return _ASCII_TOKEN.findall(text.lower() if self.lowercase else text)
        return _TOKEN.findall(self.normalise(text))

    def spans(self, text: str) -> list[Span]:
        """Each token with its start and end in `text` as given."""
        places: Sequence[int] = range(len(text) + 1)
        if self.plain_spelling and not text.isascii():  # a token keeps the marks after its letters
            places = [at for at, each in enumerate(text) if ord(each) not in OPTIONAL_MARKS]
            places, text = [*places, len(text)], text.translate(OPTIONAL_MARKS)
        return [
            (places[found.start()], places[found.end()], self.normalise(found[0]))
            for found in _TOKEN.finditer(_plain(text))
        ]

    def normalise(self, text: str) -> str:
        text = _plain(text)
        text = plain_spelling(text) if self.plain_spelling else unicodedata.normalize("NFC", text)
        return lower(text, self.casing) if self.lowercase else text

    def fitted_to(self, texts: Iterable[Sequence[str]]) -> Self:
        """This tokenizer for a new search: in plain spelling, with the casing of these texts."""
        strings = (text for text in texts if isinstance(text, str))  # tokens stay as they are
        casing = find_casing(strings) if self.lowercase else self.casing
        return replace(self, casing=casing, plain_spelling=True)


PLAIN = Tokenizer(plain_spelling=True)
"""For new texts whose case is kept."""


def find_casing(texts: Iterable[Sequence[str]]) -> Casing:
    """Turkish where that joins more words with their lower-case forms, or else most texts are."""
    strings = [text if isinstance(text, str) else " ".join(text) for text in texts]
    accented = [text for text in strings if not text.isascii()]
    if n_turkish := sum(map(bool, map(_TURKISH_LETTER.search, accented))):
        words = set(re.findall(r"\w+", " ".join(strings[:: len(strings) // _TEXTS_SAMPLED + 1])))
        lead = sum(
            (lower(word, "turkish") in words) - (lower(word, "dotted") in words)
            for word in words
            if "I" in word
        )
        if lead > 0 or (lead == 0 and 2 * n_turkish > len(strings)):
            return "turkish"
    return "dotted" if any(map(_DOTTED_I.search, accented)) else "unicode"


def lower(text: str, casing: Casing) -> str:
    if casing == "unicode":
        return text.lower()
    if casing == "turkish":
        text = text.replace("I", "\N{LATIN SMALL LETTER DOTLESS I}")
    return text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")


def _plain(text: str) -> str:
    return text.replace(_CURLY_APOSTROPHE, "'")
