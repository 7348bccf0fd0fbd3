"""Which columns of a table were read, so that new rows can be read the same way."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The fields are the arguments of `premise.load`, with names as `fold_name` gives them."""

    text: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    category: tuple[str, ...] = ()
    error: str | None = None
    correct: str | None = None
    gold: str | None = None
    pred: str | None = None
    exact: bool = False
    group: str | None = None
    groups: tuple[str, str] | None = None
    """The first group plays the part of the errors."""

    @property
    def worded(self) -> tuple[str, ...]:
        return self.text + self.tokens

    @property
    def mined(self) -> tuple[str, ...]:
        return self.worded + self.category

    @property
    def marked(self) -> bool:
        """Whether some tokens name their column, so that a bare text cannot stand for a row."""
        return len(self.worded) > 1 or bool(self.category)

    def mark(self, column: str, token: str) -> str:
        """The token's name in the vocabulary: `topic=sport`, `question:how`, or just `how`.

        The tokenizer puts neither `=` nor `:` inside a word. A user's own token may look like
        a category, and is then marked as well.
        """
        if column in self.category:
            return f"{column}={token}"
        if len(self.worded) > 1 or (
            column in self.tokens
            and token.startswith((f"{column}:", *(f"{name}=" for name in self.category)))
            and self.category
        ):
            return f"{column}:{token}"
        return token

    def unmark(self, token: str) -> tuple[str, str]:
        """The column that a token of the vocabulary came from, and the token as it stood there."""
        for column in self.mined if self.marked else ():
            mark = column + ("=" if column in self.category else ":")
            if token.startswith(mark):
                return column, token.removeprefix(mark)
        return self.mined[0], token


def fold_name(name: object) -> str:
    """A column's name without its case and stray spaces."""
    return " ".join(str(name).split()).lower()
