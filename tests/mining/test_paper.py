import numpy as np
import pytest

import premise
from premise.mining.index import NONE, build_index, cover
from premise.mining.paper import kernels
from premise.mining.paper import search as paper
from tests.mining import made, plain

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NO_PATTERNS = {"visual7w": 853_813.300, "lxmert": 1_045_822.895, "ner": 2_258_014.849}
AUTHORS_TOTALS = {
    "visual7w_overlap0.3": 828_354.093,
    "visual7w_overlap0.05": 819_904.797,
    "visual7w_clauses": 825_155.256,
    "lxmert_overlap0.3": 1_011_393.116,
    "lxmert_overlap0.05": 1_000_284.956,
    "ner_overlap0.3": 2_235_631.309,
}


def code_length(dataset, patterns):
    """The kernels' total in bits with these patterns, whoever found them."""
    clauses = {tuple(sorted(clause)) for pattern in patterns for clause in pattern}
    index = build_index(dataset, [clause for clause in clauses if len(clause) > 1], 0)
    column_of = {index.clause(column): column for column in range(len(index.terms))}
    model = paper._Model(dataset, index)
    for pattern in patterns:
        chosen = np.array([column_of[tuple(sorted(clause))] for clause in pattern])
        model.add(chosen, len(cover(index, chosen)), NONE, NONE)
    tables = model.code.log_factorial, model.code.complexity, len(dataset)
    leftover = sum(kernels._leftover_bits(*tables, count) for count in model.code.uncovered)
    return kernels.integer_bits(len(patterns)) + model.parts.bits.sum() + leftover


def as_ids(dataset, patterns):
    number = {token: index for index, token in enumerate(dataset.vocabulary)}.get
    return [
        tuple(sorted(tuple(sorted(map(number, clause))) for clause in pattern.clauses))
        for pattern in patterns
    ]


@pytest.mark.parametrize("with_clauses", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_the_search_equals_algorithm_1(seed, with_clauses, monkeypatch):
    if seed % 5 == 0:
        monkeypatch.setattr(paper, "_ROWS_PER_CALL", 1)
    dataset = made.tangled(seed)
    clauses = made.synonym_clauses(dataset) if with_clauses else []
    settings = {"min_overlap": [0.05, 0.3, 0.0][seed % 3], "alpha": [0.01, 0.2][seed % 2]}
    twin = plain.PaperSearch(dataset)
    expected = twin.run(clauses, **settings)

    patterns, saved = paper.search(dataset, clauses, **settings, threads=1, on_step=lambda _: None)
    assert expected
    assert sorted(as_ids(dataset, patterns)) == sorted(expected)
    assert saved == pytest.approx(twin.total_bits([]) - twin.total_bits(expected), abs=1e-6)
    assert code_length(dataset, expected) == pytest.approx(twin.total_bits(expected))
    p_values = list(map(twin.p_value, as_ids(dataset, patterns)))
    assert [pattern.p_value for pattern in patterns] == pytest.approx(p_values, rel=1e-8)


def test_the_twin_has_the_known_constants():
    assert plain.complexity_bits(2) == pytest.approx(1.321928)
    assert plain.complexity_bits(100) == pytest.approx(3.723554)
    assert plain.integer_bits(12) == pytest.approx(7.826728) == kernels.integer_bits(12)


def test_a_made_up_case_costs_what_the_authors_program_prints():
    dataset = made.by_remainders()
    how, many, what, color, colour = map(
        dataset.token_ids.get, ["how", "many", "what", "color", "colour"]
    )
    steps = [((how,), (many,)), ((color, colour), (what,))]
    totals = [code_length(dataset, steps[:count]) for count in range(3)]
    # The totals after each of its two steps, and the first total plus that step's gain.
    assert totals == pytest.approx([4144.376928 + 421.642599, 4144.376928, 3828.629835], abs=1e-5)


@pytest.mark.parametrize("name", NO_PATTERNS)
def test_the_empty_model_costs_what_the_authors_program_prints(real_flags, name):
    assert code_length(real_flags(name), []) == pytest.approx(NO_PATTERNS[name], abs=0.01)


@pytest.mark.parametrize("run", AUTHORS_TOTALS)
def test_the_authors_patterns_cost_what_their_program_prints(real_flags, reference, run):
    patterns = [
        [tuple(map(int, clause.split("-or-"))) for clause in line.split(";")[0].split(" and ")]
        for line in (reference / "premise" / f"{run}.txt").read_text().splitlines()
    ]
    total = code_length(real_flags(run.split("_")[0]), patterns)
    assert total == pytest.approx(AUTHORS_TOTALS[run], abs=0.01)


@pytest.mark.parametrize("run", [run for run in AUTHORS_TOTALS if "overlap" in run])
def test_we_save_as_much_as_the_authors_program(real_flags, run):
    name, overlap = run.split("_overlap")
    dataset = real_flags(name)
    result = premise.mine(dataset, objective="paper", min_overlap=float(overlap))
    assert result.saved_bits >= 0.999 * (NO_PATTERNS[name] - AUTHORS_TOTALS[run])
    recounted = code_length(dataset, as_ids(dataset, result.patterns))
    assert result.saved_bits == pytest.approx(NO_PATTERNS[name] - recounted, abs=0.01)


@pytest.mark.parametrize(
    ("name", "published_bits"), [("visual7w", 36_652), ("lxmert", 43_857), ("ner", 25_590)]
)
def test_with_vectors_we_save_as_much_as_the_published_lists(real_flags, name, published_bits):
    pytest.importorskip("transformers")
    result = premise.mine(real_flags(name), objective="paper", vectors=ENCODER)
    assert result.saved_bits >= published_bits
    if name == "visual7w":
        assert "how many" in made.found(result)
        clauses = [set(clause) for pattern in result.patterns for clause in pattern.clauses]
        assert any(len(clause & {"color", "colors", "colour", "colored"}) > 1 for clause in clauses)


def test_candidates_grow_with_the_pairs_that_occur_and_not_with_the_vocabulary(monkeypatch):
    counts, add = [], paper._GrowingCandidates.add
    monkeypatch.setattr(
        paper._GrowingCandidates, "add", lambda self, new: (counts.append(len(new)), add(self, new))
    )
    texts = made.background(0, n_rows=20_000, n_words=20_000)
    errors = np.random.default_rng(0).random(len(texts)) < 0.3
    premise.mine(texts, errors, objective="paper")
    assert 0 < sum(counts) < 2_000  # of some 100 million pairs of words
