"""A semantic model's rows as a person would reach them: its table, with LEFT JOINs to parents.

    rows = Rows(definitions, model, relation, table_of)
    rows.condition("{{ Dimension('borrower__region') }} = 'North'")   # borrowers.region = 'North'
    rows.source   # loans AS loans LEFT JOIN borrowers AS borrowers ON ...

Whatever takes more than that raises `NotPlainError`, and is MetricFlow's to plan.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.generators import bigquery, duckdb, redshift

from ledgerbench_adapter.english.periods import GRAINS
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.gold import filters
from ledgerbench_adapter.gold.definitions import Definitions
from ledgerbench_adapter.gold.expressions import closed, in_time_zone, operand, with_columns
from ledgerbench_adapter.project.dimensions import MAX_HOPS
from ledgerbench_adapter.project.expressions import column_family, is_plain_name, uncast
from ledgerbench_adapter.project.metrics import SemanticModel
from ledgerbench_adapter.project.model import Relation
from ledgerbench_adapter.warehouse.engines import engine_speaking

# sqlglot lists the reserved words of only some engines, so a word that any of them has is quoted.
_RESERVED = {word.lower() for word in sqlglot.Tokenizer.KEYWORDS}.union(
    bigquery.BigQueryGenerator.RESERVED_KEYWORDS,
    duckdb.DuckDBGenerator.RESERVED_KEYWORDS,
    redshift.RedshiftGenerator.RESERVED_KEYWORDS,
)
_Path = tuple[tuple[str, SemanticModel], ...]
"""Each entity that is joined on, and the model that it leads to."""


class NotPlainError(InputError):
    pass


@dataclass(frozen=True)
class _Table:
    relation: Relation
    alias: str
    sql: str
    """How it stands in FROM."""
    key: str = ""
    """Of a parent: a column that is NULL where a row has none."""


class Rows:
    """A parent is joined when one of its columns is first asked for."""

    def __init__(
        self,
        definitions: Definitions,
        model: SemanticModel,
        relation: Relation,
        table_of: Callable[[Relation], str],
        source: str = "",
    ) -> None:
        """`source` is a subquery to read in place of the relation."""
        self._definitions, self._model, self._table_of = definitions, model, table_of
        self._dialect = definitions.project.dialect
        self._tables: dict[tuple[str, ...], _Table] = {}
        alias = self._new_alias(relation)
        self._own = _Table(relation, alias, f"{source or table_of(relation)} AS {alias}")
        self._tables[()] = self._own

    @property
    def source(self) -> str:
        return "\n".join(self._tables[path].sql for path in sorted(self._tables))

    def own(self, sql: str) -> str:
        """An expression over the model's own columns, with each named after its table."""
        return self._qualified(self._own, sql)

    def condition(self, template: str) -> str:
        calls = filters.calls(template)
        columns = {f"ledgerbench_call_{n}": self.called(each) for n, each in enumerate(calls)}
        names = iter(columns)
        return self._qualified(
            self._own, filters.replace_calls(template, lambda _: next(names)), columns
        )

    def attribute(self, name: str) -> str:
        """A dimension or an entity by its full name, which may end in a grain."""
        stem, grain = self._definitions.split_grain(name)
        *entities, last = stem.split("__")
        paths = [
            path
            for path in self._paths(self._model, entities)
            if last in _attribute_names(path[-1][1] if path else self._model)
        ]
        if len(paths) != 1:
            raise NotPlainError(f"{stem} is not reached by one plain join.")
        model, table = paths[0][-1][1] if paths[0] else self._model, self._joined(paths[0])
        dimension = next((each for each in model.dimensions if each.name == last), None)
        if dimension is None or not dimension.is_time:
            if grain:
                raise NotPlainError(f"{stem} is not a time dimension, so it has no {grain}.")
            return self._read(table, dimension.expr if dimension else model.key_of(last))
        zone = self._definitions.project.conventions.reporting_timezone
        local = in_time_zone(dimension.expr, table.relation, zone, self._dialect)
        stored = dimension.granularity or "day"
        return self.truncated(self._read(table, local), stored, grain or stored)

    def truncated(self, sql: str, stored: str, grain: str) -> str:
        """A time that is declared at the grain `stored`, cut to `grain`."""
        if stored not in GRAINS or grain not in GRAINS[GRAINS.index(stored) :]:
            raise NotPlainError(f"it does not go by {grain}.")
        return engine_speaking(self._dialect).truncated(sql, grain)

    def snapshot(self, time: str, grain: str) -> str:
        """Which snapshot a row is of, given the expression that dates it."""
        is_date = is_plain_name(time) and (
            column_family(self._own.relation, uncast(time), self._dialect) == "date"
        )
        own = self.own(time)
        return own if is_date and grain == "day" else self.truncated(own, grain, grain)

    def called(self, call: str) -> str:
        """What one call in a filter reads."""
        full = self._definitions.full_filter(call, self._model.name)
        found = self._definitions.called_attribute(full, self._model.name)
        # Without the name, since a dimension may be called `month`.
        grains = filters.words_in(filters.with_name(full, "", [])) - {""}
        is_known = found and (found.dimension is None) == (filters.function_of(full) == "Entity")
        if not is_known or "date_part" in full or not grains <= {*GRAINS}:
            raise NotPlainError(f"{call} is no plain dimension.")
        return self.attribute("__".join([filters.name_in(full), *grains]))

    def _paths(self, model: SemanticModel, entities: list[str]) -> Iterator[_Path]:
        """Every way to follow the entities from the measured model, or from one on the way."""
        own = {model.primary_entity, *(e.name for e in model.entities if e.type != "foreign")}
        if not entities:
            yield ()
        elif entities[0] in own:
            # A model's own key, wherever it stands in a name, may also mean no join at all.
            yield from self._paths(model, entities[1:])
        if 0 < len(entities) <= MAX_HOPS and entities[0] in (e.name for e in model.entities):
            for parent in self._definitions.models_by_key.get(entities[0], ()):
                if parent is not model and parent is not self._model:
                    for rest in self._paths(parent, entities[1:]):
                        yield (entities[0], parent), *rest

    def _joined(self, path: _Path) -> _Table:
        place = tuple(f"{entity} {model.name}" for entity, model in path)
        if place in self._tables:
            return self._tables[place]
        child, (entity, model) = self._joined(path[:-1]), path[-1]
        relation = self._definitions.relation(model.name)
        is_natural = any(each.type == "natural" for each in model.entities)
        before = [self._model, *(each for _, each in path[:-1])]
        if is_natural or self._definitions.joins_on_time(model, before):
            raise NotPlainError(f"{model.name} is not reached by one plain join.")
        alias, key = self._new_alias(relation), model.key_of(entity)
        own_key = self._qualified(_Table(relation, alias, ""), key)
        child_key = self._read(child, before[-1].key_of(entity))
        on = f"{operand(own_key)} = {child_key}"
        sql = f"LEFT JOIN {self._table_of(relation)} AS {alias} ON {on}"
        self._tables[place] = _Table(relation, alias, sql, own_key if is_plain_name(key) else "")
        return self._tables[place]

    def _read(self, table: _Table, sql: str) -> str:
        """A parent's expression is worked out before the join: with no parent, it is NULL."""
        qualified = self._qualified(table, sql)
        if table is self._own or (is_plain_name(sql) and qualified != sql.strip()):
            return operand(qualified)
        if not table.key:
            raise NotPlainError(f"the key of {table.relation.name} is no column.")
        return f"CASE WHEN {table.key} IS NOT NULL THEN {closed(qualified)} END"

    def _qualified(self, table: _Table, sql: str, known: dict[str, str] | None = None) -> str:
        def named(name: str, written: str) -> str | None:
            # In `loan.term`, `loan` may be the table, or a column that is named like it.
            if name == table.relation.identifier.lower() and f"{written}." in sql:
                return None
            own = f"{table.alias}.{written}" if table.relation.column(name) else None
            return (known or {}).get(name, own)

        if (qualified := with_columns(sql, self._dialect, named)) is None:
            raise NotPlainError(f"this is no plain expression on {table.relation.name}: {sql}")
        return qualified

    def _new_alias(self, relation: Relation) -> str:
        name = relation.identifier
        used = [each.relation.identifier.lower() for each in self._tables.values()]
        namesakes = used.count(name.lower())
        return alias_for(f"{name}_{namesakes + 1}" if namesakes else name, self._dialect)


@lru_cache(maxsize=4096)
def alias_for(name: str, dialect: str) -> str:
    return exp.to_identifier(name, quoted=name.lower() in _RESERVED or None).sql(dialect)


def _attribute_names(model: SemanticModel) -> set[str]:
    return {each.name for each in model.dimensions} | {each.name for each in model.entities}
