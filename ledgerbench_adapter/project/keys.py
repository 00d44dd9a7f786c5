"""Every way in which a dbt project declares a key or a type 2 history.

Where a unique column is a hash of others in its model, those are unique together too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.project.artifacts import Constraint, DataTest, Node
from ledgerbench_adapter.project.expressions import (
    column_names,
    columns_in,
    is_plain_name,
    parse_expression,
)
from ledgerbench_adapter.project.model import BEHIND_SURROGATE, Column, History, Key

# Tests that assert uniqueness, with the arguments that may hold their columns.
_UNIQUENESS_TESTS = {
    "unique": ("column_name",),
    "unique_where": ("column_name",),
    "grain": ("columns",),
    "unique_combination_of_columns": ("combination_of_columns",),
    "expect_column_values_to_be_unique": ("column_name",),
    "expect_compound_columns_to_be_unique": ("column_list",),
    "primary_key": ("column_names", "column_name"),
    "unique_key": ("column_names", "column_name"),
}

_BOUND_WORDS = {
    "from": ("to", "until", "till", "through", "thru"),
    "start": ("end", "stop"),
    "starts": ("ends",),
    "started": ("ended",),
    "begin": ("end",),
    "effective": ("expiry", "expiration", "end"),
}
_CURRENT_ROWS = re.compile(r"current|latest|is_active", re.IGNORECASE)

_HASHING = re.compile(r"\b(md5|sha\d*|hash|farm_fingerprint)\s*\(", re.IGNORECASE)
# None of these is random, reads another row, or makes a NULL that a test would skip.
_OF_ITS_ROW = (
    *(exp.MD5, exp.MD5Digest, exp.SHA, exp.SHA2, exp.FarmFingerprint, exp.Hex, exp.LowerHex),
    *(exp.Cast, exp.DataType, exp.DataTypeParam, exp.Coalesce, exp.Lower, exp.Upper, exp.Trim),
    *(exp.DPipe, exp.Concat, exp.ConcatWs, exp.Paren, exp.Literal, exp.Column, exp.Identifier),
)


def declared_keys(
    node: Node, tests: list[DataTest], constraints: list[Constraint], dialect: str
) -> Iterator[Key | None]:
    """Keys from tests, constraints and `unique_key`. None is a declaration that proves nothing."""
    for test in tests:
        for argument in _UNIQUENESS_TESTS.get(test.name, ()):
            if expressions := test.arguments.get(argument):
                yield key_on(expressions, f"{test.name} test", dialect, test.where)
                break
    for constraint in constraints:
        if constraint.type in ("primary_key", "unique"):
            yield key_on(constraint.columns, f"{constraint.type} constraint", dialect)
    config = node.get("config") or {}
    # In a snapshot it names an entity, with all its versions; under delete+insert, a partition.
    names_many_rows = (
        node["resource_type"] == "snapshot" or config.get("incremental_strategy") == "delete+insert"
    )
    if config.get("unique_key") and not names_many_rows:
        yield key_on(config["unique_key"], "unique_key", dialect)


def key_on(
    expressions: str | list[str], origin: str, dialect: str, where: str | None = None
) -> Key | None:
    """Where a function of some columns is unique, so are the columns taken together."""
    columns: list[str] = []
    for text in [expressions] if isinstance(expressions, str) else map(str, expressions):
        if is_plain_name(text):
            columns += columns_in(text, dialect)
            continue
        tree = parse_expression(f"({text})", dialect)
        if tree is None:
            return None
        tree = tree.unnest()
        if isinstance(tree, exp.Case) and (branch := _only_branch(tree)):
            condition = branch.this.sql(dialect)
            where = f"({where}) and ({condition})" if where else condition
            tree = branch.args["true"]
        # A test skips NULLs, so an expression that makes them leaves rows unchecked.
        if tree.find(exp.Case, exp.If, exp.Nullif, exp.TryCast, exp.Window, exp.Select):
            return None
        columns += column_names(tree)
    return Key(tuple(dict.fromkeys(columns)), where, origin) if columns else None


def usable_keys(keys: Iterable[Key | None], columns: set[str]) -> tuple[Key, ...]:
    """Each distinct key once, less those on columns that the table does not have."""
    distinct: dict[tuple[frozenset[str], str | None], Key] = {}
    for key in keys:
        if key and columns.issuperset(key.columns):
            distinct.setdefault((frozenset(key.columns), key.where), key)
    return tuple(distinct.values())


def _only_branch(case: exp.Case) -> exp.If | None:
    """The branch of `case when CONDITION then VALUE end`."""
    default = case.args.get("default")
    plain = case.this is None and (default is None or isinstance(default, exp.Null))
    return case.args["ifs"][0] if plain and len(case.args["ifs"]) == 1 else None


def snapshot_history(node: Node, dialect: str) -> tuple[History | None, list[Key]]:
    config = node.get("config") or {}
    renamed = config.get("snapshot_meta_column_names") or {}
    valid_from, valid_to, version = (
        str(renamed.get(name) or name).lower()
        for name in ("dbt_valid_from", "dbt_valid_to", "dbt_scd_id")
    )
    keys = [Key((version,), origin="snapshot")]
    entity = key_on(config.get("unique_key") or [], "snapshot", dialect)
    if entity is None:
        return None, keys
    keys.append(Key((*entity.columns, valid_from), origin="snapshot"))
    open_end = str(config.get("dbt_valid_to_current") or "") or None
    return History(entity.columns, valid_from, valid_to, open_end), keys


def tested_history(columns: tuple[Column, ...], keys: tuple[Key, ...]) -> History | None:
    """A from/to pair of columns, beside a key that holds on the current rows."""
    for key in keys:
        if key.where is None:
            continue
        for valid_from, valid_to in _bound_pairs(columns):
            on_current_rows = valid_to in key.where.lower() or _CURRENT_ROWS.search(key.where)
            if on_current_rows and valid_from not in key.columns:
                return History(key.columns, valid_from, valid_to)
    return None


def open_period_key(history: History) -> Key:
    """Periods do not overlap, so an entity has one period with no end at most."""
    is_open = f"= {history.open_end}" if history.open_end else "is null"
    return Key(history.entity, f"{history.valid_to} {is_open}", "type 2 history")


def _bound_pairs(columns: tuple[Column, ...]) -> Iterator[tuple[str, str]]:
    names = [column.name for column in columns if column.is_temporal]
    for opening, closings in _BOUND_WORDS.items():
        for name in names:
            parts = name.split("_")
            for closing in closings if opening in parts else ():
                partner = "_".join(closing if part == opening else part for part in parts)
                if partner in names:
                    yield name, partner


def natural_keys(keys: Sequence[Key], compiled_sql: str, dialect: str) -> Iterator[Key]:
    query = parse_expression(compiled_sql, dialect) if _HASHING.search(compiled_sql) else None
    if not isinstance(query, exp.Select):
        return
    for key in keys:
        if len(key.columns) == 1 and (inputs := _inputs(query, key.columns[0], query.ctes)):
            yield replace(key, columns=inputs, origin=BEHIND_SURROGATE)


def _inputs(query: exp.Expr, name: str, ctes: list[exp.CTE]) -> tuple[str, ...]:
    """The outputs that the output `name` is computed from; none unless all of them are outputs."""
    if not isinstance(query, exp.Select) or query.find(exp.Rollup, exp.Cube, exp.GroupingSets):
        return ()
    value = _output(query, name)
    if isinstance(value, exp.Column):
        columns = [exp.column(each) for each in _inputs_upstream(query, value.name.lower(), ctes)]
    elif value is not None and all(map(_is_of_its_row, value.walk())):
        columns = list(value.find_all(exp.Column, bfs=False))
    else:
        return ()
    names = [_name_of(query, column) for column in columns]
    return tuple(dict.fromkeys(names)) if all(names) else ()


def _is_of_its_row(node: exp.Expr) -> bool:
    is_hash = isinstance(node, exp.Anonymous) and node.name.lower() == "hash"
    return is_hash or (isinstance(node, _OF_ITS_ROW) and not isinstance(node, exp.TryCast))


def _inputs_upstream(query: exp.Select, name: str, ctes: list[exp.CTE]) -> tuple[str, ...]:
    clause = query.args.get("from_")
    table = clause.this if clause and not query.args.get("joins") else None
    if not isinstance(table, exp.Table) or table.db or table.alias_column_names:
        return ()
    for position, cte in enumerate(ctes):
        if cte.alias.lower() == table.name.lower() and not cte.alias_column_names:
            is_plain = isinstance(cte.this, exp.Select) and not cte.this.ctes
            return _inputs(cte.this, name, ctes[:position]) if is_plain else ()
    return ()


def _output(query: exp.Select, name: str) -> exp.Expr | None:
    named = [each.unalias() for each in query.selects if each.output_name.lower() == name]
    if named:
        return named[0] if len(named) == 1 else None
    return exp.column(name) if _is_starred(query, "") else None


def _name_of(query: exp.Select, column: exp.Column) -> str:
    """The name under which the query gives the column unchanged, if it does."""
    name, table = column.name.lower(), column.table.lower()
    for each in query.selects:
        value, output = each.unalias(), each.output_name.lower()
        is_same = isinstance(value, exp.Column) and value.name.lower() == name
        if is_same and table in ("", value.text("table").lower()) and _output(query, output):
            return output
    is_replaced = any(each.output_name.lower() == name for each in query.selects)
    return name if _is_starred(query, table) and not is_replaced else ""


def _is_starred(query: exp.Select, table: str) -> bool:
    """Whether a star with no exceptions gives every column of `table`, or else of any table."""
    stars = [each for each in query.selects if each.is_star]
    if len(stars) != 1 or any((stars[0].find(exp.Star) or stars[0]).args.values()):
        return False
    return not query.args.get("joins") or stars[0].text("table").lower() == table
