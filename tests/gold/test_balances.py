"""Metrics in plain SQL on a table of weekly snapshots."""

import pytest

from ledgerbench_adapter.formats.suite import Recipe
from ledgerbench_adapter.sql.grain import check_grain
from ledgerbench_adapter.sql.parse import parse_query
from ledgerbench_adapter.suite.slots import sound_gold
from tests.gold.lender import Lender

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
IN_MARCH = "select sum(owed) from balances where taken_on between '2025-03-01' and '2025-03-31'"


def declaring(bank, folder, **fields):
    metric = {"id": "debt", "measure": "sum(owed)", "time_column": "taken_on", **fields}
    balances = {
        "description": "Weekly snapshots.",
        "constraints": [{"type": "unique", "columns": ["borrower_id", "taken_on"]}],
        "meta": {"ledgerbench": {"metrics": [metric]}},
    }
    return Lender(bank, folder, {"metrics": []}, {"balances": balances})


@pytest.mark.parametrize(
    "fields", [{"balance": True}, {"balance": "week"}, {"description": "Never sum across weeks."}]
)
def test_a_balance_is_that_of_the_last_snapshot(bank, tmp_path, fields):
    lender = declaring(bank, tmp_path, **fields)
    last = lender.check("select sum(owed) from balances where taken_on = '2025-03-28'")
    assert lender.rows("debt", **MARCH) == last


@pytest.mark.parametrize(("balance", "faults"), [(True, 1), ("month", 0), (False, 0)])
def test_a_range_of_days_may_hold_several_snapshots(bank, tmp_path, balance, faults):
    project = declaring(bank, tmp_path, balance=balance).project
    assert len(check_grain(parse_query(IN_MARCH, project)).findings) == faults


def test_what_may_be_a_balance_is_asked_about_one_snapshot(bank, tmp_path):
    gold = declaring(bank, tmp_path).gold
    assert sound_gold(gold, Recipe(metric="debt", **MARCH)) is None
    assert sound_gold(gold, Recipe(metric="debt", start="2025-03-07", end="2025-03-07"))


def test_a_declared_flow_adds_up(bank, tmp_path):
    lender = declaring(bank, tmp_path, balance=False)
    assert sound_gold(lender.gold, Recipe(metric="debt", **MARCH))
    assert lender.rows("debt", **MARCH) == lender.check(IN_MARCH)
