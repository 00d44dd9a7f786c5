"""A stored relation, with the rules that its declarations give."""

from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.model import BEHIND_SURROGATE, Key, Project, Relation
from ledgerbench_adapter.project.roles import TEMPORAL
from ledgerbench_adapter.sql.grain.conditions import require
from ledgerbench_adapter.sql.grain.facts import Fact, imply
from ledgerbench_adapter.sql.grain.scope import Analysis, Scope
from ledgerbench_adapter.sql.grain.tables import Columns, Rows, Table, Unit, single_unit
from ledgerbench_adapter.sql.grain.values import Snapshot, Value, obscure, sourced
from ledgerbench_adapter.sql.grain.variables import (
    FINER,
    Edge,
    KeyOf,
    Periods,
    Variable,
    determined_by,
    truncate,
)


def read_stored(relation: Relation, analysis: Analysis) -> Table:
    row = Fact()
    filled, identifying = _key_columns(relation.id, analysis.plan.project)

    def read(name: str) -> Value:
        variable, column = determined_by(row), relation.column(name)
        family = column.family if column else "other"
        variable.temporal = family in TEMPORAL
        variable.grain = "day" if family == "date" else None
        variable.boolean = family == "boolean"
        variable.accepted = column.accepted_values if column else ()
        variable.identifying = name in identifying
        variable.filled.known = name in filled or bool(column and column.not_null)
        return Value(variable, sourced(f"{relation.name}.{name}", row))

    columns = Columns(tuple(c.name for c in relation.columns), read, not relation.columns)
    table = Table(Rows(row, units=(Unit((row,), (), relation, columns),)), columns, relation.name)
    keyless = None
    if not relation.keys and not relation.history:
        keyless = analysis.doubt("no_key", f"{relation.name} has no declared key", table)
        imply((keyless,), row)
    for key in relation.keys:
        _declare_key(key, table, analysis)
        if len(key.columns) == 1 and not key.where and not key.broken:
            _mark_key(relation, key.columns[0], columns)
    _declare_history(relation, table, analysis)
    _declare_snapshots(relation, table, analysis.plan.project, keyless)
    return table


def read_unknown(name: str, reason: str, analysis: Analysis) -> Table:
    """A table of which nothing is known, not even its columns."""
    row = Fact()
    imply((analysis.doubt("not_understood", reason),), row)

    def read(_: str) -> Value:
        return obscure(reason)._replace(variable=determined_by(row))

    return Table(single_unit(row), Columns((), read, is_open=True), name)


@lru_cache(maxsize=1_024)
def _key_columns(relation_id: str, project: Project) -> tuple[set[str], set[str]]:
    """The parts of keys that hold no NULL, and those of the relation's only key."""
    keys = [key for key in project.relations[relation_id].keys if not key.where and not key.broken]
    filled = {name for key in keys for name in key.columns if name not in key.holds_null}
    declared = [key for key in keys if key.origin != BEHIND_SURROGATE]
    return filled, set(declared[0].columns) if len(declared) == 1 else set()


def _declare_key(key: Key, table: Table, analysis: Analysis) -> None:
    values = [table.columns.get(name) for name in key.columns]
    if None in values:
        return
    premises = [value.variable.same for value in values if value]
    premises += [table.columns[name].variable.filled for name in key.holds_null]
    described = f"the key of {table.name} on {', '.join(key.columns)}"
    if key.broken:
        premises.append(analysis.doubt("broken_key", f"the data breaks {described}"))
    if key.where:
        condition = _parse_condition(key.where, analysis.plan.project.dialect)
        if condition and all(table.columns.get(c.name) for c in condition.find_all(exp.Column)):
            premises += require(condition, Scope(analysis, tables={"": table.columns}))
        else:
            says = f"the condition of {described} is not understood"
            premises.append(analysis.doubt("not_understood", says))
    imply(premises, table.rows.same)


def _mark_key(relation: Relation, name: str, columns: Columns) -> None:
    if value := columns.get(name):
        value.variable.key_of = KeyOf(
            (relation.id, name),
            lambda: {other: each.variable for other, each in columns.seen.items()},
            lambda other: columns[other].variable,
        )


@lru_cache(maxsize=256)
def _parse_condition(where: str, dialect: str) -> exp.Expr | None:
    try:
        condition = sqlglot.parse_one(where, dialect=dialect)
    except SqlglotError:
        return None
    if condition.find(exp.Query, exp.AggFunc, exp.Window):
        return None
    for column in condition.find_all(exp.Column):
        column.set("table", None)
        column.set("this", exp.to_identifier(column.name.lower()))
    return condition


def _declare_history(relation: Relation, table: Table, analysis: Analysis) -> None:
    history = relation.history
    if not history:
        return
    values = [table.columns.get(n) for n in (history.valid_from, history.valid_to, *history.entity)]
    if None in values:
        return
    start, end, *entity = (value.variable for value in values if value)
    nullable = {name for key in relation.keys for name in key.holds_null} & set(history.entity)
    premises = [each.same for each in entity]
    premises += [table.columns[name].variable.filled for name in nullable]
    if any(key.broken and set(history.entity) <= set(key.columns) for key in relation.keys):
        says = f"the data breaks a key of the history {relation.name}"
        premises.append(analysis.doubt("broken_key", says))
    daily = bool(start.grain and end.grain)
    periods = Periods(tuple(premises), table.rows.same, daily, relation.kind == "snapshot")
    for variable in (start, end):
        variable.temporal = True
        variable.edges += (Edge(periods, is_end=variable is end),)
        # Two periods with one start, or one end, would overlap.
        imply((*premises, variable.same), table.rows.same)


def _declare_snapshots(
    relation: Relation, table: Table, project: Project, keyless: Fact | None
) -> None:
    columns = table.columns
    for declared in relation.semi_additive:
        time = columns.get(declared.time_column)
        if time is None:
            continue
        holders = _holders(relation, declared.time_column, project) | set(declared.groupings)
        variables = [value.variable for name in holders if (value := columns.get(name))]
        holder = tuple(fact for each in variables for fact in (each.same, each.filled))
        moment = _moment(time.variable, _granularity(relation.id, declared.time_column, project))
        for name in declared.columns:
            if value := columns.get(name):
                label = f"{relation.name}.{name}"
                snapshot = Snapshot(label, declared.time_column, moment, holder, keyless)
                terms = tuple(t._replace(snapshots=(*t.snapshots, snapshot)) for t in value.terms)
                columns.seen[name] = value._replace(terms=terms)


def _holders(relation: Relation, time_column: str, project: Project) -> set[str]:
    """What a balance is the balance of: the rest of a key with the time in it."""
    for key in relation.keys:
        if time_column in key.columns and not key.where:
            return set(key.columns) - {time_column}
    pointing = {r.child_column for r in project.relationships if r.child == relation.id}
    alone = {key.columns[0] for key in relation.keys if len(key.columns) == 1}
    return pointing - alone - {time_column}


@lru_cache(maxsize=1_024)
def _granularity(relation_id: str, time_column: str, project: Project) -> str:
    for model in project.semantic_models.values():
        for dimension in model.dimensions if model.relation == relation_id else ():
            if dimension.expr.lower() == time_column and dimension.granularity:
                return dimension.granularity.lower()
    return "day"


def _moment(time: Variable, granularity: str) -> Fact:
    """Both rows belong to one snapshot, of which there is one in each day, month or the like."""
    moment = Fact()
    imply((time.same,), moment)
    if granularity in FINER:
        time.temporal = True
        time.snapshot = (granularity, moment)
        imply((truncate(time, granularity).same,), moment)
        if time.grain:
            imply((moment,), time.same)
    return moment
