"""Execute random queries: one that passes must never take a row twice."""

from collections import Counter
from random import Random

import duckdb
import pytest

from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from tests.sql.grain.library import library
from tests.sql.grain.random_queries import SCHEMA, random_query, random_rows

QUERIES = 100
DATABASES = 4


def random_database(random):
    database = duckdb.connect(config={"threads": 1})
    for name, rows in random_rows(random).items():
        database.execute(f"create table {name} ({SCHEMA[name]})")
        values = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
        database.execute(f"insert into {name} values {values}", [v for row in rows for v in row])
    return database


def repeats_a_row(sql, database):
    totals = [total for (total,) in database.execute(sql).fetchall() if total]
    return any(set(f"{total:x}") - {"0", "1"} for total in totals)


@pytest.mark.parametrize("seed", range(3))
def test_a_pass_never_repeats_a_row(seed):
    random, project = Random(seed), library()
    databases = [random_database(random) for _ in range(DATABASES)]
    seen = Counter()

    for _ in range(QUERIES):
        sql = random_query(random)
        status = check_grain(parse_query(sql, project)).status
        repeats = any(repeats_a_row(sql, database) for database in databases)
        assert not (status == "pass" and repeats), sql
        seen[status, repeats] += 1

    # The test means something only if many queries pass, and the data exposes many that do not.
    assert seen["pass", False] > QUERIES / 4
    assert seen["fail", True] > QUERIES / 10
