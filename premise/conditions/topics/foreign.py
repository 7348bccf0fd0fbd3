"""Tells texts in other languages from English, code, ids and made-up words, without a model."""

from collections.abc import Sequence

import numpy as np
import regex
from scipy.sparse import csr_array

_BY_LANGUAGE = {
    "Czech, Slovak": "je se na ve ze pro jak ale nebo jsou jako od po sa ako aj",
    "Danish, Norwegian": "og er det en et til af av ikke som med har jeg den der hvad hva",
    "Dutch": "de het een van en dat niet ik je op te voor met zijn wat hoe",
    "Finnish, Estonian": "ja ei se oli ovat kun mutta tai kuin joka ole kui ning oma mis",
    "French": "le la les de des du un une et est que qui dans pour pas sur au je",
    "German": "der die das und ist nicht ein eine zu den von mit ich wie auf im sich",
    "Hungarian": "az hogy nem egy meg van volt vagy csak ez de mi",
    "Indonesian, Malay": "yang dan di ini itu dengan untuk tidak dari dalam ke apa saya adalah",
    "Italian": "il la di che un una per non del della le con sono si gli da",
    "Polish": "nie na jest jak czy od po za ale dla przez oraz jego tak",
    "Portuguese": "de que os um uma da em para com por na dos se ao",
    "Romanian": "de la cu pe un nu din este care mai pentru se ce au",
    "Serbo-Croatian, Slovene": "je se na da za od su sa ne koji kako ili ki pa",
    "Spanish, Catalan": "el la los las de que en un una es por con para del se els amb",
    "Swedish": "och att det som en ett av inte med har jag den vad",
    "Turkish": "bir ve bu da de ile ne mi daha olarak gibi olan ama",
}
"""Of languages that write many words in ASCII. The others show in their letters."""
COMMON_WORDS = frozenset(" ".join(_BY_LANGUAGE.values()).split())

# A lone Greek or accented letter may be a variable, but a lone Chinese one is a word.
_FOREIGN_WORD = regex.compile(r"\p{Lo}[\p{L}\p{M}]*|(?=.*[^\x00-\x7f])[\p{L}\p{M}]{2,}")
_LEAST_WORDS, _ENOUGH_WORDS, _SHARE_OF_WORDS = 2, 5, 0.1
_SHARE_OF_TEXTS = 0.2


def has_other_languages(words: Sequence[str], matrix: csr_array) -> bool:
    """Whether a fifth of the texts have some words of one. The matrix is texts x words."""
    # Made-up syllables hit on words of two letters, so a language must show longer ones too.
    longer = {word for word in COMMON_WORDS.intersection(words) if len(word) > 2}
    lists = [frozenset(each.split()) for each in _BY_LANGUAGE.values()]
    lists = [each if len(each & longer) >= _LEAST_WORDS else frozenset() for each in lists]
    signs = np.zeros((len(words), len(lists)), np.float32)
    for index, word in enumerate(words):
        if word in COMMON_WORDS:
            signs[index] = [word in each for each in lists]
        elif not word.isascii() and _FOREIGN_WORD.fullmatch(word):
            signs[index] = 1
    needed = np.clip(_SHARE_OF_WORDS * matrix.sum(axis=1), _LEAST_WORDS, _ENOUGH_WORDS)
    return bool(np.mean((matrix @ signs).max(axis=1) >= needed) >= _SHARE_OF_TEXTS)
