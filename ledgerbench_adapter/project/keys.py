"""Every way in which a dbt project declares a key."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from ledgerbench_adapter.project.artifacts import Node
from ledgerbench_adapter.project.constraints import Constraint
from ledgerbench_adapter.project.data_tests import DataTest
from ledgerbench_adapter.project.expressions import (
    column_names,
    columns_in,
    is_plain_name,
    parse_expression,
)
from ledgerbench_adapter.project.model import Key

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
    unique_key = (node.get("config") or {}).get("unique_key")
    # A snapshot's unique_key names the entity, which has a row for each version.
    if unique_key and node["resource_type"] != "snapshot":
        yield key_on(unique_key, "unique_key", dialect)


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
