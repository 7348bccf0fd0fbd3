"""Rules and rewrites as tables, for the terminal and for pandas."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from premise.report.terminal import format_table
from premise.report.wording import count, p_value, percent, printable
from premise.shortcuts.replacements import Rewrite, RewriteOutcome
from premise.shortcuts.rules import ALPHA, MinedRules, Rule

if TYPE_CHECKING:
    import pandas as pd

UNVERIFIED = (
    "Automatic rewrites are unverified: nobody has checked that they are grammatical, or that "
    "they keep or turn the meaning. Read the rewritten texts before you trust a rate."
)
_REPLACEMENT_COLUMNS = ["old", "new", "expect", "source", "unverified"]
_COMMONEST_TAGS = 6


def describe_rules(rules: MinedRules) -> str:
    words = [rule for rule in rules.rules if not rule.tag_positions]
    n_neutral = sum(not rule.tag_positions for rule in rules.neutral)
    lines = [
        f"{count(sum(rules.label_counts.values()), 'row')}: {_shares(rules.label_counts)}.",
        f"{count(len(words), 'rule')}, {sum(rule.significant for rule in words):,} of them "
        f"significant (corrected p at most {ALPHA}), and {count(n_neutral, 'neutral sequence')}.",
    ]
    if n_generalised := len(rules.rules) - len(words):
        lines.append(f"{count(n_generalised, 'more rule')} with tags.")
    if rules.model_counts:
        n_rows = count(sum(rules.model_counts.values()), "row")
        lines.append(f"On {n_rows}, the model predicts {_shares(rules.model_counts)}.")
    return "\n".join(lines)


def format_rules(rules: MinedRules, top: int = 15) -> str:
    sections: dict[str, list[Rule]] = {}
    shown = rules.shown()
    for kind, found in ("Rules", shown), ("Rules with tags", rules.shown(generalised=True)):
        for label in rules.label_counts:
            own = [rule for rule in found if rule.label == label and not rule.neutral]
            sections[f"{kind} for {printable(label)}"] = own
    leaning = [rule for rule in shown if rule.neutral and rule.significant]
    sections["Frequent under several labels, yet leaning to one"] = leaning
    parts = [describe_rules(rules)]
    for title, section in sections.items():
        if section:
            extent = f" (first {top} of {len(section):,})" if len(section) > top else ""
            parts.append(f"{title}{extent}\n{_rule_table(section[:top])}")
    breakdown = [
        f"{'neutral' if label is None else printable(label)}: {_commonest(tags)}"
        for label, tags in rules.tag_breakdown().items()
        if tags
    ]
    if breakdown:
        parts.append("\n".join(["Tags of the words in each set", *breakdown]))
    return "\n\n".join(parts)


def format_outcomes(outcomes: Sequence[RewriteOutcome]) -> str:
    applied = [outcome for outcome in outcomes if outcome.rewrites]
    header = ["rows", "should", "flip rate", "unexpected", "caught", "source", "replacement"]
    lines = ["Rewrites", format_table(header, list(map(_outcome_cells, applied)))]
    if idle := len(outcomes) - len(applied):
        lines.append(f"{count(idle, 'replacement')} matched no text.")
    if any(outcome.replacement.automatic for outcome in applied):
        lines.append(UNVERIFIED)
    return "\n".join(lines)


def rule_frame(rules: Iterable[Rule]) -> "pd.DataFrame":
    rows = [vars(rule) | {"sequence": str(rule), "tags": " ".join(rule.tags)} for rule in rules]
    return _frame(rows, [field.name for field in fields(Rule)])


def outcome_frame(outcomes: Sequence[RewriteOutcome]) -> "pd.DataFrame":
    rates = ["n_flips", "flip_rate", "unexpected_rate", "caught"]
    rows = [
        _replacement_cells(outcome)
        | {"n_rewritten": len(outcome.rewrites)}
        | {name: getattr(outcome, name) for name in rates}
        for outcome in outcomes
    ]
    return _frame(rows, [*_REPLACEMENT_COLUMNS, "n_rewritten", *rates])


def rewritten_frame(outcomes: Sequence[RewriteOutcome]) -> "pd.DataFrame":
    rows = [
        _replacement_cells(outcome) | each._asdict()
        for outcome in outcomes
        for each in outcome.rewrites
    ]
    return _frame(rows, [*_REPLACEMENT_COLUMNS, *Rewrite._fields])


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd  # printing does without it

    return pd.DataFrame(rows, columns=columns)


def _replacement_cells(outcome: RewriteOutcome) -> dict[str, Any]:
    return asdict(outcome.replacement) | {"unverified": outcome.replacement.automatic}


def _rule_table(rules: Sequence[Rule]) -> str:
    rows = []
    for rule in rules:
        cells = {"rows": f"{rule.count:,}"}
        if rule.neutral:
            cells["leans to"] = printable(rule.label)
        cells["support"] = f"{rule.support:.2%}"
        cells["confidence"] = percent(rule.confidence)
        cells["corrected p"] = p_value(rule.p_corrected)
        if rule.model_count is not None:
            share = rule.model_confidence
            cells["on the model"] = "-" if share is None else f"{share:.0%} of {rule.model_count:,}"
        rows.append(cells | {"sequence": printable(str(rule))})
    return format_table(list(rows[0]), [list(row.values()) for row in rows])


def _outcome_cells(outcome: RewriteOutcome) -> list[str]:
    replacement = outcome.replacement
    return [
        f"{len(outcome.rewrites):,}",
        replacement.expect,
        percent(outcome.flip_rate),
        percent(outcome.unexpected_rate),
        "-" if replacement.expect == "flip" else "yes" if outcome.caught else "no",
        printable(replacement.source),
        printable(f"{replacement.old} -> {replacement.new or '(nothing)'}"),
    ]


def _shares(counts: Mapping[str, int]) -> str:
    total = sum(counts.values())
    return ", ".join(f"{printable(name)} {percent(n / total)}" for name, n in counts.items())


def _commonest(tags: Counter[str]) -> str:
    commonest = tags.most_common(_COMMONEST_TAGS)
    return ", ".join(f"{printable(tag)} {n / tags.total():.0%}" for tag, n in commonest)
