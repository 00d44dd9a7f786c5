"""What a column holds, judged by its type and its name. `Column` offers the same as properties."""

import re
from functools import cache
from typing import Literal

from sqlglot import exp
from sqlglot.errors import SqlglotError

from ledgerbench_adapter.english.currencies import CURRENCY_CODE
from ledgerbench_adapter.english.nouns import KEY_WORDS
from ledgerbench_adapter.english.words import root, words

TypeFamily = Literal[
    "integer", "decimal", "float", "date", "timestamp", "instant", "boolean", "text", "other"
]
NUMERIC: tuple[TypeFamily, ...] = ("integer", "decimal", "float")
WITH_TIME_OF_DAY: tuple[TypeFamily, ...] = ("timestamp", "instant")
TEMPORAL: tuple[TypeFamily, ...] = ("date", *WITH_TIME_OF_DAY)

TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}
"""The texts that a flag may be stored as."""
TIME_WORDS = frozenset(
    {"at", "on", "date", "day", "time", "timestamp", "ts", "datetime", "dt", "dttm", "utc"}
)
"""In a column's name, they say that it is a date, and not of what."""
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{3})(?<!up)date(time)?$")
CURRENCY_COLUMN = re.compile(r"(\w+_)?(currency|ccy)(_code)?")
FLAG_ENDING = re.compile(r"_(flag|flg|ind|yn)$")

_FLAG_NAME = re.compile(rf"^(is|has|was|can|flag)_|{FLAG_ENDING.pattern}")
_CONVERTED = re.compile(rf"(?:^|_in_|_)(?:{CURRENCY_CODE}|base|reporting|converted|home)(?:_|$)")
_UNIT = re.compile(rf"(?:_in)?_({CURRENCY_CODE}|cents)$")

_Type = exp.DataType.Type
_FAMILIES: dict[TypeFamily, set[exp.DType]] = {
    "date": {_Type.DATE},
    "instant": {_Type.TIMESTAMPTZ, _Type.TIMESTAMPLTZ},
    "timestamp": {
        *(_Type.TIMESTAMP, _Type.TIMESTAMPNTZ, _Type.DATETIME),
        *(_Type.TIMESTAMP_S, _Type.TIMESTAMP_MS, _Type.TIMESTAMP_NS),
    },
    "boolean": {_Type.BOOLEAN},
    "integer": exp.DataType.INTEGER_TYPES,
    "float": exp.DataType.FLOAT_TYPES,
    "decimal": exp.DataType.REAL_TYPES,
    "text": {*exp.DataType.TEXT_TYPES, _Type.BPCHAR, _Type.ENUM},
}
# Between them, these read the types of every engine.
_ANY_DIALECT = ("duckdb", "snowflake", "bigquery", "postgres")


@cache
def type_family(data_type: str, dialect: str | None = None) -> TypeFamily:
    """An instant is a timestamp with a time zone. Only a dialect can say that a bare one is.

    >>> type_family("NUMBER(38,0)"), type_family("date[]"), type_family("timestamp", "bigquery")
    ('integer', 'other', 'instant')
    """
    for each in () if not data_type else (dialect,) if dialect else _ANY_DIALECT:
        try:
            parsed = exp.DataType.build(data_type, dialect=each)
        except (SqlglotError, ValueError):
            continue
        fitting = (name for name, types in _FAMILIES.items() if parsed.this in types)
        family: TypeFamily = next(fitting, "other")
        has_no_fraction = [size.name for size in parsed.expressions][1:] == ["0"]
        return "integer" if family == "decimal" and has_no_fraction else family
    return "other"


def is_identifier(name: str) -> bool:
    return name.lower().rpartition("_")[2] in KEY_WORDS


def is_named_as_flag(name: str) -> bool:
    return bool(_FLAG_NAME.search(name))


def is_about_currency(name: str) -> bool:
    """As `currency_id` is. `CURRENCY_COLUMN` is for those that hold the code itself."""
    return bool(re.search(r"(?<!con)currency|(^|_)ccy(_|$)", name))


def split_unit(name: str) -> tuple[str, str | None]:
    """An amount's name, and the currency or "cents" that ends it.

    >>> split_unit("fee_in_nok"), split_unit("fee_shp")
    (('fee', 'nok'), ('fee_shp', None))
    """
    found = _UNIT.search(name)
    return (name[: found.start()], found[1]) if found else (name, None)


def before_conversion(name: str) -> str | None:
    """For an amount that is named as converted to one currency, the rest of its name.

    >>> before_conversion("fee_usd"), before_conversion("reporting_fee"), before_conversion("fee")
    ('fee', 'fee', None)
    """
    parts = _CONVERTED.split(name)
    return "_".join(filter(None, parts)) if parts[1:] else None


def event_words(name: str) -> list[str]:
    """The words of a date column's name that say what happened."""
    return [word for word in words(_RUN_TOGETHER.sub("", name)) if word not in TIME_WORDS]


def event_of(name: str) -> frozenset[str]:
    """The same for twins: `funded_at` and `funding_date` are one date."""
    return frozenset(map(root, event_words(name)))
