"""Hold declared keys against the data, for the relations that queries actually read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

from sqlglot import exp

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.project.model import Key, Project, Relation
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.sql.recent import per_query
from ledgerbench_adapter.warehouse.base import REFUSAL_FIX, Warehouse
from ledgerbench_adapter.warehouse.overlap import once, together
from ledgerbench_adapter.warehouse.statements import Outline, shared_query

_BROKEN_KEY_FIX = "Remove the duplicates, or correct the declaration."
_NAME = re.compile(r'"([^"]+)"|`([^`]+)`|(\w+)')


class KeyProblem(NamedTuple):
    says: str
    fix: str


class KeyChecker:
    """Each relation is checked once, when a query first names it."""

    def __init__(self, project: Project, warehouse: Warehouse) -> None:
        self.project = project
        """With the keys found so far to be broken, or to hold NULL, marked."""
        self.problems: dict[str, list[KeyProblem]] = {}
        """By relation name."""
        self._warehouse = warehouse
        self._check_once = once(self._check_relation)
        self._named: dict[str, list[str]] = {}
        for relation in project.relations.values():
            self._named.setdefault(relation.identifier.lower(), []).append(relation.id)

    def check(self, queries: Iterable[str]) -> Project:
        # By names alone: parsing would cost more than the odd needless check.
        names = {name for sql in set(queries) for name in _names_in(sql)}
        ids = (each for name in sorted(names & self._named.keys()) for each in self._named[name])
        together(partial(self._check_once, each) for each in ids)
        return self.project

    def rests_on_broken_key(self, sql: str) -> bool:
        self.check([sql])
        try:
            findings = check_grain(parse_query(sql, self.project)).findings if self.problems else ()
        except QueryError:
            return False
        return any(finding.code == "broken_key" for finding in findings)

    def _check_relation(self, relation_id: str) -> None:
        relation = self.project.relations[relation_id]
        keys = tuple(together(partial(self._check_key, relation, key) for key in relation.keys))
        if keys != relation.keys:
            relations = self.project.relations | {relation.id: replace(relation, keys=keys)}
            self.project = replace(self.project, relations=relations)

    def _check_key(self, relation: Relation, key: Key) -> Key:
        try:
            key = _checked(relation, key, self._warehouse)
            fault = f"is broken: its {key.origin} declares it, but the data holds duplicates"
            fix = _BROKEN_KEY_FIX
        except QueryError as error:
            key = replace(key, broken=True)
            fault, fix = f"could not be checked: {str(error).rstrip('.')}", REFUSAL_FIX
        if key.broken:
            rows = f" where {key.where}" if key.where else ""
            named = f"the key ({', '.join(key.columns)}) of {relation.name}{rows}"
            problem = KeyProblem(f"{named} {fault}. It is not trusted", fix)
            self.problems.setdefault(relation.name, []).append(problem)
        return key


@per_query
def _names_in(sql: str) -> frozenset[str]:
    return frozenset(map("".join, set(_NAME.findall(sql.lower()))))


def _checked(relation: Relation, key: Key, warehouse: Warehouse) -> Key:
    """`key`, marked with what one query finds: duplicates, and the parts that hold NULL."""
    spellings = {column.name: column.quoted_name or column.name for column in relation.columns}
    columns = [
        exp.to_identifier(spellings[name], quoted=True).sql(warehouse.dialect)
        for name in key.columns
    ]
    filled = " and ".join(f"{column} is not null" for column in columns)
    tests = [f"{filled} and key_row_count > 1", *(f"{column} is null" for column in columns)]
    outputs = (f"max(case when {test} then 1 else 0 end) as t{n}" for n, test in enumerate(tests))
    listed, where = ", ".join(columns), f"where ({key.where}\n) " if key.where else ""
    sql = (
        f"select {', '.join(outputs)} from (select {listed}, count(*) as key_row_count "
        f"from {relation.sql_name} {where}group by {listed}) as key_values"
    )
    found = shared_query(warehouse, sql, Outline(tuple(f"t{n}" for n in range(len(tests)))))
    broken, *nulls = (cell == "1" for cell in found.rows[0])
    return replace(key, broken=broken, holds_null=tuple(compress(key.columns, nulls)))
