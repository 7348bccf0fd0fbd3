"""Entities out of a sentence's tags."""

from collections.abc import Sequence

Entity = tuple[str, int, int]
"""The type, the first position, and the position after the last."""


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
