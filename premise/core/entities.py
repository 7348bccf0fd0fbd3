"""Entities out of a sentence's tags."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

Entity = tuple[str, int, int]
"""The type, the first position, and the position after the last."""

OUTCOMES = ("right", "missed", "spurious", "wrong boundary", "wrong type")


class Match(NamedTuple):
    """A gold entity and the predicted one that overlaps it. Either may have no partner."""

    gold: Entity | None
    pred: Entity | None

    @property
    def entity(self) -> Entity:
        """The gold entity, or else the spurious one."""
        entity = self.gold or self.pred
        assert entity
        return entity

    @property
    def outcome(self) -> str:
        if not (self.gold and self.pred):
            return "missed" if self.gold else "spurious"
        if self.gold[1:] != self.pred[1:]:
            return "wrong boundary"
        return "right" if self.gold == self.pred else "wrong type"


def entities(tags: Sequence[str]) -> list[Entity]:
    """From IOB1, IOB2, IOE1, IOE2, IOBES, BMES or BILOU tags.

    As in conlleval, a tag that cannot continue an entity starts one, so `I-X` may open it.
    """
    found: list[Entity] = []
    open_type = None
    for position, tag in enumerate(tags):
        prefix, _, kind = tag.partition("-")
        prefix = prefix.upper()
        if prefix in ("I", "M", "E", "L") and kind == open_type:
            found[-1] = kind, found[-1][1], position + 1
        elif prefix != "O":
            found.append((kind, position, position + 1))
        open_type = kind if prefix in ("B", "I", "M") else None
    return found


def wrong_positions(gold: Sequence[str], pred: Sequence[str]) -> list[int]:
    """The tokens whose type is wrong, or where only one side starts an entity, in any scheme."""

    def spelt_alike(tags: Sequence[str]) -> dict[int, tuple[str, bool]]:
        spans = entities([tag.strip().lower() for tag in tags])
        return {at: (kind, at == start) for kind, start, end in spans for at in range(start, end)}

    expected, found = spelt_alike(gold), spelt_alike(pred)
    return [at for at in range(len(gold)) if expected.get(at) != found.get(at)]


def align(gold: Sequence[Entity], pred: Sequence[Entity]) -> list[Match]:
    """Each entity once, in the order of the sentence, with its partner on the other side.

    Those with the same span are paired first, then those that share the most positions.
    """

    def closeness(pair: tuple[int, int]) -> tuple[bool, int, bool]:
        (kind, start, end), (other_kind, *other) = gold[pair[0]], pred[pair[1]]
        return [start, end] == other, min(end, other[1]) - max(start, other[0]), kind == other_kind

    pairs = [pair for pair in product(range(len(gold)), range(len(pred))) if closeness(pair)[1] > 0]
    partners: dict[int, int] = {}
    for one, other in sorted(pairs, key=closeness, reverse=True):
        if one not in partners and other not in partners.values():
            partners[one] = other
    matches = [
        Match(entity, pred[partners[one]] if one in partners else None)
        for one, entity in enumerate(gold)
    ]
    taken = set(partners.values())
    matches += [Match(None, entity) for other, entity in enumerate(pred) if other not in taken]
    return sorted(matches, key=lambda match: match.entity[1:])


def precision_and_recall(counts: Mapping[str, int]) -> tuple[float, float]:
    """From the number of matches with each outcome. As in seqeval, 0 where there is no entity."""
    right, total = counts.get("right", 0), sum(counts.values())
    n_pred, n_gold = (total - counts.get(outcome, 0) for outcome in ("missed", "spurious"))
    return right / max(n_pred, 1), right / max(n_gold, 1)
