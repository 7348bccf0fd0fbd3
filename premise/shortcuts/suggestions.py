"""Replacements made from the rules themselves, which nobody has verified."""

from collections.abc import Iterator
from os import PathLike

from premise.errors import InputError
from premise.shortcuts.replacements import Replacement, match_article
from premise.shortcuts.results import RuleSet
from premise.shortcuts.rules import Rule
from premise.shortcuts.wordnet import WordNet

_NAMES_AND_NUMBERS = {"PROPN", "NUM"}


def suggest_replacements(
    rules: RuleSet, *, per_label: int = 10, wordnet: str | PathLike[str] | None = None
) -> list[Replacement]:
    """Automatic, unverified replacements for each label's most significant sequences.

    A word's synonym should keep the prediction, whether it leaves the rule or enters it. An
    antonym, a dropped "not" or a like rule of another label should flip it. The rules must have
    been mined with universal tags. `wordnet` is the folder of WordNet 3's database, by default
    WNSEARCHDIR or where Debian's wordnet-base puts it.
    """
    shown = [rule for rule in rules.shown() if rule.significant or not rule.neutral]
    if shown and not any(set(rule.tags) & set(WordNet.FILES) for rule in shown):
        raise InputError(
            "automatic rewrites need universal tags such as ADV and VERB; "
            "mine with --tagger (tags=True in Python)"
        )
    lexicon = WordNet(wordnet)
    # Swapping a name or a number changes the topic, which neither keeps nor flips the meaning.
    usable = [rule for rule in shown if not _NAMES_AND_NUMBERS & set(rule.tags)]
    usable.sort(key=lambda rule: rule.p_value)
    found: dict[tuple[str, str], Replacement] = {}
    for label in rules.label_counts:
        opposites = [rule for rule in usable if rule.label != label]
        for rule in [rule for rule in usable if rule.label == label][:per_label]:
            for replacement in (*_by_word(rule, lexicon), *_by_opposite_rule(rule, opposites)):
                found.setdefault((replacement.old, replacement.new), replacement)
    return list(found.values())


def _by_word(rule: Rule, lexicon: WordNet) -> Iterator[Replacement]:
    def swapped(position: int, *words: str) -> str:
        before = " ".join([*rule.sequence[:position], ""])
        after = " ".join([*words, *rule.sequence[position + 1 :]])
        return (match_article(before, rule.sequence[position], after) + after).strip()

    for position, (word, tag) in enumerate(zip(rule.sequence, rule.tags, strict=True)):
        if word == "not":
            yield Replacement(str(rule), swapped(position), "flip", "antonym")
        if antonym := lexicon.antonym(word, tag):
            yield Replacement(str(rule), swapped(position, antonym), "flip", "antonym")
        if synonym := lexicon.synonym(word, tag):
            yield Replacement(str(rule), swapped(position, synonym), "keep", "synonym")
            yield Replacement(swapped(position, synonym), str(rule), "keep", "synonym")


def _by_opposite_rule(rule: Rule, opposites: list[Rule]) -> Iterator[Replacement]:
    """A rule of another label with the same tags and a word in common; the most such words win."""

    def in_common(opposite: Rule) -> int:
        return sum(map(str.__eq__, opposite.sequence, rule.sequence))

    alike = [
        opposite for opposite in opposites if opposite.tags == rule.tags and in_common(opposite)
    ]
    if alike:
        yield Replacement(str(rule), str(max(alike, key=in_common)), "flip", "opposite rule")
