"""A kind of condition that the package does not know: where in the text a token stands."""

from dataclasses import dataclass

import numpy as np

from premise.core.conditions import Condition, Proposal
from premise.core.rows import tokenize


@dataclass(frozen=True)
class StartsWith(Condition):
    name = "starts_with"
    token: str

    @classmethod
    def propose(cls, rows):
        firsts = {tokens[0] for tokens in tokenize(rows.texts, rows.tokenizer) if tokens}
        return Proposal.among([cls(token) for token in sorted(firsts)], rows)

    def holds(self, rows):
        texts = tokenize(rows.texts, rows.tokenizer)
        return np.array([list(tokens[:1]) == [self.token] for tokens in texts])

    def __str__(self):
        return f"starts with {self.token}"
