"""Parts of keys that may be NULL, and the current rows of a snapshot."""

import pytest

from ledgerbench_adapter.project.model import History, Key
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from tests.support import project, relation

LOANS = relation("loans", "loan_id int, member_id int, fee int", "loan_id")


def report(sql, other):
    return check_grain(parse_query(sql, project(LOANS, other)))


def test_a_part_of_a_key_is_filled_until_it_is_found_to_hold_null():
    sql = """select s.role, sum(l.fee) from loans l
        join signers s on s.loan_id = l.loan_id group by s.role"""

    def signers(*nulls):
        key = Key(("loan_id", "role"), holds_null=nulls)
        return relation("signers", "loan_id int, role text", key)

    assert report(sql, signers()).status == "pass"
    assert report(sql, signers("loan_id")).status == "pass"
    assert "where signers.role is NULL" in report(sql, signers("role")).findings[0].message
    ungrouped = "select sum(l.fee) from loans l join signers s on s.loan_id = l.loan_id"
    assert "NULL" not in report(ungrouped, signers("role")).findings[0].message


@pytest.mark.parametrize(
    ("kind", "condition", "status"),
    [
        ("snapshot", "ends > current_timestamp", "pass"),
        ("snapshot", "(ends is null or now()::timestamp < ends)", "pass"),
        ("snapshot", "ends >= '9999-01-01'", "pass"),
        ("snapshot", "ends > current_date", "fail"),
        ("snapshot", "ends > '2020-01-01'", "fail"),
        ("snapshot", "starts < current_timestamp", "fail"),
        ("model", "ends > current_timestamp", "fail"),
    ],
)
def test_only_a_snapshots_current_row_ends_in_the_future(kind, condition, status):
    history = History(("member_id",), "starts", "ends")
    columns = "member_id int, starts timestamp, ends timestamp"
    tiers = relation("tiers", columns, kind=kind, history=history)
    sql = f"select sum(fee) from loans join tiers using (member_id) where {condition}"
    assert report(sql, tiers).status == status
