"""What kind of value a column or a type holds."""

from functools import lru_cache
from typing import Literal

from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.project.expressions import columns_in, shared_expression
from ledgerbench_adapter.project.model import Relation

TypeFamily = Literal["integer", "decimal", "float", "date", "timestamp", "instant", "other"]
WITH_TIME_OF_DAY: tuple[TypeFamily, ...] = ("timestamp", "instant")
TEMPORAL: tuple[TypeFamily, ...] = ("date", *WITH_TIME_OF_DAY)

_Type = exp.DataType.Type
_ZONED = (_Type.TIMESTAMPTZ, _Type.TIMESTAMPLTZ)
_UNZONED = (
    *(_Type.TIMESTAMP, _Type.TIMESTAMPNTZ, _Type.DATETIME),
    *(_Type.TIMESTAMP_S, _Type.TIMESTAMP_MS, _Type.TIMESTAMP_NS),
)


@lru_cache(maxsize=1024)
def type_family(data_type: str, dialect: str) -> TypeFamily:
    """An instant is a timestamp with a time zone."""
    try:
        parsed = exp.DataType.build(data_type, dialect=dialect)
    except (SqlglotError, ValueError):
        return "other"
    if parsed.is_type(_Type.DATE):
        return "date"
    if parsed.is_type(*_ZONED):
        return "instant"
    if parsed.is_type(*_UNZONED):
        return "timestamp"
    if parsed.is_type(*exp.DataType.INTEGER_TYPES):
        return "integer"
    if parsed.is_type(*exp.DataType.FLOAT_TYPES):
        return "float"
    if parsed.is_type(*exp.DataType.REAL_TYPES):
        sizes = [size.name for size in parsed.expressions]
        return "integer" if sizes[1:] == ["0"] else "decimal"
    return "other"


def column_family(relation: Relation, name: str, dialect: str) -> TypeFamily:
    column = relation.column(name)
    return type_family(column.data_type, dialect) if column and column.data_type else "other"


def has_time_of_day(sql: str, relation: Relation, dialect: str) -> bool:
    tree = shared_expression(sql, dialect)
    if isinstance(tree, exp.Cast):
        return type_family(tree.to.sql(dialect), dialect) in WITH_TIME_OF_DAY
    return isinstance(tree, exp.Column | exp.Coalesce) and any(
        column_family(relation, name, dialect) in WITH_TIME_OF_DAY
        for name in columns_in(sql, dialect)
    )
