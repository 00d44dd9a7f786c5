"""What every check is given."""

from collections.abc import Iterable
from functools import cached_property

from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.faithfulness.text.clauses import Clause
from ledgerbench_adapter.grading.faithfulness.vocabulary.project import (
    codes_among,
    literals_in,
    table_words,
    vocabulary_around,
    words_around,
)
from ledgerbench_adapter.grading.faithfulness.vocabulary.senses import (
    SYNONYM,
    Sense,
    content,
    value_phrases,
)
from ledgerbench_adapter.language.roots import Phrase
from ledgerbench_adapter.language.spans import Calendar
from ledgerbench_adapter.project.model import Column
from ledgerbench_adapter.sql.effects import Effects
from ledgerbench_adapter.sql.effects.filters import column_of, is_flag, is_temporal, name_of
from ledgerbench_adapter.sql.effects.terms import ColumnKey


class Context:
    """One answer's SQL, and the words in which it can be described."""

    def __init__(self, case: Case, effects: Effects) -> None:
        self.case = case
        self.project = case.project
        self.effects = effects
        self.measures = effects.measures
        self.vocabulary = vocabulary_around(case.project, effects.relations)
        self.filtered = {key for each in self.measures for key in each.filters.columns}
        self.measured = {key for each in self.measures for key in each.columns}
        self.used = self.filtered | self.measured
        self._names_used = {name for _, name in self.used}
        self.dated = {bounds.column for each in self.measures for bounds in each.bounds}
        self.claimed: set[ColumnKey] = set()
        """The columns whose filters some sentence has been found to speak of."""
        conventions = case.project.conventions
        self.calendar = Calendar(
            conventions.fiscal_year_start_month, conventions.fiscal_year_named_by
        )
        self.names_dates = False
        """Some sentence states the period in dates."""
        self.sole_clause: Clause | None = None
        """The sentence in hand, where it has one clause only."""

    def column(self, key: ColumnKey) -> Column:
        return column_of(self.project, key)

    def name(self, key: ColumnKey) -> str:
        return name_of(self.project, key)

    def nouns(self, relation: str) -> frozenset[str]:
        return table_words(self.project, relation)

    def dates_of(self, relations: Iterable[str]) -> list[ColumnKey]:
        return [
            (each, column.name)
            for each in relations
            for column in filter(is_temporal, self.project.relations[each].columns)
        ]

    def is_name(self, word: str) -> bool:
        return word in self.vocabulary.names or word in self._names_used

    def columns_named(self, name: str) -> list[ColumnKey]:
        """For `column` or `table.column`; those that the SQL uses come first."""
        *path, last = name.split(".")
        relations = [self.project.relations.get(each) for each in sorted(self.effects.relations)]
        found = [(each.id, last) for each in relations if each and each.column(last)]
        found += [key for key in self.used if key[1] == last]
        if path or not found:
            found += self.vocabulary.spelt.get(last, ())
        if path and (table := self.project.find_relation(path[-1])):
            found = [(table.id, last)] if table.column(last) else found
        elif path:
            found = [
                key for key in found if self.name(key).lower() == ".".join([path[-1], last])
            ] or found
        return sorted(dict.fromkeys(found), key=lambda key: key not in self.used)

    def senses(self, phrase: Phrase) -> list[Sense]:
        return [*self.vocabulary.senses.get(phrase, ()), *self._literal_senses.get(phrase, ())]

    @cached_property
    def value_openers(self) -> frozenset[str]:
        literal = [phrase[0] for phrase in self._literal_senses]
        return (
            self.vocabulary.value_openers.union(literal)
            if literal
            else self.vocabulary.value_openers
        )

    @cached_property
    def known_words(self) -> frozenset[str]:
        """Words for the things that the SQL reads, which therefore restrict nothing further."""
        found = set(words_around(self.project, self.effects.relations))
        for key in self.used:
            found.update(content(key[1]), content(self.column(key).description))
        return frozenset(found)

    @cached_property
    def codes(self) -> list[Sense]:
        """Upper-case values of the tables that are read, which no description explains."""
        return [
            each
            for each in dict.fromkeys(self.vocabulary.codes + codes_among(self._literal_senses))
            if each.column[0] in self.effects.relations
            if each.values[0] not in self.column(each.column).description
        ]

    @cached_property
    def short_values(self) -> dict[str, list[Sense]]:
        """Those of filtered columns that may be initials, by their first letter."""
        found: dict[str, list[Sense]] = {}
        for key in sorted(self.filtered):
            for value in self.column(key).accepted_values:
                if value.isalpha() and (len(value) == 3 or (len(value) == 4 and value.isupper())):
                    found.setdefault(value[0].lower(), []).append(Sense(key, (value,), SYNONYM))
        return found

    @cached_property
    def question_words(self) -> frozenset[str]:
        return frozenset(content(self.case.item.question))

    @cached_property
    def _literal_senses(self) -> dict[Phrase, list[Sense]]:
        """Values that the SQL or gold names, for columns that list none or miss them."""
        values: dict[ColumnKey, list[str]] = {}
        for measure in self.measures:
            for key in measure.filters.columns:
                if not measure.filters.is_date(key) and not is_flag(self.column(key)):
                    texts = [
                        each for each in measure.filters.constants(key) if isinstance(each, str)
                    ]
                    values.setdefault(key, []).extend(each.strip("%") for each in texts)
        if recipe := self.case.item.gold:
            for name, texts in literals_in("\n".join([recipe.sql or "", *recipe.where])).items():
                for key in self.columns_named(name)[:1]:
                    values.setdefault(key, []).extend(t for t in texts if not t[:4].isdigit())
        found: dict[Phrase, list[Sense]] = {}
        for key, texts in values.items():
            accepted = self.column(key).accepted_values
            for text in dict.fromkeys(texts):
                if not any(text.lower() in each.lower() for each in accepted):
                    for phrase, strength in value_phrases(text):
                        found.setdefault(phrase, []).append(Sense(key, (text,), strength))
        return found
