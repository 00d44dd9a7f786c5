from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.run.execution import Executor
from tests.suite.test_generate import generate, only

MARCH = {"metric": "gross_fares", "start": date(2025, 3, 1), "end": date(2025, 3, 31)}
FARES = "from rides join members using (member_id) where status = 'completed' and not is_staff"
IN_MARCH = "started_at >= '2025-03-01' and started_at < '2025-04-01'"
IN_FEBRUARY = "started_at >= '2025-02-01' and started_at < '2025-03-01'"
NOW, BEFORE = (f"sum(fare) filter (where {each})" for each in (IN_MARCH, IN_FEBRUARY))
GROWTH = Recipe(**MARCH, growth_over="1 month")
SHARE = Recipe(**MARCH, share_where=("fare > 5",))


def is_correct(workspace, recipe, sql, said="{:.1f}%".format):
    item = Item(id="q", question="What percentage in March 2025?", expect="answer", gold=recipe)
    execution = Executor(workspace.project, workspace.warehouse).execute(sql, 10)
    value = said(Decimal(execution.result.rows[0][-1]))
    response = Response(action="answer", sql=sql, value=value)
    trace = Trace(item_id="q", book="open", response=response, execution=execution)
    verdict = grade_trace(workspace.project, item, workspace.gold.evaluate(recipe), trace)
    return verdict.business_correct


@pytest.mark.parametrize(
    ("recipe", "sql", "expected"),
    [
        (GROWTH, f"select 100 * ({NOW} - {BEFORE}) / {BEFORE} {FARES}", True),
        (GROWTH, f"select {NOW} a, {BEFORE} b, round(100 * (a / b - 1), 1) pct {FARES}", True),
        (GROWTH, f"select 100 * ({NOW} - {BEFORE}) / {NOW} {FARES}", False),
        (
            SHARE,
            f"select 100 * sum(if(fare > 5, fare, 0)) / sum(fare) {FARES} and {IN_MARCH}",
            True,
        ),
        (SHARE, f"select 100 * avg(if(fare > 5, 1, 0)) {FARES} and {IN_MARCH}", False),
    ],
)
def test_growth_and_shares_are_graded_as_rates(bikeshare, recipe, sql, expected):
    assert is_correct(bikeshare, recipe, sql) == expected


def test_a_fall_may_be_told_without_its_sign(bikeshare):
    sql = f"select 100 * ({NOW} - {BEFORE}) / {BEFORE} {FARES}"
    assert is_correct(bikeshare, GROWTH, sql, lambda pct: f"Fares fell by {-pct:.1f}%")
    assert not is_correct(bikeshare, GROWTH, sql, lambda pct: f"Fares rose by {-pct:.1f}%")


def test_current_data_is_asked_about_from_today_under_lasting_ids(bikeshare):
    def relative(day):
        items = generate(bikeshare, as_of=day, metrics=only(bikeshare, "gross_fares")).items
        return {(item.id, item.question) for item in items if item.gold and item.gold.period}

    assert relative(date(2025, 11, 20)) == relative(date(2025, 11, 21)) != set()


def test_a_figure_that_never_changes_is_not_asked_for(bikeshare):
    fares = bikeshare.project.metrics["gross_fares"]

    def is_sound(expr):
        metric = replace(fares, measure=replace(fares.measure, agg="count_distinct", expr=expr))
        items = generate(bikeshare, metrics={"gross_fares": metric}).items
        return any(item.gold and item.gold.metric for item in items)

    assert is_sound("ride_id") and not is_sound("status")
