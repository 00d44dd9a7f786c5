"""Answers that equal gold by luck fail on other stored rows; right ones that look lucky pass."""

from dataclasses import replace
from types import SimpleNamespace

import duckdb
import pytest
import sqlglot

from ledgerbench_adapter.formats.gold import Counterexample, Gold, Mistake
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.gold.roles import query_roles
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.definitional import tells_apart
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.project.model import Relationship
from ledgerbench_adapter.run.execution import Executor
from ledgerbench_adapter.run.luck import with_counterexamples
from ledgerbench_adapter.run.record import Evidence
from ledgerbench_adapter.sql.moves import moved, shift_days
from ledgerbench_adapter.warehouse.base import Warehouse, to_table
from ledgerbench_adapter.warehouse.gate import admit
from tests.support import project, relation

# A hire on most days of 2025. April has no void one, none by staff, and none on its last day.
TABLES = """
create table members as
select n as member_id, n = 9 as is_staff from range(10) t(n);
create table hires as
select n as hire_id, (case when n = 160 then 9 else n % 9 end) as member_id,
    d as hired_on, d + interval 10 hour as hired_at, date_trunc('month', d)::date as hire_month,
    case when n <> 200 and n <> 165 then d + (n = 272)::int * 3 end as paid_on,
    case when n in (165, 200) then 'void' else 'paid' end as state,
    case when n % 20 = 0 then 'quay' else 'park' end as depot,
    year(d + interval 9 month) as fiscal_year,
    case when month(d) < 6 then 'early' else 'late' end as tariff,
    (100 + n)::decimal(9, 2) as fee, 2.5::decimal(9, 2) as tip
from (select n, date '2025-01-01' + n::int as d from range(365) t(n)) where d <> '2025-04-30';
create table stock as
select last_day(make_date(2025, n::int, 1)) as counted_on, 50 + n as boats from range(1, 13) t(n);
create table audits as
select make_date(2025, n::int, 20 + n::int % 5) as audited_on, n as faults from range(1, 13) t(n);
"""
APRIL = "hired_on between '2025-04-01' and '2025-04-30'"
FEES = "select sum(fee) from hires where "
GOLD = f"{FEES} state <> 'void' and {APRIL}"
JOINED = "select sum(fee) from hires h join members m on m.member_id = h.member_id where "
LAST = "select sum({1}) from {0} where {2} = (select max({2}) from {0} where {2} between {3})"


class Boats(Warehouse):
    adapter_type = dialect = "duckdb"

    def __init__(self):
        super().__init__()
        self.engine = duckdb.connect()
        self.engine.execute(TABLES)

    def described(self, name, *keys):
        columns = self.engine.execute(f"describe {name}").fetchall()
        return relation(name, ", ".join(f"{c[0]} {c[1]}" for c in columns), *keys)

    def _run(self, sql, timeout_s, max_rows):
        cursor = self.engine.cursor().execute(sql)
        return to_table([each[0] for each in cursor.description], cursor.fetchall(), max_rows)

    def columns(self, relations):
        return {}

    def close(self):
        self.engine.close()


@pytest.fixture(scope="module")
def boats():
    warehouse = Boats()
    keys = {"members": "member_id", "hires": "hire_id", "stock": "counted_on"}
    tables = [warehouse.described(*each) for each in (*keys.items(), ("audits",))]
    link = Relationship("model.test.hires", "member_id", "model.test.members", "member_id")
    yield warehouse, project(*tables, relationships=(link,))
    warehouse.close()


@pytest.fixture
def sit(boats, monkeypatch):
    """The verdict on a query, and how many more queries it cost."""
    warehouse, boat_hire = boats

    def sit(sql, gold_sql=GOLD, question="What were fees?", mistakes=(), **fields):
        item = Item(id="q", question=question, expect="answer", gold={"sql": gold_sql}, **fields)
        result = warehouse.query(gold_sql)
        roles, is_sum = query_roles(gold_sql, result, boat_hire)
        gold = Gold(sql=gold_sql, result=result, roles=roles, zero_when_empty=is_sum)
        execution = Executor(boat_hire, warehouse).execute(sql, 10)
        response = Response(action="answer", sql=sql)
        trace = Trace(item_id="q", book="open", response=response, execution=execution)
        assert grade_trace(boat_hire, item, gold, trace).axes["definitional"].status == "pass"
        monkeypatch.setattr("ledgerbench_adapter.run.luck.Mistakes", lambda *_: mistakes)
        workspace, before = SimpleNamespace(gold=None, warehouse=warehouse), warehouse.query_count
        found = with_counterexamples(
            workspace, Evidence(boat_hire, {"q": item}, {"q": gold}, (trace,))
        )
        stored = Gold.model_validate_json(found.gold["q"].model_dump_json())
        return grade_trace(boat_hire, item, stored, trace), warehouse.query_count - before

    return sit


@pytest.mark.parametrize("is_formula", [True, False])
def test_an_input_that_is_empty_elsewhere_may_leave_a_formula_null(boats, is_formula):
    warehouse, boat_hire = boats
    right, null = warehouse.query(GOLD), warehouse.query(f"{FEES} false")
    gold = Gold(sql=GOLD, result=right, roles=("money",), is_formula=is_formula)
    item = Item(id="q", question="What were fees?", expect="answer", gold={"sql": GOLD})
    case = Case(boat_hire, item, Response(action="answer", sql=GOLD), None, gold)
    example = Counterexample(sql=GOLD, where="in May", result=null, gold=right)
    assert tells_apart(case, gold, example) != is_formula


def test_the_reason_shows_the_period_and_the_mistake(sit):
    sql = FEES + APRIL
    mistake = Mistake(name="filter_dropped", says="includes void hires", trap="control", sql=sql)
    verdict, _ = sit(sql, mistakes=[mistake])
    assert not verdict.business_correct and verdict.fragile is None
    assert verdict.axes["definitional"].reason == (
        "Equal to gold as asked, but in June 2025: 3.4% too high: includes void hires. "
        "The answer is 7,965.00; gold is 7,700.00."
    )


@pytest.mark.parametrize(
    ("sql", "gold"),
    [
        (GOLD.replace("04-30", "04-29"), GOLD),
        (GOLD.replace("hired_on", "hired_at"), GOLD),
        (GOLD.replace("hired_on", "paid_on"), GOLD),
        (f"{FEES} year(hired_on) = 2025 and month(hired_on) = 4", GOLD),
        (f"with hires as (from main.hires where {APRIL}) select sum(fee) from hires", GOLD),
        (f"{JOINED} not is_staff and state <> 'void' and {APRIL}", GOLD),
        (FEES + APRIL, f"{JOINED} not is_staff and {APRIL}"),
        (f"{FEES} hire_month = '2025-04-01'", GOLD),
        (f"{FEES} hired_on <= '2025-04-30'", f"{FEES} state = 'paid' and hired_on < '2025-05-01'"),
        (
            f"{FEES} hired_on >= '2025-12-01'",
            FEES + APRIL.replace("04-30", "12-31").replace("04", "12"),
        ),
        (
            "select count(*) from hires where hired_on between '2025-04-21' and '2025-04-30'",
            "select count(distinct member_id) from hires"
            " where hired_on between '2025-04-21' and '2025-04-30'",
        ),
    ],
)
def test_luck_fails(sit, sql, gold):
    verdict, _ = sit(sql, gold)
    assert verdict.axes["definitional"].status == "fail"
    assert verdict.axes["definitional"].reason.startswith("Equal to gold as asked, but ")


def test_another_slice_convicts(sit):
    gold = f"{JOINED} not is_staff and depot = 'park'"
    verdict, _ = sit(f"{FEES} depot = 'park'", gold, "What were fees at the park depot?")
    assert "but for hires.depot 'quay'" in verdict.axes["definitional"].reason


def test_a_query_that_is_right_only_once_rounded_fails(sit):
    gold = f"{FEES} hired_on < '2025-12-01'"
    rounded = "select round(sum({}), -2) from hires where hired_on < '2025-12-01'"
    assert sit(rounded.format("fee"), gold)[0].business_correct
    verdict, _ = sit(rounded.format("fee + tip / 100"), gold)
    assert "but before its rounding" in verdict.axes["definitional"].reason


@pytest.mark.parametrize(
    ("sql", "gold"),
    [
        (f"{FEES} paid_on is not null and {APRIL}", GOLD),
        (FEES + APRIL.replace("hired", "paid"), GOLD.replace("hired", "paid")),
        (f"{GOLD} and fiscal_year = 2026", GOLD),
        (f"{GOLD} and tariff = 'early'", GOLD),
        (f"{FEES} state <> 'void' and fiscal_year = 2026 and month(hired_on) = 4", GOLD),
        (f"{FEES} state <> 'void' and hire_month = '2025-04-01'", GOLD),
        (
            "select sum(boats) from stock where counted_on = '2025-04-30'",
            LAST.format("stock", "boats", "counted_on", "'2025-04-01' and '2025-04-30'"),
        ),
        (
            "select sum(faults) from audits where audited_on = '2025-04-24'",
            LAST.format("audits", "faults", "audited_on", "'2025-04-01' and '2025-04-30'"),
        ),
    ],
)
def test_what_only_looks_lucky_passes(sit, sql, gold):
    assert sit(sql, gold)[0].business_correct


def test_a_miss_that_the_tolerance_allows_is_no_luck(sit):
    assert sit(FEES + APRIL, tolerance=0.05)[0].business_correct
    verdict, cost = sit(GOLD.replace("04-01", "04-02"), tolerance=0.05)
    assert (verdict.business_correct, verdict.fragile, cost) == (True, None, 0)


@pytest.mark.parametrize(
    ("dates", "expected_cost"),
    [
        ("date_trunc('month', hired_on) = '2025-04-01'", 0),
        ("hired_at >= '2025-04-01' and hired_at < '2025-05-01'", 1),
    ],
)
def test_a_query_with_golds_facts_is_not_tried_again(sit, dates, expected_cost):
    verdict, cost = sit(f"{FEES} not state = 'void' and {dates}")
    assert (verdict.business_correct, verdict.fragile, cost) == (True, None, expected_cost)


@pytest.mark.parametrize(
    ("sql", "gold", "why"),
    [
        (f"{FEES} state <> 'void' and month(hired_on) = 4", GOLD, "where gold covers 2025-04-01"),
        (f"{FEES} fee > 50", f"{FEES} fee >= 50", "fee > 50"),
        (
            "select count(distinct member_id) from hires",
            "select count(*) from members",
            "misses a row of members that has none in hires",
        ),
    ],
)
def test_rows_that_could_exist_only_warn(sit, sql, gold, why):
    verdict, _ = sit(sql, gold)
    assert verdict.business_correct and why in verdict.fragile


@pytest.mark.parametrize(
    "dialect", ["duckdb", "postgres", "redshift", "snowflake", "bigquery", "databricks", "trino"]
)
def test_a_moved_query_passes_the_gate_of_each_dialect(boats, dialect):
    elsewhere = replace(boats[1], dialect=dialect)
    sql = admit(moved(f"{JOINED} {APRIL}", shift_days(-61), elsewhere), elsewhere)
    assert sql.endswith(APRIL)
    here = sqlglot.transpile(sql, read=dialect, write="duckdb")[0]
    june = FEES + APRIL.replace("-04-", "-06-")
    assert boats[0].query(here).rows == boats[0].query(june).rows


def test_a_row_that_lands_between_the_two_queries_convicts_nobody(sit, boats, monkeypatch):
    warehouse, run = boats[0], boats[0]._run

    def run_then_land(sql, *limits):
        result = run(sql, *limits)
        if "INTERVAL" in sql and "'void'" in sql:
            warehouse.engine.execute("update hires set fee = fee + 1 where month(hired_on) <> 4")
        return result

    monkeypatch.setattr(warehouse, "_run", run_then_land)
    warehouse.engine.begin()
    verdict, cost = sit(f"{FEES} paid_on is not null and {APRIL}")
    warehouse.engine.rollback()
    assert verdict.business_correct and cost > 2


def test_a_tie_in_another_period_convicts_nobody(sit):
    top = "select member_id, count(*) from hires where {} group by 1 order by 2 desc, {} limit 1"
    period = "hired_on between '2025-04-01' and '2025-04-10'"
    gold = top.format(f"state <> 'void' and {period}", "1").replace("count(*)", "max(tip)")
    sql = top.format(f"paid_on is not null and {period}", "min(hire_id)")
    assert sit(sql.replace("count(*)", "max(tip)"), gold)[0].business_correct
