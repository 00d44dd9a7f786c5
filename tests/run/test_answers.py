"""Several queries and semantic layer queries are graded as the one query that they amount to."""

from functools import partial

import pytest

from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.run.answers import run_answer
from ledgerbench_adapter.run.execution import Executor
from tests.gold.lender import REAL_SQL, Lender, build_warehouse, semantic_manifest, where

MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
IN_MARCH = ">= '2025-03-01' and {0} < '2025-04-01'"
LOANS = f"{REAL_SQL} and opened_at {IN_MARCH.format('opened_at')}"
LENT, COUNT = f"select sum(principal_usd) {LOANS}", f"select count(*) {LOANS}"
REPAID = f"select sum(amount) from payments where paid_on {IN_MARCH.format('paid_on')}"
MONTH = "{{ TimeDimension('metric_time', 'MONTH') }} = '2025-03-01'"


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    warehouse = build_warehouse(tmp_path_factory.mktemp("bank"))
    yield warehouse
    warehouse.close()


@pytest.fixture(scope="module")
def source(bank, tmp_path_factory):
    own = {"where_filters": [{"where_sql_template": MONTH}]}
    saved = {"name": "march", "query_params": {"metrics": ["lent"], "where": own, "limit": None}}
    manifest = semantic_manifest(has_measures=True) | {"saved_queries": [saved]}
    return Lender(bank, tmp_path_factory.mktemp("target"), manifest).gold


@pytest.fixture
def sit(bank, source):
    def sit(metric, recipe=None, **fields):
        gold = Recipe(metric=metric, **MARCH, **recipe or {})
        item = Item(
            id="q", question=f"What was {metric} in March 2025?", expect="answer", gold=gold
        )
        case = Case(source.project, item, Response(**fields), gold=source.evaluate(gold))
        execute = partial(Executor(source.project, bank).execute, timeout_s=10)
        response, execution, _ = run_answer(case, source.metric_queries, execute)
        trace = Trace(item_id="q", book="open", response=response, execution=execution)
        stored = Trace.model_validate_json(trace.model_dump_json())
        return grade_trace(source.project, item, case.gold, stored)

    return sit


@pytest.fixture
def gold(source):
    return lambda metric, **more: source.result(Recipe(metric=metric, **MARCH, **more)).rows


def jdbc(arguments, around="select * from {}"):
    return around.format(f"{{{{ semantic_layer.query({arguments}) }}}}")


@pytest.mark.parametrize(
    ("metric", "queries"),
    [
        ("net_lent", ["select distinct status from loans", REPAID, "select nothing", LENT]),
        ("loan_size", [LENT, COUNT]),
        ("loan_size", [LENT, f"select status, count(*) {LOANS} group by 1"]),
        ("repaid_share", [f"select status, count(*) {LOANS} group by 1"]),
        ("lent", [LENT, COUNT]),
    ],
)
def test_a_value_may_follow_from_several_results(sit, gold, metric, queries):
    verdict = sit(metric, queries=queries, value=f"{float(gold(metric)[0][0]):.4f}")
    assert verdict.business_correct and verdict.axes["faithfulness"].status == "pass"


@pytest.mark.parametrize("top", [None, 1])
def test_grouped_results_are_combined_row_by_row(sit, gold, top):
    recipe = {"group_by": ["loan__currency"], "top": top}
    queries = [each.replace("select", "select currency,") + " group by 1" for each in (LENT, COUNT)]
    value = "; ".join(f"{key}: {float(n):.2f}" for key, n in gold("loan_size", **recipe))
    assert sit("loan_size", recipe, queries=queries, value=value).business_correct


def test_a_right_value_that_the_results_do_not_give_fails(sit, gold):
    for other in (COUNT, f"select {gold('repaid')[0][0]}"):
        verdict = sit("net_lent", queries=[LENT, other], value=gold("net_lent")[0][0])
        assert verdict.axes["faithfulness"].status == "fail"


def test_a_fan_out_fails_only_where_it_reaches_the_answer(sit, gold, bank):
    fanned = "select sum(principal_usd) from loans join payments using (loan_id)"
    tried = sit("lent", queries=[fanned, LENT], value=gold("lent")[0][0])
    assert tried.business_correct and "Query 1" in tried.axes["grain"].reason
    value = float(bank.query(fanned).rows[0][0]) - float(gold("repaid")[0][0])
    used = sit("net_lent", queries=[fanned, REPAID], value=f"{value:.2f}")
    assert used.axes["grain"].status == "fail"


@pytest.mark.parametrize(
    ("metric", "fields"),
    [
        ("lent", {"metric_query": {"metrics": ["lent", "net_lent"], **MARCH}}),
        ("net_change", {"metric_query": {"metrics": "net_change", "where": MONTH}}),
        ("lent", {"sql": jdbc("saved_query='march'")}),
        ("lent_ever", {"sql": jdbc(f"metrics=['lent_ever'], where=[{MONTH!r}]")}),
        (
            "lent",
            {
                "sql": jdbc(
                    "['lent', 'repaid'], group_by=[Dimension('metric_time').grain('month')]",
                    "select m.lent from {} m where metric_time__month = '2025-03-01'",
                )
            },
        ),
    ],
)
def test_semantic_layer_queries_are_compiled(sit, metric, fields):
    assert sit(metric, **fields).business_correct


@pytest.mark.parametrize("descending", [True, False])
def test_order_and_limit_in_the_mcp_spelling(sit, descending):
    query = {
        "metrics": ["lent"],
        "group_by": [{"name": "loan__currency", "type": "dimension", "grain": None}],
        "order_by": [{"name": "lent", "descending": descending}],
        "limit": 1,
    }
    verdict = sit("lent", {"group_by": ["loan__currency"], "top": 1}, metric_query=query | MARCH)
    assert verdict.business_correct == descending


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("metrics=['lend']", "no metric 'lend'"),
        (f"metrics=['lent'], where={where('colour', '= 1')!r}", "no dimension 'colour'"),
        ("metrics=['lent'], where='{{ 7 * 7 }} = 49'", "may only call"),
        ("metrics=['le' + 'nt']", "only text, numbers, lists"),
        ("metrics=['lent'], order_by=['repaid']", "ordered by 'repaid'"),
        ("metrics=['lent'], start='March'", "not a date"),
        ("metrics=['lent'", "cannot be read"),
    ],
)
def test_a_bad_semantic_layer_query_is_the_agents_failure(sit, arguments, reason):
    verdict = sit("lent", sql=jdbc(arguments))
    assert not verdict.ran_fine and reason in verdict.axes["definitional"].reason
