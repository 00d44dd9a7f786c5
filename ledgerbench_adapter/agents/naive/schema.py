"""The tables as the naive agent knows them: from CREATE TABLE statements alone."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from ledgerbench_adapter.english.words import Phrase, roots
from ledgerbench_adapter.project.roles import (
    NUMERIC,
    WITH_TIME_OF_DAY,
    TypeFamily,
    is_identifier,
    type_family,
)

Kind = Literal["id", "number", "date", "timestamp", "boolean", "text", "other"]

_NAME = r'(?:"(?:[^"]|"")+"|`[^`]+`|[^\s"`.(),]+)'
_TABLE = re.compile(
    rf"create\s+table\s+((?:{_NAME}\.)*({_NAME}))\s*\((.*?)\)\s*(?:;|\Z)", re.I | re.DOTALL
)
# A comma inside a type, as in DECIMAL(9,2), does not end a column.
_COLUMN = re.compile(rf"({_NAME})[ \t]*((?:[^,(<]|\((?:[^()]|\([^()]*\))*\)|<[^\n]*>)*)")
_KINDS: dict[TypeFamily, Kind] = {
    **dict.fromkeys(NUMERIC, "number"),
    **dict.fromkeys(WITH_TIME_OF_DAY, "timestamp"),
    "date": "date",
    "boolean": "boolean",
    "text": "text",
}
_NOT_MEANING = frozenset(roots("fct fact dim stg raw int mart is has at on id key"))


@dataclass(frozen=True)
class Field:
    sql: str
    """As the DDL spells it, quotes and all."""
    name: str
    words: Phrase
    kind: Kind


@dataclass(frozen=True, eq=False)
class Source:
    sql: str
    name: str
    words: Phrase
    fields: tuple[Field, ...]

    def of_kind(self, *kinds: Kind) -> list[Field]:
        return [field for field in self.fields if field.kind in kinds]

    @cached_property
    def own_id(self) -> Field | None:
        """The id column that is named after the table."""
        ids = [field for field in self.of_kind("id") if field.words]
        named = (field for field in ids if field.words == self.words[-len(field.words) :])
        return next(named, None)

    def link_to(self, other: "Source") -> Field | None:
        """An id column of both tables that identifies the rows of one."""
        for own, fields in ((other.own_id, self.fields), (self.own_id, other.fields)):
            if own and own in fields:
                return own
        return None


@lru_cache(maxsize=4)
def read_schema(ddl: str) -> tuple[Source, ...]:
    return tuple(_source(*parts) for parts in _TABLE.findall(ddl))


# The excerpts of a large schema differ, but share their tables.
@lru_cache(maxsize=16_384)
def _source(sql: str, name: str, body: str) -> Source:
    return Source(sql, _unquoted(name), _meaning(name), tuple(map(_field, _COLUMN.finditer(body))))


def _field(match: re.Match[str]) -> Field:
    name, data_type = _unquoted(match[1]), match[2].strip().lower()
    stored_as = _KINDS.get(type_family(data_type), "other")
    return Field(match[1], name, _meaning(name), "id" if is_identifier(name) else stored_as)


def _unquoted(name: str) -> str:
    return name.strip('"`')


def _meaning(name: str) -> Phrase:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(word for word in roots(spaced) if word not in _NOT_MEANING)
