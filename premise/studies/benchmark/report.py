"""The pages: the leaderboard, the figures, and our results beside the paper's Tables 2 and 3."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

import pandas as pd

from premise.bench.isolation import FAILURES
from premise.report.document import Block, Document, Image, Link, Section
from premise.report.study import (
    OBJECTIVES,
    PREMISE_AUTHORS,
    PREMISE_PAPER,
    intervals,
    numbers,
    opening,
    quoted,
    table_of,
    words,
)
from premise.report.wording import count
from premise.studies.benchmark.cases import Case, Legend
from premise.studies.benchmark.experiments import EXPERIMENTS
from premise.studies.benchmark.published import VERDICTS
from premise.studies.benchmark.ranking import Standings, means_over
from premise.studies.benchmark.scoring import METRICS
from premise.studies.benchmark.tables import all_words, caveats, corpus_label

_RANKINGS = {
    "f1": (
        "Planted patterns, by exact words",
        "Strict F1: a pattern counts only with exactly the planted clauses.",
    ),
    "row_f1": (
        "Planted causes, by rows",
        "F1 of the rows that a miner's error patterns cover, against those of the causes.",
    ),
}
_RANK = words("rank", "By the mean alone. A miner that lacks one of the runs has none.")
_INTERVAL = words("95% interval", "Of the mean, over the seeds.")
_TIES = words(
    "tied with",
    "The ranks of the miners that a paired t-test over the seeds cannot tell from this one, at 5% "
    "after Holm's correction for all pairs in the table.",
)
_TO_ERRORS = numbers("to errors", meaning="The patterns that lean to errors, not to right rows.")
_TERMS = {
    "miner": "A method that lists patterns of words under which a model errs.",
    "flags": "For each row, whether the model got it wrong.",
    "planted": "Put into the data on purpose, so that the right answer is known.",
    "clause": "A part of a pattern: one word, or one of several alternatives.",
}


def leaderboard_page(
    runs: pd.DataFrame, standings: Mapping[str, Standings], legend: Legend, figure: Path
) -> Document:
    cases = legend["cases"]
    real = {case["value"]: case for name in ("held_out", "online") for case in cases.get(name, [])}
    on_real = {each.case["value"]: each for each in standings.values() if each.case}
    sections = [_planted(each, legend) for each in standings.values() if not each.case]
    if "row_f1" in standings:
        sections.append(_other_means(runs, standings["row_f1"], legend))
    if "shuffled" in cases:
        sections.append(_shuffled(runs, legend))
    sections += [_real(runs, on_real.get(value), case, legend) for value, case in real.items()]
    if remarks := caveats(runs, legend, {name: list(cases) for name in legend["miners"]}):
        failed = runs["outcome"].isin(FAILURES).any()
        note = "A failed run has found nothing: it counts as an F1 of 0, and as 0 bits."
        sections.append(Section("Options, limits and failures", remarks, note if failed else ""))

    fresh = [legend["miners"][name] for name in runs.loc[~runs["is_stored"], "miner"].unique()]
    reused = ""
    if runs["is_stored"].any():
        reused = " The runs are stored ones of the same problems"
        reused += f", but for new runs of {'; '.join(fresh)}." if fresh else "."
    return Document(
        "Leaderboard",
        opening(
            "Which miner best finds what causes a model's errors?",
            _answer(standings, legend),
            [
                "the comparison of ",
                PREMISE_PAPER,
                f"{PREMISE_AUTHORS}, with more miners and tasks.",
            ],
            f"All miners in a ranking ran the same problems, on the same seeds.{reused}",
            Image(figure, "Each miner's mean score in every ranking, best first"),
        ),
        sections,
        _TERMS | OBJECTIVES,
    )


def _answer(standings: Mapping[str, Standings], legend: Legend) -> str:
    """One sentence on the planted problems, and one on the real flags."""
    by = {"f1": "by exact words", "row_f1": "by the rows covered"}
    winners = [(_winner(each, legend), each.metric, each.case) for each in standings.values()]
    planted = ", and ".join(f"{name} {by[metric]}" for name, metric, case in winners if not case)
    real = ", and ".join(f"{name} on {case['label']}" for name, _, case in winners if case)
    sentences = [
        f"The best miner at finding planted causes of errors is {planted}." if planted else "",
        f"The best at predicting unseen real errors is {real}." if real else "",
    ]
    return " ".join(filter(None, sentences)) or "No miner is ranked."


def _winner(standings: Standings, legend: Legend) -> str:
    best = standings.table["rank"].dropna().index[:1]
    if best.empty:
        return "not known"
    name, ties = legend["miners"][best[0]], standings.ties(best[0])
    return f"{name} (tied with {count(len(ties), 'other')})" if ties else name


def _with_ranks(standings: Standings, style: str) -> pd.DataFrame:
    table = standings.table
    ranks = table["rank"].dropna().astype(int)
    return table.assign(
        rank=ranks.astype(str),
        interval=intervals(table, style),
        ties=pd.Series({name: _spans(ranks[standings.ties(name)]) for name in ranks.index}),
    )


def _spans(ranks: Iterable[int]) -> str:
    """As in "1, 3 to 6"."""
    steps = groupby(enumerate(sorted(set(ranks))), lambda each: each[1] - each[0])
    spans = [[str(rank) for _, rank in span] for _, span in steps]
    written = (f"{span[0]} to {span[-1]}" if len(span) > 2 else ", ".join(span) for span in spans)
    return ", ".join(written) or "none"


def _planted(standings: Standings, legend: Legend) -> Section:
    title, meaning = _RANKINGS[standings.metric]
    problems = standings.problems
    names = [name for name in legend["cases"] if name in set(problems["experiment"])]
    table = table_of(
        _with_ranks(standings, ".3f").rename_axis("miner").reset_index(),
        rank=_RANK,
        miner=words("miner", names=legend["miners"]),
        mean=numbers("mean", ".3f", "Every experiment weighs the same, and within it every value."),
        interval=_INTERVAL,
        ties=_TIES,
        **{name: numbers(EXPERIMENTS[name].title.lower(), ".2f") for name in names},
    )
    on_corpus = defaultdict(list)
    for name in names:
        values = ", ".join(case["label"] for case in legend["cases"][name] if case["is_ranked"])
        on_corpus[corpus_label(name, legend)].append(
            f"{EXPERIMENTS[name].title.lower()} ({values})"
        )
    places = [
        f"{'On ' + name if name else 'Also'}: {', '.join(on)}." for name, on in on_corpus.items()
    ]
    note = (
        f"{meaning} {count(len(problems), 'problem')} on "
        f"{count(problems['seed'].nunique(), 'seed')}, the same for all."
    )
    return Section(title, [table], " ".join([note, *places]))


def _other_means(runs: pd.DataFrame, standings: Standings, legend: Legend) -> Section:
    """Every metric that planted problems have, so a new score appears here."""
    means = means_over(runs, standings, [key for key in METRICS if key not in _RANKINGS])
    means = means.reindex(standings.table["rank"].dropna().index).dropna(axis=1, how="all")
    means = means.drop(columns=["seconds", "error_patterns"], errors="ignore")
    shown = {
        key: numbers(METRICS[key], ",.1f" if means[key].max() > 50 else ".3f") for key in means
    }
    miner = words("miner", names=legend["miners"])
    table = table_of(means.rename_axis("miner").reset_index(), miner=miner, **shown)
    return Section("Other means over the same runs", [table])


def _shuffled(runs: pd.DataFrame, legend: Legend) -> Section:
    own = runs[runs["experiment"] == "shuffled"].dropna(subset="false_alarm")
    alarms = own.groupby(["miner", "value"], sort=False)["false_alarm"]
    cells = alarms.apply(lambda each: f"{each.sum():.0f} of {len(each)}").unstack()
    shown = {f"on {case['value']}": words(case["label"]) for case in legend["cases"]["shuffled"]}
    cells = cells.add_prefix("on ").reindex(columns=list(shown)).reset_index()
    table = table_of(cells, miner=words("miner", names=legend["miners"]), **shown)
    note = "Runs that report any pattern, where the right answer is none."
    return Section("Shuffled flags", [table], note)


def _real(runs: pd.DataFrame, ranked: Standings | None, case: Case, legend: Legend) -> Section:
    own = runs[runs["value"] == case["value"]]
    frame = own.groupby("miner")[["online_bits"]].mean().dropna()
    shown = {"miner": words("miner", names=legend["miners"])}
    note = ""
    if len(splits := own.dropna(subset="held_out_bits")):
        metrics = ["held_out_bits", "bits_of_10", "patterns", "share_confirmed", "cpu_seconds"]
        means = splits.groupby("miner")[metrics].mean()
        frame = means.sort_values("held_out_bits", ascending=False).join(frame)
        reference = all_words(own)["all_words_bits"]
        shown["held_out_bits"] = numbers(
            "held-out bits",
            meaning="What a logistic regression on the patterns saves on the flags of the "
            "half that is held out, over the base rate.",
        )
        if ranked:
            frame = _with_ranks(ranked, ",.0f").join(frame)
            shown = {"rank": _RANK, **shown, "interval": _INTERVAL, "ties": _TIES}
        shown |= {
            "bits_of_10": numbers("of the first 10"),
            "patterns": numbers("patterns", ",.1f"),
            "share_confirmed": numbers(
                "confirmed", ".0%", "Patterns with a one-sided p below 0.05 on the held-out half."
            ),
            "cpu_seconds": numbers("CPU seconds", ",.2f"),
        }
        note = (
            f"Means over {count(len(reference), 'split')}. A regression on all words saves "
            f"{reference.mean():,.0f} bits."
        )
    if frame["online_bits"].notna().any():
        shown["online_bits"] = numbers(
            "online bits",
            meaning="Saved when the flags are sent block by block, each with the patterns of the "
            "blocks before it.",
        )
    table = table_of(frame.rename_axis("miner").reset_index(), **shown)
    return Section(f"Real flags: {case['label']}", [table], note)


def figures_page(captions: Mapping[Path, str]) -> Document:
    sections = []
    for path, caption in captions.items():
        title = path.stem.replace("figure", "figure ").replace("_", " ").capitalize()
        sections.append(Section(title, [Image(path, title)], caption))
    about = "The leaderboard's runs, drawn. Figure 2 repeats that of ", PREMISE_PAPER
    return Document("Figures", [(*about, f"{PREMISE_AUTHORS}.")], sections, _TERMS | OBJECTIVES)


def lists_page(frame: pd.DataFrame, labels: Mapping[str, str], vectors: str) -> Document:
    table = table_of(
        frame,
        dataset=words("data set", names=labels),
        run=words("objective", names={"covariates": "label, with covariates"}),
        patterns=numbers("patterns"),
        error_patterns=_TO_ERRORS,
        saved_bits=numbers("bits saved"),
        published_patterns=numbers("patterns (authors' list)"),
        published_saved_bits=numbers("bits saved (authors' list)"),
    )
    note = "The paper objective saves bits on the text, the label objective on the flags alone."
    beside = [
        f"{labels.get(row.dataset, row.dataset)}: {count(row.patterns, 'pattern')} against their "
        f"{row.published_patterns:,.0f}, saving {row.saved_bits / row.published_saved_bits:.0%} "
        "as many bits."
        for row in frame.dropna(subset="published_patterns").itertuples()
    ]
    return Document(
        "Patterns in the paper's error flags",
        _beside_the_paper(
            "Under the paper objective, does our search find as good a list as the authors'?",
            " ".join(beside) or "They give no list for these runs.",
            "the lists",
            vectors,
        ),
        [Section("Whole data sets", [table], note)],
        OBJECTIVES,
    )


def table_2_page(frame: pd.DataFrame, runs: pd.DataFrame, legend: Legend, vectors: str) -> Document:
    sections = []
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        table = table_of(
            own,
            miner=words("miner", names=legend["miners"]),
            outcome=words("run"),
            patterns=numbers("patterns"),
            published_patterns=numbers("patterns (paper)"),
            error_patterns=_TO_ERRORS,
            published_error_patterns=numbers("to errors (paper)"),
            mean_length=numbers("mean length", ".2f", "The clauses in a pattern."),
            published_mean_length=numbers("mean length (paper)", ".2f"),
            cpu_seconds=numbers("CPU seconds", ",.2f"),
        )
        shape = f"{own['rows'].max():,.0f} rows, {own['tokens'].max():,.0f} tokens."
        sections.append(Section(case["label"], [table], shape if own["rows"].any() else ""))
    if remarks := caveats(runs, legend, {name: ["whole"] for name in legend["miners"]}):
        sections.append(Section("Options, limits and failures", remarks))
    counts = frame["patterns"].dropna()
    return Document(
        "Table 2: how many patterns, and how long",
        _beside_the_paper(
            "How long a list does each miner give for real error flags?",
            f"For the same error flags, the miners list from {counts.min():,.0f} to "
            f"{counts.max():,.0f} patterns.",
            "Table 2",
            vectors,
        ),
        sections,
        {name: _TERMS[name] for name in ("miner", "flags", "clause")},
    )


def table_3_page(frame: pd.DataFrame, legend: Legend, vectors: str) -> Document:
    sections = []
    ours = [name for name in ("premise", "premise_label") if name in set(frame["miner"])]
    told = frame["found"].ne("") & frame["verdict"].ne("exact")
    frame = frame.assign(cell=frame["verdict"].mask(told, frame["verdict"] + ": " + frame["found"]))
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        if own.empty:
            continue
        cells = own.pivot_table("cell", ["published", "example"], "miner", "first", sort=False)
        details = table_of(
            cells.reset_index(),
            published=quoted("published pattern"),
            example=words("the paper's example"),
            **{name: words(legend["miners"][name]) for name in ours if name in cells},
        )
        counts = pd.crosstab(own["miner"], own["verdict"]).reindex(columns=VERDICTS, fill_value=0)
        totals = table_of(
            counts[counts.any(axis=1)].reset_index(),
            miner=words("miner", names=legend["miners"]),
            **{verdict: numbers(verdict) for verdict in VERDICTS},
        )
        sections.append(Section(case["label"], [details, totals]))
    exact = frame.loc[frame["miner"] == "premise", "verdict"].eq("exact")
    answer = f"Our search finds {exact.sum()} of the paper's {len(exact)} patterns exactly."
    question = "Do the miners find the patterns that the paper prints?"
    return Document(
        "Table 3: the published patterns",
        _beside_the_paper(
            question,
            answer
            if len(exact)
            else "The tables say which of the paper's patterns each miner finds.",
            "Table 3",
            vectors,
        ),
        sections,
        {
            "exact": "The same clauses. Only patterns that lean to errors count.",
            "inside a longer one": "A pattern has all the words and more.",
            "other clause words": "A pattern meets every clause, but lacks some alternatives.",
        },
    )


def _beside_the_paper(question: str, answer: str, part: str, vectors: str) -> list[Block]:
    work: list[str | Link] = [f"{part} of ", PREMISE_PAPER, f"{PREMISE_AUTHORS}."]
    return opening(question, answer, work, _vectors_note(vectors))


def _vectors_note(vectors: str) -> str:
    ours = f"Word vectors: {vectors}." if vectors else "No word vectors, so no clauses."
    return f"{ours} The paper used FastText's cc.en.300."
