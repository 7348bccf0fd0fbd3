"""Small seeded data sets for the searches."""

import numpy as np

import premise


def tangled(seed, n_rows=120, n_tokens=12):
    """Overlapping groups of tokens that lean to a flag, so that patterns grow, merge and tie."""
    rng = np.random.default_rng(seed)
    errors = rng.random(n_rows) < rng.uniform(0.25, 0.6)
    present = rng.random((n_rows, n_tokens)) < rng.uniform(0, 0.12, n_tokens) * rng.integers(2)
    for _ in range(4):
        lean = rng.permutation([0.04, rng.uniform(0.3, 0.6)])
        rows = rng.random(n_rows) < np.where(errors, *lean)
        present[np.ix_(rows, rng.choice(n_tokens, rng.integers(2, 6), replace=False))] = True
    # The first three tokens have a synonym each, which takes over half of their rows.
    texts = [
        [
            f"t{token:02}" + ("x" if token < 3 and rng.random() < 0.5 else "")
            for token in np.flatnonzero(row)
        ]
        for row in present
    ]
    return premise.Dataset.from_texts(texts, errors)


def synonym_clauses(dataset):
    ids = {token: index for index, token in enumerate(dataset.vocabulary)}
    pairs = [(ids[token], ids[token + "x"]) for token in ids if token + "x" in ids]
    return [*pairs, (0, 1, len(ids) - 1), (2, len(ids) - 2)]


def background(seed, n_rows=3000, n_words=300, length=8):
    """Rows of independent words, by Zipf's law."""
    rng = np.random.default_rng(seed)
    weights = 1 / np.arange(1, n_words + 1)
    ids = rng.choice(n_words, (n_rows, length), p=weights / weights.sum())
    return [[f"w{index}" for index in row] for row in ids]


def with_phrases(seed, phrases, n_rows=3000, base_rate=0.1):
    """`phrases` maps words, as in "how many", to their rows and error rate. No row gets two."""
    rng = np.random.default_rng(seed)
    texts, rates, start = background(seed, n_rows), np.full(n_rows, base_rate), 0
    for phrase, (count, rate) in phrases.items():
        for row in texts[start : start + count]:
            row.extend(phrase.split())
        rates[start : start + count] = rate
        start += count
    return premise.Dataset.from_texts(texts, rng.random(n_rows) < rates)


def synonym_vectors(dataset, *groups):
    rng = np.random.default_rng(0)
    vectors = {token: rng.standard_normal(50) for token in dataset.vocabulary}
    for first, *others in groups:
        vectors |= {token: vectors[first] + 0.1 * vectors[token] for token in others}
    return vectors


def found(result, direction="error"):
    """The patterns as strings like "how many" or "color|colour what", sorted within."""
    return {
        " ".join(sorted("|".join(sorted(clause)) for clause in pattern.clauses))
        for pattern in result.patterns
        if pattern.direction == direction
    }


def by_remainders(n_rows=420):
    """Made without a random generator, so that the authors' program was run on just these rows."""
    texts = [
        [f"a{row % 5}", f"b{row % 7}", *(["how", "many"] if row % 4 == 0 else [])]
        + (["what", "color" if row % 12 == 1 else "colour"] if row % 6 == 1 else [])
        for row in range(n_rows)
    ]
    errors = [(row % 4 == 0 or row % 6 == 1) != (row % 11 == 0) for row in range(n_rows)]
    return premise.Dataset.from_texts(texts, errors)
