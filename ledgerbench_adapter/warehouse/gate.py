"""The first of two guards: admit one query over visible relations, and nothing else."""

import re
from functools import lru_cache
from math import prod

from sqlglot import exp

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Project, Relation
from ledgerbench_adapter.sql.parse import is_stored, parse_statement
from ledgerbench_adapter.warehouse.base import TOO_LARGE, Warehouse
from ledgerbench_adapter.warehouse.engines import ENGINES, engine_speaking

# Most of any tree, so skipping them is most of the gate's speed.
_HARMLESS = frozenset({exp.Identifier, exp.Column, exp.Literal, exp.TableAlias, exp.And, exp.EQ})
_NOT_A_READ = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Lock, exp.Show, exp.NextValueFor)
# Functions that make rows from their arguments alone. Any other could read a file or a table.
_ROW_MAKERS = (exp.GenerateSeries, exp.GenerateDateArray, exp.Unnest, exp.Explode, exp.Inline)
_ROW_MAKER_NAMES = re.compile(
    r"range|generate_series|generate_subscripts|generator|unnest|flatten|explode|sequence|stack"
    r"|jsonb?_(each|tree|array_elements)(_text)?|(regexp_)?split_to_table|string_to_table"
)


def admit(sql: str, project: Project) -> str:
    """Return the SQL to run, or raise `QueryError` with the reason for refusing it.

    A table outside the default schema gets its schema spelt out, so that the warehouse reads
    the relation that was checked here and not another of the same name.
    """
    tree = parse_statement(sql, project.dialect)
    engine_speaking(project.dialect).check_text(sql)
    nodes = [node for node in tree.walk() if type(node) not in _HARMLESS]
    for node in nodes:
        _check_node(node, project.dialect)
    for cte in (node for node in nodes if isinstance(node, exp.CTE)):
        # The first branch of a recursive CTE reads the stored table of that name, if there is one.
        if cte.parent and cte.parent.args.get("recursive") and project.find_relation(cte.alias):
            _visible(exp.table_(cte.alias), project)
    tables = [node for node in nodes if isinstance(node, exp.Table) and is_stored(node)]
    edits = [
        edit for table in tables if (edit := _spell_out(table, _visible(table, project), project))
    ]
    for start, end, name in sorted(edits, reverse=True):
        sql = sql[:start] + name + sql[end:]
    return sql


def _check_node(node: exp.Expr, dialect: str) -> None:
    if isinstance(node, _NOT_A_READ):
        raise QueryError("only a plain SELECT is allowed")
    if _is_table_shorthand(node):
        raise QueryError(f"write `select * from {node.alias}`, not `table {node.alias}`")
    if isinstance(node, exp.QueryTransform):
        raise QueryError("a query may not run a script")
    # An engine builds a constant as it plans, several times over and outside its memory limit.
    if _length_spelt_out(node) > limits.MAX_ROW_BYTES:
        raise QueryError(TOO_LARGE)
    if isinstance(node, exp.ModelAttribute):
        raise QueryError("a query may not call a model")
    if isinstance(node, exp.Func):
        name = _qualified_name(node)
        if _is_refused(name, tuple(ENGINES)):
            raise QueryError(f"the function {name} is not allowed")
    if isinstance(node, exp.Table | exp.Lateral | exp.TableFromRows):
        source = node.this
        if isinstance(source, (exp.Identifier, exp.Query, exp.Values, *_ROW_MAKERS)):
            return
        # Only the warehouse knows the tables behind one: see `check_functions`.
        if isinstance(source, exp.SemanticView) and dialect == "snowflake":
            return
        name = _function_name(source) if isinstance(source, exp.Func) else ""
        if not _ROW_MAKER_NAMES.fullmatch(name):
            raise QueryError(f"{name or node.sql()} is not a table of this project")


@lru_cache(maxsize=1_024)
def _is_refused(function: str, engines: tuple[type[Warehouse], ...]) -> bool:
    return any(engine.refuses(function) for engine in engines)


def _length_spelt_out(node: exp.Expr) -> float:
    """Roughly how long a text `repeat` or a padding makes, where constants say so."""
    if not isinstance(node, exp.Repeat | exp.Pad):
        return len(node.name) if node.is_string else 1
    count = node.args.get("times") or node.expression
    if count is None or count.find(exp.Column):
        return 1
    times = prod(float(each.name) for each in count.find_all(exp.Literal) if each.is_number)
    return times * _length_spelt_out(node.this) if isinstance(node, exp.Repeat) else times


def _is_table_shorthand(node: exp.Expr) -> bool:
    """sqlglot takes the query `(table name)` for a column called "table", with an alias."""
    if not isinstance(node, exp.Alias) or isinstance(node.parent, exp.Select):
        return False
    return isinstance(node.this, exp.Column) and node.this.sql(comments=False).lower() == "table"


def _function_name(function: exp.Func) -> str:
    return (function.name if isinstance(function, exp.Anonymous) else function.sql_name()).lower()


def _qualified_name(function: exp.Func) -> str:
    """With the name before the dot, as in `cortex.complete`."""
    dot = function.parent
    if isinstance(dot, exp.Dot) and dot.expression is function:
        return f"{dot.this.name.lower()}.{_function_name(function)}"
    return _function_name(function)


def _visible(table: exp.Table, project: Project) -> Relation:
    relation = project.find_relation(table.name, table.db, table.catalog)
    # One message for both, so that an agent cannot probe for hidden relations.
    if relation is None or relation.hidden:
        name = ".".join(part.name for part in table.parts)
        raise QueryError(f"{name} is not a table of this project")
    return relation


def _spell_out(
    table: exp.Table, relation: Relation, project: Project
) -> tuple[int, int, str] | None:
    schema = (table.db or project.default_schema).lower()
    database = (table.catalog or project.default_database or "").lower()
    if (database, schema) == ((relation.database or "").lower(), relation.schema.lower()):
        return None
    first, last = table.parts[0].meta, table.parts[-1].meta
    if "start" not in first or "end" not in last:
        raise QueryError(f"write {table.name} in full, as {relation.sql_name}")
    return first["start"], last["end"] + 1, relation.sql_name
