"""Fine-tuning and prediction with a Hugging Face encoder, on texts or pairs of texts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from premise.errors import InputError, import_extra
from premise.models.hub import load_network, quiet, running
from premise.progress import Progress

Input = str | tuple[str, str]
"""A text, or a pair such as a claim and its evidence. One call takes one of the two kinds."""

_WARM_UP_SHARE = 0.1
_BATCHES_PER_BUCKET = 16
_PREDICTION_BATCH = 64


@dataclass(frozen=True)
class Encoder:
    """A network with a head for classification or regression, and its tokenizer."""

    network: Any
    tokenizer: Any

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """A trained classifier, by its name on the hub or its folder."""
        network, tokenizer, untrained = load_network("ForSequenceClassification", source)
        if untrained:
            raise InputError(
                f"the model '{source}' has no trained classification head; fine-tune it first"
            )
        return cls(network, tokenizer)

    @property
    def labels(self) -> list[str]:
        """The name of each column of the logits."""
        return [label for _, label in sorted(self.network.config.id2label.items())]

    def logits(self, inputs: Sequence[Input], *, progress: bool = False) -> NDArray[np.float32]:
        """Rows x labels. For regression, the one column is the prediction."""
        torch = import_extra("torch", "models")
        rows = self.encode(inputs)
        order = np.argsort([len(row["input_ids"]) for row in rows], kind="stable")
        logits = np.empty((len(rows), len(self.labels)), np.float32)
        self.network.eval()
        with torch.inference_mode():
            batches = _chunks(order, _PREDICTION_BATCH)
            for batch in Progress(batches, "predicting", unit="batch", disable=not progress):
                logits[batch] = self.forward(rows, batch).cpu().numpy()
        return logits

    def predict(self, inputs: Sequence[Input], *, progress: bool = False) -> list[str]:
        labels = self.labels
        if len(labels) == 1:
            raise InputError(
                f"the model '{self.network.name_or_path}' gives one score a text, not a choice of "
                "labels; wrap it in a function that turns its scores into labels, and give that"
            )
        return [labels[best] for best in self.logits(inputs, progress=progress).argmax(axis=1)]

    def save(self, folder: str | os.PathLike[str]) -> None:
        with quiet():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def encode(self, inputs: Sequence[Input]) -> list[dict[str, list[int]]]:
        if not len(inputs):
            return []
        columns = self.tokenizer(list(inputs), truncation=True)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def forward(self, rows: Sequence[dict[str, list[int]]], batch: NDArray[np.int64]) -> Any:
        with running(self.network):
            padded = self.tokenizer.pad([rows[row] for row in batch], return_tensors="pt")
            return self.network(**padded.to(self.network.device)).logits


def fine_tune(
    model: str | os.PathLike[str],
    inputs: Sequence[Input],
    targets: ArrayLike,
    *,
    labels: Sequence[str] | None,
    held_out: tuple[Sequence[Input], ArrayLike] | None = None,
    epochs: int = 3,
    learning_rate: float = 5e-5,
    batch_size: int = 32,
    max_length: int = 128,
    seed: int = 0,
    progress: bool = False,
) -> Encoder:
    """Train `model`, a name on the hub or a folder.

    `targets` are indices into `labels`, not all of which need occur. With `labels=None` they are
    real numbers, fitted by squared error. Given `held_out` inputs and targets, the weights are
    those of the epoch with the least loss on them; otherwise those of the last.
    """
    torch = import_extra("torch", "models")
    transformers = import_extra("transformers", "models")
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    names = ["value"] if labels is None else list(labels)
    network, tokenizer, _ = load_network(
        "ForSequenceClassification",
        model,
        id2label=dict(enumerate(names)),
        label2id={name: index for index, name in enumerate(names)},
        ignore_mismatched_sizes=True,
    )
    tokenizer.model_max_length = min(max_length, tokenizer.model_max_length)
    encoder = Encoder(network, tokenizer)

    rows, targets = encoder.encode(inputs), np.asarray(targets)
    lengths = np.array([len(row["input_ids"]) for row in rows])
    plan = [_batches_of_like_length(lengths, batch_size, random) for _ in range(epochs)]
    steps = sum(map(len, plan))
    optimizer = torch.optim.AdamW(network.parameters(), learning_rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, int(_WARM_UP_SHARE * steps), steps
    )
    least_loss, best_weights = np.inf, None
    with Progress(desc="fine-tuning", total=steps, unit="batch", disable=not progress) as bar:
        for batches in plan:
            network.train()
            for batch in batches:
                _loss(encoder.forward(rows, batch), targets[batch]).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                bar.update()
            if held_out is not None and len(held_out[0]):
                loss = float(_loss(torch.from_numpy(encoder.logits(held_out[0])), held_out[1]))
                bar.set_postfix(held_out_loss=loss)
                if loss < least_loss:
                    least_loss = loss
                    best_weights = {name: w.clone() for name, w in network.state_dict().items()}
    if best_weights is not None:
        network.load_state_dict(best_weights)
    return encoder


def _loss(logits: Any, targets: ArrayLike) -> Any:
    torch = import_extra("torch", "models")
    truth = torch.tensor(np.asarray(targets), device=logits.device)
    if logits.shape[1] == 1:
        return torch.nn.functional.mse_loss(logits[:, 0], truth.float())
    return torch.nn.functional.cross_entropy(logits, truth.long())


def _batches_of_like_length(
    lengths: NDArray[np.int64], size: int, random: np.random.Generator
) -> list[NDArray[np.int64]]:
    """Sorting only within shuffled buckets saves padding, yet the batches differ each epoch."""
    batches = [
        batch
        for bucket in _chunks(random.permutation(len(lengths)), size * _BATCHES_PER_BUCKET)
        for batch in _chunks(bucket[np.argsort(lengths[bucket], kind="stable")], size)
    ]
    return [batches[index] for index in random.permutation(len(batches))]


def _chunks(rows: NDArray[np.int64], size: int) -> list[NDArray[np.int64]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
