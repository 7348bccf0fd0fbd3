"""The study's tables and figures as files, and as one page that quotes no claim."""

from functools import partial
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from premise.io.atomic import write_text
from premise.io.tables import write_table
from premise.report.document import Document, Section, rows_of
from premise.report.wording import p_value
from premise.shortcuts.display import UNVERIFIED, describe_rules
from premise.shortcuts.page import render_report
from premise.studies.figures import save_figure
from premise.studies.shortcuts import figures, tables

_SETS = (
    "The black box learnt from train. held_out has unseen claims with their evidence; symmetric is "
    "the set of Schuster et al. (2019), built to defeat shortcuts; dev has FEVER's development "
    "claims, with no evidence unless the Wikipedia pages were given."
)
_SHARES = "A share is of all training claims, with the labels weighted 73:27 as in the thesis."
_WITH_EVIDENCE = "The share with evidence counts a claim if it or its evidence holds the sequence."
_RATES = (
    "The flip rate is the share of predictions that changed; the unexpected rate, the share that "
    "did not do what the meaning should make them do."
)


def write_report(
    study: tables.FeverRun, folder: Path, *, corpus: str, black_box: str, planted_model: str
) -> None:
    preface = (
        f"The rules are mined from {corpus} (FEVER is by Thorne et al., 2018). The black box is "
        f"{black_box}, fine-tuned on those claims with their evidence. It stands in for the "
        f"thesis's ExPred, which learnt from some 98,000 claims. {describe_rules(study.rules)}"
    )
    sections = _sections(study, folder, corpus, planted_model)
    document = Document("Shortcuts in FEVER", preface, sections)
    write_text(folder / "README.md", document.to_markdown())
    page = render_report(study.rules, (), (), "shortcuts_study.html", document=document)
    write_text(folder / "report.html", page)


def _write_section(
    folder: Path,
    corpus: str,
    name: str,
    title: str,
    note: str,
    table: pd.DataFrame,
    figure: Figure | None = None,
) -> Section:
    write_table(table, folder / f"{name}.csv")
    if not figure:
        shares = {column: ".2%" for column in table if "share" in column}
        return Section(title, note, rows_of(table, p_corrected=p_value, **shares))
    figure.suptitle(f"Mined from {corpus}", x=0, ha="left", size="small")
    save_figure(figure, folder / f"{name}.png")
    return Section(title, note, figure=folder / f"{name}.png")


def _sections(
    study: tables.FeverRun, folder: Path, corpus: str, planted_model: str
) -> list[Section]:
    section = partial(_write_section, folder, corpus)
    lengths, tags = tables.length_table(study), tables.tag_table(study)
    words = tables.word_table(study)
    outcome = ["old", "new", "source", "n_rewritten", "flip_rate"]
    automatic = study.outcomes.query("unverified and n_rewritten > 0")
    automatic = automatic.assign(caught=automatic["caught"].where(automatic["expect"] == "keep"))
    return [
        section(
            "model",
            "The black box",
            f"{_SETS} The last four columns are for claims that hold a significant rule of over "
            f"{tables.STRONG_CONFIDENCE:.0%} confidence, by whether its label is the true one.",
            tables.model_table(study),
        ),
        section(
            "table1",
            "Table 1: rules and their replacements",
            f"{_RATES} The wrong rate is the share for which the model is then wrong, if the true "
            "label did as expected. The thesis defines its success both as a flip and as an error. "
            "Its rows are ExPred's; the others are the stand-in's, on the sets named above.",
            tables.attack_table(study),
        ),
        section(
            "figure7",
            "Figure 7: sequences by length",
            f"{_SHARES} The thesis's points are the largest in its Tables 2 to 5.",
            lengths,
            figures.draw_lengths(lengths),
        ),
        section(
            "figure8",
            "Figure 8: the three sets and their parts of speech",
            "The thesis finds adverbs and adjectives typical of REFUTES, existential clauses of "
            "SUPPORTS, and auxiliaries, articles and topic words of the neutral set.",
            tags,
            figures.draw_sets(study.sequences, tags),
        ),
        section("figure9", "Figure 9: single words", _SHARES, words, figures.draw_words(words)),
        *(
            section(
                f"table{length + 1}",
                f"Table {length + 1}: the commonest sequences of length {length}",
                f"Ours are on the left, the thesis's on the right. {_SHARES} {_WITH_EVIDENCE}",
                tables.commonest_table(study, length),
            )
            for length in range(1, 5)
        ),
        section(
            "generalised",
            "The most significant rules with tags",
            "The stand-in for ExPred is measured on the held-out claims.",
            tables.generalised_table(study),
        ),
        section(
            "rewrites",
            "Automatic rewrites",
            f"{UNVERIFIED} {_RATES} The model is the stand-in for ExPred.",
            automatic[["claims", *outcome, "expect", "unexpected_rate", "caught", "unverified"]],
        ),
        section(
            "planted",
            "A planted shortcut",
            f"Three copies of {planted_model} learn from the same claims: with phrases planted in "
            "refuted ones, with as many in claims of both labels (the control), and untouched. "
            "Deleting a phrase from unseen claims, or swapping in an unverified synonym, should "
            "change no prediction. A model is caught where significantly over a fifth flip. The "
            "accuracy is on the held-out claims as they are; the mined rank is the phrase's among "
            "the significant rules of the planted claims.",
            study.planted[["model", "accuracy", *outcome, "caught", "mined_rank"]],
        ),
    ]
