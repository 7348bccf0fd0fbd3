"""Text to tokens."""

import re
import unicodedata
from dataclasses import dataclass

import regex

# Scripts written without spaces give one token a character, since words would be whole sentences.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_TOKEN = regex.compile(rf"{_LETTER}+(?:(?:'|(?<=\d)[.,](?=\d)){_LETTER}+)*|(?=\S)\X", regex.V1)
# The same rule for ASCII alone, where the standard library is several times faster.
_ASCII_TOKEN = re.compile(r"\w+(?:(?:'|(?<=\d)[.,](?=\d))\w+)*|\S", re.ASCII)
_CURLY_APOSTROPHE = "\u2019"


@dataclass(frozen=True)
class Tokenizer:
    """Splits into words (`don't`, `3.14`) and single other characters (`?`, an emoji).

    Saved results rely on this exact behaviour: another rule must be another option.
    """

    lowercase: bool = False

    def __call__(self, text: str) -> list[str]:
        if text.isascii():
            return _ASCII_TOKEN.findall(text.lower() if self.lowercase else text)
        return _TOKEN.findall(self.normalise(text))

    def spans(self, text: str) -> list[tuple[int, int, str]]:
        """Each token with its start and end in `text` as given."""
        return [
            (found.start(), found.end(), self.normalise(found[0]))
            for found in _TOKEN.finditer(_plain(text))
        ]

    def normalise(self, text: str) -> str:
        text = unicodedata.normalize("NFC", _plain(text))
        return text.lower() if self.lowercase else text


def _plain(text: str) -> str:
    return text.replace(_CURLY_APOSTROPHE, "'")
