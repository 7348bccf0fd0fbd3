"""The study's findings as Markdown and as a page. Neither quotes a sentence of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan
from pathlib import Path

import pandas as pd

from premise.report.document import Document, Section
from premise.report.markdown import number
from premise.result import Result
from premise.studies.ner.tables import ARM_LABELS, PUBLISHED, PUBLISHED_CONLL_F1

_PATTERNS_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class NerReport:
    scores: pd.DataFrame
    comparison: pd.DataFrame
    settings: pd.DataFrame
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
        sections = [
            Section("Entity F1 after fine-tuning", figure=figure),
            self._scores(),
            *map(self._comparison, self.labels),
            *(self._patterns(result, *key) for key, result in self.results.items()),
        ]
        return Document("Named entities: error patterns and fine-tuning", self.preface, sections)

    def _tagger(self, name: str) -> str:
        return self.models.get(name, "BiLSTM")

    def _scores(self) -> Section:
        by_split = self.scores.set_index(["tagger", "corpus", "split"])
        lenient, strict = (by_split[by_split["mode"] == mode] for mode in ("lenient", "strict"))
        rows = [
            {
                "Tagger": self._tagger(tagger),
                "Corpus": self.labels.get(corpus, "CoNLL-2003"),
                "Split": split,
                "Sentences": f"{row.sentences:,}",
                "With an error": f"{row.wrong_sentences / row.sentences:.1%}",
                "Precision": f"{row.precision:.3f}",
                "Recall": f"{row.recall:.3f}",
                "F1": f"{row.f1:.3f}",
                "Strict F1": f"{strict['f1'][tagger, corpus, split]:.3f}",
            }
            for (tagger, corpus, split), row in lenient.iterrows()
        ]
        note = (
            "Entity scores in seqeval's lenient mode, which is conlleval's, but for the last "
            f"column. The paper's tagger has an F1 of {PUBLISHED_CONLL_F1} on CoNLL-2003."
        )
        return Section("Before fine-tuning", note, rows)

    def _comparison(self, target: str) -> Section:
        own = self.comparison[self.comparison["target"] == target]
        published = PUBLISHED.set_index("arm")["f1"]
        rows = [
            {
                "Arm": ARM_LABELS[row.arm],
                "F1": f"{row.f1:.3f}",
                "SE": number(row.standard_error, ".3f"),
                "Lead over random": "-"
                if isnan(row.lead)
                else f"{row.lead:+.3f} ({row.lead_low:+.3f} to {row.lead_high:+.3f})",
                "CoNLL F1": f"{row.conll_f1:.3f}",
                "Tokens": number(row.tokens, ",.0f"),
                "Entities": number(row.entities, ",.0f"),
                "Missed before": number(row.missed_entities, ",.0f"),
                "Filled at random": number(row.filled_at_random, ",.0f"),
                "Paper, on OntoNotes": number(published.get(row.arm), ".2f"),
            }
            for row in own.itertuples()
        ]
        best = next(self.settings[self.settings["target"] == target].itertuples())
        note = (
            f"Means of {own['runs'].max()} runs, each on {own['sentences'].max():,.0f} sentences "
            f"(epochs {best.epochs}, learning rate {best.learning_rate:g}, batch size "
            f"{best.batch_size}). F1 is lenient, on the test split and on CoNLL-2003's development "
            "set. The lead has a 95% interval, paired by seed. The counts describe the chosen "
            "sentences; missed entities are those that the tagger got wrong before fine-tuning."
        )
        return Section(f"Fine-tuning on {self.labels[target]}", note, rows)

    def _patterns(self, result: Result, tagger: str, corpus: str, objective: str) -> Section:
        errors = [pattern for pattern in result.patterns if pattern.direction == "error"]
        rows = []
        for pattern in errors[:_PATTERNS_SHOWN]:
            row = {
                "Pattern": str(pattern),
                "Sentences": f"{pattern.n_rows:,}",
                "With an error": f"{pattern.error_rate:.0%}",
                "Gain in bits": number(pattern.gain_bits, ",.1f"),
            }
            if test := pattern.held_out:
                row["Errors on the test split"] = (
                    f"{test.n_errors} of {test.n_errors + test.n_correct}"
                )
            rows.append(row)
        note = (
            f"{result.base_rate:.1%} of the mining split's {result.n_rows:,} sentences have an "
            f"error. Error patterns: {len(errors):,}."
        )
        if tested := [pattern.held_out for pattern in errors if pattern.held_out]:
            note += f" Confirmed on the test split: {sum(one.confirmed for one in tested):,}."
        title = f"{self._tagger(tagger)} on {self.labels[corpus]}: {objective} objective"
        return Section(title, note, rows)
