"""The titled cases in cases/*.sql. Each expects `pass`, or the code of its first finding."""

import re
from functools import cache
from pathlib import Path

import pytest

from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from tests.sql.grain.library import library

UNDECIDED = ("no_key", "broken_key", "not_understood")
project_in = cache(library)


def read_cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.sql")):
        for block in path.read_text().split("\n\n"):
            fields = dict(re.findall(r"^-- (\w+): (.*)$", block, re.MULTILINE))
            yield pytest.param(block, fields, id=f"{path.stem}: {fields['title']}")


@pytest.mark.parametrize(("sql", "fields"), list(read_cases()))
def test_case(sql, fields):
    project = project_in(fields.get("dialect", "duckdb"))
    query, gold = parse_query(sql, project), fields.get("gold")

    report = check_grain(query, gold)

    expected = fields["expect"]
    status = "pass" if expected == "pass" else "unknown" if expected in UNDECIDED else "fail"
    code = report.findings[0].code if report.findings else "pass"
    assert (report.status, code) == (status, expected), report.findings
    assert not any("unexpected form" in finding.message for finding in report.findings)
