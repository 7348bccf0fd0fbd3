"""The HTML report of a rule set."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from premise.core.rows import Text, as_rows
from premise.core.tokenizer import Tokenizer
from premise.report.page import render_page
from premise.shortcuts.display import UNVERIFIED, describe_rules
from premise.shortcuts.index import SequenceIndex, as_string
from premise.shortcuts.replacements import RewriteOutcome, split_at
from premise.shortcuts.rules import MinedRules, Rule

_LISTED = 100
_EXAMPLES = 3


def render_report(
    rules: MinedRules,
    texts: Iterable[Text],
    outcomes: Iterable[RewriteOutcome],
    template: str = "shortcuts.html",
    **more: Any,
) -> str:
    strings = list(map(as_string, as_rows(texts)))
    index = SequenceIndex(strings, lowercase=rules.lowercase)
    tokenizer = Tokenizer(rules.lowercase)

    def examples(rule: Rule) -> list[tuple[str, str, str]]:
        words = [] if rule.tag_positions else tokenizer(str(rule))
        rows = index.rows_holding(words)[:_EXAMPLES].tolist() if words else []
        return [parts for row in rows if (parts := split_at(strings[row], words, tokenizer))]

    def listed(found: list[Rule], neutral: bool) -> list[Rule]:
        seen: Counter[str] = Counter()
        kept = []
        for rule in found:
            if rule.neutral == neutral and seen[rule.label] < _LISTED:
                seen[rule.label] += 1
                kept.append(rule)
        return kept

    shown = rules.shown()
    breakdown = {label: tags for label, tags in rules.tag_breakdown().items() if tags}
    return render_page(
        template,
        rules=rules,
        summary=describe_rules(rules),
        labels=list(rules.label_counts),
        words=listed(shown, neutral=False),
        neutral=listed(shown, neutral=True),
        generalised=listed(rules.shown(generalised=True), neutral=False),
        most_listed=_LISTED,
        examples=examples,
        breakdown=breakdown,
        tags=[tag for tag, _ in sum(breakdown.values(), Counter[str]()).most_common()],
        outcomes=[each for each in outcomes if each.rewrites],
        unverified=UNVERIFIED,
        **more,
    )
