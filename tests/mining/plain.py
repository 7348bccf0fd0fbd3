"""Slow and plain twins of the kernels, on Python's sets. A pattern is a sorted tuple of clauses."""

from functools import cache
from itertools import combinations
from math import comb, log2, perm

import numpy as np


def choose_bits(n, k):
    return log2(comb(n, k)) + complexity_bits(n)


@cache
def complexity_bits(n):
    return log2(sum(perm(n, k) / n**k for k in range(n + 1))) if n else 0.0


def integer_bits(n):
    bits, term = log2(2.865064), log2(n)
    while term > 0:
        bits, term = bits + term, log2(term)
    return bits


class PaperSearch:
    """The paper's Algorithm 1: every round makes all candidates anew and codes all the data."""

    def __init__(self, dataset):
        self.rows = [set(np.flatnonzero(row).tolist()) for row in dataset.matrix.toarray()]
        self.errors = set(np.flatnonzero(dataset.errors).tolist())
        self.correct = set(range(len(dataset))) - self.errors
        self.tokens = range(len(dataset.vocabulary))
        self.cover = cache(self.cover)
        self.pattern_bits = cache(self.pattern_bits)

    def cover(self, pattern):
        return {
            index
            for index, row in enumerate(self.rows)
            if all(len(row.intersection(clause)) == 1 for clause in pattern)
        }

    def pattern_bits(self, pattern):
        bits = integer_bits(len(pattern))
        bits += sum(choose_bits(len(self.tokens), len(clause)) for clause in pattern)
        for label in (self.errors, self.correct):
            covered = self.cover(pattern) & label
            bits += choose_bits(len(label), len(covered))
            for clause in (clause for clause in pattern if len(clause) > 1):
                remaining = len(covered)
                for token in clause:
                    count = len(covered & self.cover(((token,),)))
                    bits += choose_bits(remaining, count)
                    remaining -= count
        return bits

    def total_bits(self, model):
        bits = integer_bits(len(model)) + sum(map(self.pattern_bits, model)) if model else 0.0
        for token in self.tokens:
            covers = [self.cover(pattern) for pattern in model if token in sum(pattern, ())]
            if left := len(self.cover(((token,),)).difference(*covers)):
                bits += choose_bits(len(self.rows), left)
        return bits

    def p_value(self, pattern):
        covered, n = self.cover(pattern), len(self.rows)
        leans_to_errors = len(covered & self.errors) * n > len(covered) * len(self.errors)
        label = self.errors if leans_to_errors else self.correct
        return sum(
            comb(len(label), k) * comb(n - len(label), len(covered) - k)
            for k in range(len(covered & label), len(covered) + 1)
        ) / comb(n, len(covered))

    def candidates(self, model, clauses, min_overlap):
        """Pairs of a pattern and the patterns that it replaces."""
        singles = [(clause,) for clause in clauses]
        yield from ((single, []) for single in singles)
        joins = [
            *((a, b, max, []) for a, b in combinations(singles, 2)),
            *((a, b, lambda own, _: own, [a]) for a in model for b in singles if b[0] not in a),
            *((a, b, min, [a, b]) for a, b in combinations(model, 2)),
        ]
        for a, b, reference, parents in joins:
            pattern = tuple(sorted({*a, *b}))
            tokens = sum(pattern, ())
            enough = min_overlap * reference(len(self.cover(a)), len(self.cover(b)))
            if len(set(tokens)) == len(tokens) and len(self.cover(pattern)) > enough:
                yield pattern, sorted(parents)

    def run(self, clauses, min_overlap, alpha):
        clauses = [(token,) for token in self.tokens] + list(clauses)
        model = []
        while True:
            options = []
            for pattern, parents in self.candidates(model, clauses, min_overlap):
                if self.p_value(pattern) < alpha:
                    after = [*model, pattern]
                    for parent in parents:
                        after.remove(parent)
                    options.append((self.total_bits(after), pattern, parents, after))
            least = min((option[0] for option in options), default=np.inf)
            if least > self.total_bits(model) - 1e-6:
                return model
            model = min(option[1:] for option in options if option[0] < least + 1e-6)[-1]


def find_clauses(dataset, vectors, max_neighbors):
    matrix = dataset.matrix.toarray()
    known = [index for index, token in enumerate(dataset.vocabulary) if token in vectors]
    unit = {i: (v := np.array(vectors[dataset.vocabulary[i]])) / np.linalg.norm(v) for i in known}
    nearest = {
        i: sorted(((unit[i] @ unit[j], j) for j in known if j != i), reverse=True) for i in known
    }
    clauses = set()
    for token in known:
        clause = [token]
        for k, (similarity, neighbour) in enumerate(nearest[token][:max_neighbors]):
            clause.append(neighbour)
            held = matrix[:, clause].sum(axis=1)
            quartile = np.quantile([nearest[other][k][0] for other in known], 0.75)
            if similarity < quartile or (held > 1).sum() > 0.05 * (held > 0).sum():
                break
            clauses.add(tuple(sorted(clause)))
    return sorted(clauses)


def fit_flags(design, errors, ridge):
    """The weights of a logistic regression, and its penalised loss in bits."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(weights):
        logits = design @ weights
        nats = np.sum(np.logaddexp(0, logits) - errors * logits) + ridge * weights @ weights / 2
        return nats, design.T @ (expit(logits) - errors) + ridge * weights

    best = minimize(loss, np.zeros(design.shape[1]), jac=True, method="BFGS", tol=1e-9)
    return best.x, best.fun / np.log(2)


def estimate_gain(errors, rates, covered):
    """Bits saved when the covered rows and the others each get their own error rate."""

    def surprise(rows):
        counts = errors[rows].sum(), (~errors[rows]).sum()
        expected = rates[rows].sum(), (1 - rates[rows]).sum()
        return sum(n * log2(n / e) for n, e in zip(counts, expected, strict=True) if n)

    return surprise(covered) + surprise(~covered) - surprise(covered | ~covered)
