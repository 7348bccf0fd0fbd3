"""Roles by place, for columns whose names say nothing. Most files go prompt, response, verdict."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, takewhile

import numpy as np

from premise.core import names
from premise.core.cells import mean_words
from premise.core.numbers import parse_numbers
from premise.core.schema import Field, OutcomeRule, Role
from premise.schema.kinds import Profile
from premise.tables.table import Table

OF_THE_OUTCOME = "about the outcome"

_BY_PRODUCT = re.compile("retriev|stderr|stdout")
"""A run makes these beside its answer."""
_WORDS_A_PROMPT = 5
"""A shorter text under an unknown name may be the heading of the next."""


def by_place(
    table: Table, fields: list[Field], profiles: Mapping[str, Profile], rule: OutcomeRule
) -> list[Field]:
    """`fields` are in the table's order, and those with unknown names are inputs so far."""
    if not (table.declared.tool or rule.pred):
        fields = _without_judges_work(fields)
    layout, is_ordered = _Layout(table, fields, profiles, rule), table.is_ordered
    placed: list[Field] = []
    for field in fields:
        is_free = not (field.named or field.name in rule.sources or table.declared.role(field.name))
        if is_free and field.role in ("input", "response"):
            field = _as(field, layout.role_of(field, placed if is_ordered else []))
        placed.append(field)
    return placed


@dataclass(frozen=True)
class _Layout:
    """What the whole table says about one of its columns."""

    table: Table
    fields: Sequence[Field]
    profiles: Mapping[str, Profile]
    rule: OutcomeRule

    def role_of(self, field: Field, earlier: Sequence[Field]) -> Role:
        """`earlier` are the columns before it, if their order means anything."""
        stems = names.stems_of(field.name)
        if stems == ["duration"] and self._words & names.RECORDING_WORDS:
            return "input"
        if field.role == "response":
            return "outcome" if self._is_named_after_outcome(field) else "response"
        if "actual" in names.words_of(field.name) and "expected" in self._words:
            return "response"
        if names.usual_role(field.name):
            return "input"
        if self._is_named_after_outcome(field):
            return "outcome"
        cells = self.profiles[field.name].cells
        if field.kind == "text" or (field.kind == "list" and _lists_texts(cells)):
            return self._role_of_text(field, earlier)
        return self._role_of_value(field, earlier)

    def _role_of_text(self, field: Field, earlier: Sequence[Field]) -> Role:
        stems, seen = {*names.stems_of(field.name)}, {each.role for each in earlier}
        if not any(_may_be_prompt(each) for each in self.fields if each != field):
            return "input"
        if names.is_of_a_model(field.name):
            return "response"
        if stems & names.EITHER_SIDE_WORDS:
            is_beside_output = field.kind == "list" and "response" in seen
            return "input" if self._came_with_prompt(field) and not is_beside_output else "response"
        if stems & names.REMARK_WORDS and seen & {"response", "outcome"}:
            return "outcome"
        since_prompt = list(dropwhile(lambda each: not _may_be_prompt(each), earlier))
        has_prompt = since_prompt or any(map(_is_prompt, self.fields))
        if field.kind == "list" or self._is_joined(field) or not has_prompt:
            return "input"
        if any(each.role == "response" for each in since_prompt or earlier):
            return "response"
        if self._has_response:
            return "input"
        # A gold text is there to be compared with a response, so there must be one.
        follows_gold = any(each.kind == "text" and names.is_gold(each.name) for each in earlier)
        return "response" if follows_gold or self._is_judged(field, since_prompt) else "input"

    def _is_judged(self, field: Field, earlier: Sequence[Field]) -> bool:
        """Whether it is the last text before the verdict, and no further part of the prompt."""
        rule, stems = self.rule, names.stems_of(field.name)
        verdict = rule.error or rule.correct or rule.score
        has_classes = any(e.kind == "category" and names.is_answer(e.name) for e in self.fields)
        if not verdict or has_classes or names.MATERIAL_WORDS.intersection(stems):
            return False
        later = self.fields[self.fields.index(field) + 1 :]
        # The verdict may be a condition, which begins with its column.
        between = list(takewhile(lambda each: not verdict.startswith(each.name), later))
        if len(between) == len(later) or any(
            e.kind == "text" and e.role == "input" for e in between
        ):
            return False
        texts = [each for each in earlier if _may_be_prompt(each)]
        # `ending_a` and `ending_b` are two of a kind, and so are the options `C` and `D`.
        is_sibling = any(names.stems_of(each.name)[:1] == stems[:1] for each in texts)
        is_option = len(field.name) == 1 and field.name.isupper()
        return not (is_sibling or is_option) and any(map(self._is_more_than_heading, texts))

    def _is_more_than_heading(self, field: Field) -> bool:
        if names.text_rank(field.name) is not None:
            return True
        is_long = mean_words(self.profiles[field.name].cells) >= _WORDS_A_PROMPT
        return is_long and names.HEADING_WORDS.isdisjoint(names.stems_of(field.name))

    def _role_of_value(self, field: Field, earlier: Sequence[Field]) -> Role:
        stems, seen = {*names.stems_of(field.name)}, {each.role for each in earlier}
        if field.kind not in ("number", "category") or self._is_joined(field):
            return "input"
        if stems & names.REMARK_WORDS and "outcome" in seen:
            return "outcome"
        if stems & names.LENGTH_WORDS and (measured := stems & names.EITHER_SIDE_WORDS):
            texts = [e for e in self.fields if {*names.stems_of(e.name)} == measured]
            return self._role_of_text(texts[0], []) if texts else "response"
        was_run = any(e.role == "response" and e.kind != "text" for e in self.fields)
        if stems & names.STEP_WORDS and (was_run or self._has_transcript) and not self.rule.pred:
            return "response"
        if "response" not in seen:
            return "input"
        if names.is_about_length(field.name) or names.is_of_a_model(field.name):
            return "response"
        # Fractions that follow the response are nearly always probabilities or further metrics.
        if not _are_fractions(self.profiles[field.name]):
            return "input"
        return "outcome" if any(each.name == self.rule.score for each in earlier) else "response"

    def _came_with_prompt(self, field: Field) -> bool:
        """Whether an answer, a solution or the like is the data set's, and not the model's."""
        if self._has_response or "premise" in self._words or self._is_joined(field):
            return True
        has_gold = any(names.is_gold(each.name) for each in self.fields)
        return field.name.lower() == "solution" and "problem" in self._words and not has_gold

    def _is_joined(self, field: Field) -> bool:
        """Whether it came in the prompt's file, and the outcome in another."""
        verdicts = [name for name in self.rule.sources[-1:] if name in self.table]
        own, *others = map(self.table.places_of, [field.name, *verdicts])
        prompts = (self.table.places_of(each.name) for each in self.fields if _is_prompt(each))
        return any(own is not each for each in others) and any(own is each for each in prompts)

    def _is_named_after_outcome(self, field: Field) -> bool:
        """As `jailbroken_by_guard` is after `jailbroken`: the same verdict from another judge."""
        sources = self.rule.error, self.rule.correct, self.rule.score
        verdicts = (each for each in self.fields if each.name in sources)
        alike = ({*names.words_of(each.name)} for each in verdicts if each.kind == field.kind)
        return any(len("".join(own)) > 2 and own < {*names.words_of(field.name)} for own in alike)

    @cached_property
    def _words(self) -> set[str]:
        return {word for each in self.fields for word in names.words_of(each.name)}

    @cached_property
    def _has_response(self) -> bool:
        written = (
            each.name
            for each in self.fields
            if _is_written_response(each)
            or (each.kind == "text" and names.is_of_a_model(each.name))
        )
        return self.rule.pred is not None or not all(map(_BY_PRODUCT.search, written))

    @cached_property
    def _has_transcript(self) -> bool:
        return any(each.kind == "transcript" for each in self.fields)


def _lists_texts(cells: Sequence[object]) -> bool:
    return mean_words([cell[0] for cell in cells if isinstance(cell, list) and cell]) >= 4


def _are_fractions(profile: Profile) -> bool:
    numbers = parse_numbers(profile.cells) if profile.kind == "number" else np.array([])
    return bool(((numbers > 0) & (numbers < 1)).any() and not (np.abs(numbers) > 1).any())


def _without_judges_work(fields: list[Field]) -> list[Field]:
    """What follows the model's response and then the judge's name was made by the judge."""
    places = [at for at, each in enumerate(fields) if names.is_judge(each.name)]
    if not places or not any(each.role == "response" for each in fields[: places[0]]):
        return fields
    return [
        _as(each, "outcome")
        if at > places[0] and names.usual_role(each.name) == "response" and not each.named
        else each
        for at, each in enumerate(fields)
    ]


def _is_prompt(field: Field) -> bool:
    is_known = field.named or names.usual_role(field.name) == "input"
    is_text = field.kind in ("text", "transcript") or names.text_rank(field.name) is not None
    return field.role == "input" and is_text and (is_known or field.kind == "transcript")


def _may_be_prompt(field: Field) -> bool:
    is_answer = names.EITHER_SIDE_WORDS.intersection(names.stems_of(field.name))
    is_open = not (is_answer or names.is_of_a_model(field.name))
    return _is_prompt(field) or (field.role == "input" and field.kind == "text" and is_open)


def _is_written_response(field: Field) -> bool:
    return field.role == "response" and field.kind in ("text", "transcript")


def _as(field: Field, role: Role) -> Field:
    return replace(field, role=role, reason=OF_THE_OUTCOME if role == "outcome" else None)
