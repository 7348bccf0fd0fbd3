"""Any Hugging Face token classifier as a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch

from premise.errors import InputError
from premise.models.hub import load_network
from premise.progress import Progress
from premise.studies.ner.tagger import batches_by_length
from premise.studies.ner.tags import Tags, check_tags, to_iob2

_PIECES_PER_BATCH = 1024


@dataclass(frozen=True)
class Transformer:
    network: Any
    tokenizer: Any
    progress: bool = False

    @classmethod
    def load(cls, source: str, *, progress: bool = False) -> Self:
        """By its name on the hub, or its folder."""
        network, tokenizer, untrained = load_network(
            "ForTokenClassification", source, words=True, use_safetensors=True
        )
        if untrained:
            raise InputError(f"the model {source!r} has no trained head for tagging tokens")
        check_tags(network.config.id2label.values())
        return cls(network.eval(), tokenizer, progress)

    @property
    def types(self) -> list[str]:
        return sorted({tag[2:] for tag in self.network.config.id2label.values()} - {""})

    @torch.inference_mode()
    def tag(self, texts: Sequence[Sequence[str]]) -> list[Tags]:
        """A word takes its first piece's tag. Too long a text is read in several windows."""
        rows = [row for row, text in enumerate(texts) if text]
        if not rows:
            return [()] * len(texts)
        windows = self.tokenizer(
            [list(texts[row]) for row in rows],
            is_split_into_words=True,
            truncation=True,
            return_overflowing_tokens=True,
        )
        pieces, labels = windows["input_ids"], self.network.config.id2label
        best: dict[int, list[int]] = {}
        batches = list(batches_by_length(list(map(len, pieces)), _PIECES_PER_BATCH))
        for batch in Progress(batches, "tagging", disable=not self.progress):
            padded = self.tokenizer.pad(
                {"input_ids": [pieces[window] for window in batch]},
                padding_side="right",
                return_tensors="pt",
            )
            logits = self.network(**padded.to(self.network.device)).logits
            best.update(zip(batch, logits.argmax(2).tolist(), strict=True))

        found: list[dict[int | None, str]] = [{} for _ in texts]
        for window, text in enumerate(windows["overflow_to_sample_mapping"]):
            for word, label in zip(windows.word_ids(window), best[window], strict=False):
                found[rows[text]].setdefault(word, labels[label])
        # A word of characters that the tokenizer strips has no piece.
        tagged = [
            tuple(tags.get(word, "O") for word in range(len(text)))
            for tags, text in zip(found, texts, strict=True)
        ]
        # With only B and I, ill-formed tags are left for the strict score to see.
        is_iob = all(label[0] in "OBI" for label in labels.values())
        return tagged if is_iob else list(map(to_iob2, tagged))
