"""The study's findings as a document, which quotes no sentence of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from premise.report.document import Document, Image, Section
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
from premise.result import Result
from premise.studies.ner.figures import CAPTION
from premise.studies.ner.tables import ARM_LABELS, PUBLISHED, PUBLISHED_CONLL_F1

_PATTERNS_SHOWN = 10
_PUBLISHED_F1 = PUBLISHED.set_index("arm")["f1"]
_ARM_PHRASES = {
    "paper": "the paper objective",
    "label": "the label objective",
    "explain": "explain",
    "explain_confidence": "explain with the tagger's confidence",
}
_SPLITS = {"dev": "development", "mine": "mining"}
_F1 = numbers(
    "F1", ".3f", "Over whole entities, in seqeval's lenient mode: an I- tag may open an entity."
)
_WRONG = numbers("with an error", ".1%", "The share of sentences with at least one wrong entity.")


@dataclass(frozen=True, kw_only=True)
class NerReport:
    scores: pd.DataFrame
    comparison: pd.DataFrame
    settings: pd.DataFrame
    designs: pd.DataFrame
    results: Mapping[tuple[str, str, str], Result]
    """By tagger, corpus and objective."""
    labels: Mapping[str, str]
    """Of the targets."""
    models: Mapping[str, str]
    """Of the transformers."""
    vectors: str
    max_sentences: int | None

    @property
    def preface(self) -> str:
        sentences = [
            f"A BiLSTM-CNN-CRF trained on CoNLL-2003, with word vectors from {self.vectors}.",
            "The paper used FastText vectors and OntoNotes; any others are stand-ins.",
        ]
        if self.max_sentences:
            sentences.append(f"A trial run, with at most {self.max_sentences:,} sentences a split.")
        return " ".join(sentences)

    def document(self, figure: Path) -> Document:
        lead = _PUBLISHED_F1["paper"] - _PUBLISHED_F1["random"]
        picture = Image(figure, "Entity F1 after fine-tuning, for each way of choosing sentences")
        return Document(
            "Named entities: error patterns and fine-tuning",
            opening(
                "Does a tagger improve more on sentences that its error patterns pick than on "
                "random ones?",
                " ".join(map(self._answer, self.labels)),
                [
                    "a case study of ",
                    PREMISE_PAPER,
                    f"{PREMISE_AUTHORS}, where the lead is {lead:.2f}.",
                ],
                self.preface,
            ),
            [
                Section("F1 after fine-tuning", [picture], CAPTION),
                *map(self._comparison, self.labels),
                *([self._designs()] if len(self.designs) else []),
                self._scores(),
                *(self._patterns(result, *key) for key, result in self.results.items()),
            ],
            OBJECTIVES,
        )

    def _answer(self, target: str) -> str:
        own = self.comparison[self.comparison["target"] == target]
        leads = [
            f"{row.lead:+.3f} by {_ARM_PHRASES[row.arm]} ({_verdict(row.lead_low, row.lead_high)})"
            for row in own[own["arm"].isin(list(_ARM_PHRASES))].itertuples()
        ]
        return f"On {self.labels[target]}, their lead in F1 is {', '.join(leads)}." if leads else ""

    def _designs(self) -> Section:
        table = table_of(
            self.designs,
            target=words("corpus", names=self.labels),
            arm=words("sentences chosen by", names=ARM_LABELS),
            design=words("design"),
            validation_f1=numbers("F1 on the validation split", ".3f"),
        )
        return Section("Designs that were tried", [table], "Each arm's best is the one above.")

    def _tagger(self, name: str) -> str:
        return self.models.get(name, "BiLSTM")

    def _scores(self) -> Section:
        by_split = self.scores.set_index(["tagger", "corpus", "split"])
        lenient, strict = (by_split[by_split["mode"] == mode] for mode in ("lenient", "strict"))
        wrong = lenient["wrong_sentences"] / lenient["sentences"]
        table = table_of(
            lenient.assign(strict=strict["f1"], wrong=wrong).reset_index(),
            tagger=words("tagger", names={"bilstm": "BiLSTM", **self.models}),
            corpus=words("corpus", names={"conll2003": "CoNLL-2003", **self.labels}),
            split=words("split", names=_SPLITS),
            sentences=numbers("sentences"),
            wrong=_WRONG,
            precision=numbers("precision", ".3f"),
            recall=numbers("recall", ".3f"),
            f1=_F1,
            strict=numbers("strict F1", ".3f", "The same, where only a B- tag opens an entity."),
        )
        note = f"The paper's tagger has an F1 of {PUBLISHED_CONLL_F1} on CoNLL-2003."
        return Section("Before fine-tuning", [table], note)

    def _comparison(self, target: str) -> Section:
        own = self.comparison[self.comparison["target"] == target]
        table = table_of(
            own.assign(
                interval=intervals(own, "+.3f", "lead_"),
                other_interval=intervals(own, "+.3f", "over_least_confident_"),
                published=own["arm"].map(_PUBLISHED_F1),
            ),
            arm=words("sentences chosen by", names=ARM_LABELS),
            f1=_F1,
            standard_error=numbers("standard error", ".3f"),
            lead=numbers("lead", "+.3f", "F1 less that of random sentences, paired by seed."),
            interval=words("its 95% interval"),
            over_least_confident=numbers("lead over least confident", "+.3f"),
            other_interval=words("that lead's interval"),
            conll_f1=numbers("CoNLL F1", ".3f", "On CoNLL-2003's development set, afterwards."),
            tokens=numbers("tokens"),
            entities=numbers("entities"),
            missed_entities=numbers(
                "missed before", meaning="Entities among them that the tagger got wrong at first."
            ),
            filled_at_random=numbers(
                "filled at random", meaning="Sentences added where too few matched a pattern."
            ),
            published=numbers("paper's F1", ".2f", "As published, on OntoNotes."),
        )
        best = next(self.settings[self.settings["target"] == target].itertuples())
        note = (
            f"Means of {own['runs'].max()} runs, each on {own['sentences'].max():,.0f} sentences "
            f"(epochs {best.epochs}, learning rate {best.learning_rate:g}, batch size "
            f"{best.batch_size}). F1 is on the test split. The counts are of those chosen."
        )
        return Section(f"Fine-tuning on {self.labels[target]}", [table], note)

    def _patterns(self, result: Result, tagger: str, corpus: str, objective: str) -> Section:
        errors = result.to_frame().query("direction == 'error'")
        shown = {
            "pattern": quoted("pattern", "Tokens that a sentence holds together, in any order."),
            "n_rows": numbers("sentences"),
            "error_rate": _WRONG,
            "gain_bits": numbers("gain in bits", ",.1f", "What it saves under its objective."),
        }
        note = (
            f"{result.base_rate:.1%} of the mining split's {result.n_rows:,} sentences have an "
            f"error. Error patterns: {len(errors):,}."
        )
        if "held_out_confirmed" in errors:
            shown["held_out_n_errors"] = numbers("wrong on the test split")
            shown["held_out_n_correct"] = numbers("right on the test split")
            note += f" Confirmed on the test split: {errors['held_out_confirmed'].sum():,}."
        how = objective if objective == "explain" else f"{objective} objective"
        title = f"{self._tagger(tagger)} on {self.labels[corpus]}: {how}"
        return Section(title, [table_of(errors.head(_PATTERNS_SHOWN), **shown)], note)


def _verdict(low: float, high: float) -> str:
    if low > 0:
        return "better than random"
    return "worse than random" if high < 0 else "not distinguishable from random"
