"""What a query does with the things in its reach."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ledgerbench_adapter.english.currencies import CURRENCY_CODES, find_currencies
from ledgerbench_adapter.english.nouns import noun_of
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.roles import is_about_currency, is_identifier
from ledgerbench_adapter.sql.effects import Measure, analyse_effects
from ledgerbench_adapter.sql.effects.filters import OTHER, column_of, name_of, show_value
from ledgerbench_adapter.sql.effects.terms import ColumnKey, Term
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.recent import per_query

MIXED = "mixed"
"""Amounts are added up in whatever currency each is in."""


class Facts:
    def __init__(self, sql: str, project: Project) -> None:
        """Raises `QueryError` where `sql` cannot be understood."""
        self.sql, self.project = sql, project
        self.effects = analyse_effects(sql, project)
        # A label beside the figures measures nothing.
        measures = self.effects.measures
        self.measures = [each for each in measures if each.functions] or list(measures)

    @cached_property
    def compared(self) -> dict[ColumnKey, list[Any]]:
        """Each tested column, with the constants that it is held against, NULL among them."""
        found: dict[ColumnKey, list[Any]] = {}
        for filters in (each.filters for each in self.measures):
            for key in filters.columns:
                nulls = [None] if filters.tests_null(key) else []
                found.setdefault(key, []).extend([*filters.constants(key), *nulls])
        return found

    @cached_property
    def filtered(self) -> frozenset[ColumnKey]:
        """The tested columns other than dates."""
        return frozenset(e for e in self.compared if not column_of(self.project, e).is_temporal)

    @cached_property
    def beyond_the_period(self) -> list[Term]:
        """The conditions, joins among them, other than those that set known days."""
        dated = [e for m in self.measures for b in m.bounds if b.decided for e in b.tests]
        return [e for m in self.measures for e in m.conditions if e not in dated or e.has("is")]

    @cached_property
    def measured(self) -> frozenset[ColumnKey]:
        return frozenset(key for each in self.measures for key in each.columns)

    @cached_property
    def unfollowed(self) -> frozenset[ColumnKey]:
        """Columns that may choose rows in a way that evaluation does not show.

        The agent may read one group of several, or test a column inside `having`.
        """
        conditions = [each for measure in self.measures for each in measure.conditions]
        parts = (part for each in conditions for part in each.walk())
        inner = [part for part in parts if part.op in ("aggregate", "rank")]
        return self.effects.groups | {field.key for each in inner for field in each.fields}

    @cached_property
    def grain_faults(self) -> frozenset[str]:
        report = check_grain(parse_query(self.sql, self.project))
        return frozenset(each.code for each in report.findings if each.status == "fail")

    @cached_property
    def unit(self) -> str | None:
        """The relation whose rows it counts, if it counts."""
        return next((each for m in self.measures if m.counts for each in self.units(m)), None)

    def units(self, measure: Measure) -> list[str | None]:
        """The relations of which a count takes each row once. None is one that is not known."""
        terms = measure.values if measure.distinct else measure.unique_on
        if keys := [field.key for term in terms for field in term.value_fields()]:
            return [self.identified_by(key) for key in keys]
        return [read.relation for read in measure.reads[:1]]

    def multiplies(self, measure: Measure) -> bool:
        """Whether it joins a table that has several rows for each of its first table's."""
        first, *joined = [each.relation for each in measure.reads] or [""]
        links = self.project.relationships
        children = (each for each in links if each.parent == first and each.child in joined)
        return any(not self._is_key(each.child, each.child_column) for each in children)

    def _is_key(self, relation: str, column: str) -> bool:
        return any(each.columns == (column,) for each in self.project.relations[relation].keys)

    def identified_by(self, key: ColumnKey) -> str | None:
        relations = self.project.relations
        for link in self.project.relationships:
            if (link.child, link.child_column) == key:
                return link.parent
        owners = [relations[key[0]]] if key[0] in relations else []
        owners += [e for e in self.project.visible if noun_of(e.identifier) == noun_of(key[1])]
        return next((each.id for each in owners if self._is_key(each.id, key[1])), None)

    def currency_of(self, measure: Measure) -> str | None:
        """A code, `MIXED`, or None where it is not known, as after a conversion."""
        keys = [key for key in measure.columns if column_of(self.project, key).is_numeric]
        relation = self.project.relations.get(keys[0][0]) if len(keys) == 1 else None
        if relation is None:
            return None
        column = column_of(self.project, keys[0])
        if suffixes := CURRENCY_CODES.intersection(column.name.split("_")[1:]):
            return min(suffixes).upper()
        if len(described := {code for _, code in find_currencies(column.description)}) == 1:
            return described.pop()
        named = (each.name for each in relation.columns if is_about_currency(each.name))
        if not (name := column.currency_column or next(named, None)):
            has_a_twin = any(relation.column(f"{column.name}_{e}") for e in CURRENCY_CODES)
            return MIXED if has_a_twin else None
        key = relation.id, name
        if key in self.effects.groups:
            return None
        kept = measure.filters.kept(key)
        return str(kept[0]).upper() if len(kept) == 1 and kept != [OTHER] else MIXED

    def name(self, key: ColumnKey) -> str:
        return name_of(self.project, key)


@per_query
def facts_of(sql: str, project: Project) -> Facts:
    return Facts(sql, project)


def describe_query(sql: str, project: Project) -> list[str]:
    """One line for each figure of the result: what it measures, and of which rows."""
    try:
        facts = facts_of(sql, project)
    except QueryError:
        return []
    if facts.effects.is_opaque:
        return []
    lines = (
        f"{'subtracts ' if each.sign < 0 else ''}{each}{f' as {each.role}' if each.role else ''}: "
        + ("; ".join(_restrictions(each, facts)) or "of all rows")
        for each in facts.measures
    )
    return list(dict.fromkeys(lines))


def _restrictions(measure: Measure, facts: Facts) -> Iterator[str]:
    filters = measure.filters
    yield from (f"{facts.name(each.column)} is {each}" for each in measure.bounds)
    for pick in filters.picks:
        yield f"only the {'last' if pick.greatest else 'first'} {facts.name(pick.field.key)}"
    for key in filters.columns:
        if filters.is_date(key) or is_identifier(key[1]):
            continue
        if column_of(facts.project, key).accepted_values or OTHER not in filters.kept(key):
            yield f"{facts.name(key)} is {' or '.join(map(show_value, filters.kept(key)))}"
        else:
            yield from filter(None, map(_written, filters.tests(key)))


def _written(condition: Term) -> str:
    return condition.node.sql(comments=False) if condition.node else ""
