"""Which columns of a table were read, so that new rows can be read the same way."""

from dataclasses import dataclass, field
from functools import cached_property

from premise.core.jsonable import OMIT_DEFAULT


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The arguments of `premise.load`, with those that were left out filled in."""

    text: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    error: str | None = None
    correct: str | None = None
    gold: str | None = None
    pred: str | None = None
    exact: bool = False
    entities: bool = False
    """Whether gold and prediction held tags, which were compared as entities."""
    group: str | None = None
    groups: tuple[str, str] | None = None
    """Values of `group` or, without it, two text columns. The first stands for the errors."""
    score: str | None = field(default=None, metadata=OMIT_DEFAULT)
    lower_is_better: bool = field(default=False, metadata=OMIT_DEFAULT)
    item: str | None = field(default=None, metadata=OMIT_DEFAULT)
    independent: bool = field(default=False, metadata=OMIT_DEFAULT)
    number: tuple[str, ...] = field(default=(), metadata=OMIT_DEFAULT)
    match: str | None = field(default=None, metadata=OMIT_DEFAULT)
    keep_template: bool = field(default=False, metadata=OMIT_DEFAULT)
    unit: str | None = field(default=None, metadata=OMIT_DEFAULT)
    """Is "entity" where the rows are entities. The mined columns are then made from `sentence`."""
    sentence: str | None = field(default=None, metadata=OMIT_DEFAULT)

    @property
    def worded(self) -> tuple[str, ...]:
        return self.text + self.tokens

    @property
    def mined(self) -> tuple[str, ...]:
        return self.worded + self.category

    @property
    def flagging(self) -> tuple[str, ...]:
        """The columns that the flags or the scores come from."""
        if self.groups and not self.group:
            return self.groups
        names = self.error, self.correct, self.score, self.gold, self.pred, self.group
        return tuple(name for name in names if name is not None)

    @property
    def has_many_groups(self) -> bool:
        """Three or more, each to be set against the rest. The flags then mean nothing."""
        return self.group is not None and self.groups is None

    @property
    def named(self) -> tuple[str, ...]:
        return self.mined + self.flagging + self.number + ((self.item,) if self.item else ())

    @cached_property
    def marks(self) -> dict[str, str]:
        """What may stand before a column's tokens. Empty where a bare text makes a whole row."""
        if len(self.worded) <= 1 and not self.category:
            return {}
        return {
            name: fold_name(name) + ("=" if name in self.category else ":") for name in self.mined
        }

    def mark(self, column: str, token: str) -> str:
        """The token's name in the vocabulary: `topic=sport`, `question:how`, or just `how`.

        The words of a lone text column go unmarked. The tokenizer puts neither `=` nor `:` inside
        a word, but a user's own token may look like a marked one, and is then marked after all.
        """
        if self.worded == (column,) and not token.startswith(tuple(self.marks.values())):
            return token
        return self.marks[column] + token

    def unmark(self, token: str) -> tuple[str, str]:
        """The column that a token of the vocabulary came from, and the token as it stood there."""
        for column, mark in self.marks.items():
            if token.startswith(mark):
                return column, token.removeprefix(mark)
        return self.mined[0], token


def fold_name(name: object) -> str:
    """A column's name without its case and stray spaces."""
    return " ".join(str(name).split()).lower()
