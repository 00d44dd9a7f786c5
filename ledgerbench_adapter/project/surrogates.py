"""Where a unique column is a hash of others in its model, those are unique together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from ledgerbench_adapter.project.expressions import parse_expression
from ledgerbench_adapter.project.model import BEHIND_SURROGATE, Key

_HASHING = re.compile(r"\b(md5|sha\d*|hash|farm_fingerprint)\s*\(", re.IGNORECASE)
# None of these is random, reads another row, or makes a NULL that a test would skip.
_OF_ITS_ROW = (
    *(exp.MD5, exp.MD5Digest, exp.SHA, exp.SHA2, exp.FarmFingerprint, exp.Hex, exp.LowerHex),
    *(exp.Cast, exp.DataType, exp.DataTypeParam, exp.Coalesce, exp.Lower, exp.Upper, exp.Trim),
    *(exp.DPipe, exp.Concat, exp.ConcatWs, exp.Paren, exp.Literal, exp.Column, exp.Identifier),
)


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
