"""BERT's forward pass in numpy, straight from a safetensors file."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_TABLE = "embeddings.word_embeddings.weight"
_HEAD_WIDTH = 32
"""As in every MiniLM."""
_EXACT_LENGTH = 4000
"""Two vectors of whole numbers that are so long have a product below 2**24: exact in float32."""


class Bert:
    """A text's vector does not depend on the texts beside it, since the shared sums are exact."""

    def __init__(self, path: str) -> None:
        from safetensors import safe_open

        self._open = partial(safe_open, path, "numpy")
        with self._open() as file:
            names = [name for name in file.keys() if name != _TABLE]  # noqa: SIM118
            self._weights = {name: file.get_tensor(name) for name in names}
        self._layers = sum(name.endswith("query.bias") for name in names)
        self._steps = {}
        for name, matrix in self._weights.items():
            if name.startswith("encoder.") and matrix.ndim == 2:
                self._steps[name] = _lengths(matrix).max() / _EXACT_LENGTH
                self._weights[name] = np.rint(matrix / self._steps[name])

    def mean_states(self, texts: Sequence[Sequence[int]]) -> Matrix:
        """For the piece ids of each text, the mean of the last layer."""
        spans = list(pairwise(np.cumsum([0, *map(len, texts)]).tolist()))
        with self._open() as file:  # an open file would keep what was read of the table in memory
            table = file.get_slice(_TABLE)
            states = np.concatenate([table[piece : piece + 1] for text in texts for piece in text])
        positions = np.concatenate([np.arange(len(text)) for text in texts])
        states += self._weights["embeddings.position_embeddings.weight"][positions]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise("embeddings", states)
        for layer in (f"encoder.layer.{index}" for index in range(self._layers)):
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            asked = self._linear(states, *parts)
            mixed = np.concatenate([_attend(*(each[a:b] for each in asked)) for a, b in spans])
            states = self._add(f"{layer}.attention.output", mixed, states)
            [wide] = self._linear(states, f"{layer}.intermediate.dense")
            states = self._add(f"{layer}.output", _gelu(wide), states)
        return np.array([states[start:end].mean(axis=0) for start, end in spans])

    def _linear(self, inputs: Matrix, *names: str) -> list[Matrix]:
        """The named layers' outputs. Inputs and weights are multiplied as whole numbers."""
        steps = _lengths(inputs) / _EXACT_LENGTH
        whole = np.rint(inputs / steps)
        products = [whole @ self._weights[f"{name}.weight"].T for name in names]
        for name, product in zip(names, products, strict=True):
            product *= steps * self._steps[f"{name}.weight"]
            product += self._weights[f"{name}.bias"]
        return products

    def _add(self, name: str, inputs: Matrix, states: Matrix) -> Matrix:
        states += self._linear(inputs, f"{name}.dense")[0]
        return self._normalise(name, states)

    def _normalise(self, name: str, states: Matrix) -> Matrix:
        states -= states.mean(axis=1, keepdims=True)
        states *= states.shape[1] ** 0.5 / _lengths(states)
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _lengths(rows: Matrix) -> Matrix:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-12)[:, None]


def _attend(*parts: Matrix) -> Matrix:
    """Within one text, from its queries, keys and values."""
    queries, keys, values = (
        each.reshape(len(each), -1, _HEAD_WIDTH).swapaxes(0, 1) for each in parts
    )
    scores = keys @ queries.mT  # keys first, since numpy is slow to reduce a short last axis
    scores -= scores.max(axis=1, keepdims=True)
    shares = np.exp(scores * _HEAD_WIDTH**-0.5)
    shares /= shares.sum(axis=1, keepdims=True)
    return (shares.mT @ values).swapaxes(0, 1).reshape(len(parts[0]), -1)


def _gelu(values: Matrix) -> Matrix:
    """In place, by the usual approximation with tanh, rewritten with exp, which is quicker."""
    gate = values * values
    gate *= -0.0713548
    gate -= 1.5957691
    gate *= values
    with np.errstate(over="ignore"):  # infinity shuts the gate, as it should
        np.exp(gate, out=gate)
    gate += 1
    return np.divide(values, gate, out=values)
