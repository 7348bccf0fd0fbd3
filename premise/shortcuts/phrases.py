"""Rules that are pieces of one phrase, gathered so that they read as one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from premise.shortcuts.rules import Rule

Words = tuple[str, ...]

SAME_ROWS_SHARE = 0.8
"""A rule inside another is the same phrase if the longer one has this share of its rows."""


@dataclass(frozen=True)
class FoldedRules:
    head: Rule
    """The most significant. Its numbers stand for all."""
    parts: list[Words]
    """The longest runs of words that the head's rows all hold."""
    members: list[Rule]


def fold_rules(rules: Iterable[Rule]) -> list[FoldedRules]:
    """Every rule is a member of exactly one, and these keep the order of the rules."""
    by_rows: dict[tuple[str, int], list[Rule]] = defaultdict(list)
    for rule in rules:
        by_rows[rule.label, rule.cover_id].append(rule)
    folded: list[FoldedRules] = []
    being: dict[Words, list[int]] = defaultdict(list)
    holding: dict[Words, list[int]] = defaultdict(list)
    for members in by_rows.values():
        worded = [rule for rule in members if not rule.tag_positions]
        head = worded[0] if worded else max(members, key=_specificity)
        sequences = {rule.sequence for rule in worded or [head]}
        pieces = {piece for sequence in sequences for piece in _pieces(sequence)}
        # One sequence inside another means that its rows include the other's.
        nested = {at for piece in pieces for at in being[piece]}
        nested |= {at for sequence in sequences for at in holding[sequence]}
        if alike := [at for at in nested if _nearly_same_rows(folded[at].head, head)]:
            folded[min(alike)].members.extend(members)
            continue
        for sequence in sequences:
            being[sequence].append(len(folded))
        for piece in pieces:
            holding[piece].append(len(folded))
        folded.append(FoldedRules(head, _stitch(sequences), members))
    return folded


def _specificity(rule: Rule) -> tuple[int, int]:
    return len(rule.sequence) - len(rule.tag_positions), len(rule.sequence)


def _nearly_same_rows(one: Rule, other: Rule) -> bool:
    fewer, more = sorted([one.count, other.count])
    kinds = {(rule.label, rule.neutral, bool(rule.tag_positions)) for rule in (one, other)}
    return len(kinds) == 1 and fewer >= SAME_ROWS_SHARE * more


def _pieces(words: Words) -> Iterator[Words]:
    return (words[start:end] for end in range(1, len(words) + 1) for start in range(end))


def _stitch(sequences: set[Words]) -> list[Words]:
    """Joins the pieces of a phrase that is longer than the miner's limit.

    Each piece of such a phrase is the one before it, moved on by a word.
    """
    inner = {piece for words in sequences for piece in _pieces(words) if piece != words}
    left = sorted(sequences - inner)
    following: dict[Words, list[Words]] = defaultdict(list)
    for words in left:
        following[words[:-1]].append(words)
    ends = {words[1:] for words in left}
    parts, used = [], set()
    for first in sorted(left, key=lambda words: words[:-1] in ends):
        if first in used:
            continue
        used.add(first)
        part, overlap = first, len(first) - 1
        while overlap and len(after := following[part[-overlap:]]) == 1 and after[0] not in used:
            used.add(after[0])
            part += after[0][-1:]
        parts.append(part)
    return sorted(parts, key=len, reverse=True)
