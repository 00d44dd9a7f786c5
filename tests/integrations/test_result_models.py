"""The result models and the gate, in a host project that installs the package."""

import re
from datetime import date, datetime, timezone
from types import SimpleNamespace

import pytest

from ledgerbench_adapter.errors import QueryError
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.gate import admit
from ledgerbench_adapter.workspace import open_workspace
from tests.cli.driving import run
from tests.integrations.publishing import dbt_gate, select, store, write_host
from tests.report.runs import attempt, declining_run, item, mixed_run, run_of, run_with

COLUMNS = """select table_name, column_name from information_schema.columns
    where table_schema = 'main' order by table_name, ordinal_position"""
# Half a publication of one run, and a replaced one that could not be deleted.
LEFTOVERS = """
    insert into {0}_verdict_history select * replace ('000009_died' as publication_id) from {0}_verdict_history;
    insert into {0}_score_history select * replace ('000009_died' as publication_id, 0 as score) from {0}_score_history;
    insert into {0}_run_history select * replace ('000000_old' as publication_id, false as is_complete) from {0}_run_history
""".format("ledgerbench.ledgerbench")  # noqa: E501
# The scores of one run as release 0.1.0 published them.
AS_RELEASED = """
    delete from {0} where run_id = 'shy' and axis in ('answered', 'with_sql', 'critical');
    update {0} set total = 1, score = 1 where run_id = 'shy' and axis = 'definitional'
""".format("ledgerbench.ledgerbench_score_history")


def on(day, hour=0):
    return {"started_at": datetime(2025, 3, day, hour, tzinfo=timezone.utc)}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Built before anything is published, and again after."""
    folder = tmp_path_factory.mktemp("results")
    path = write_host(folder, ledgerbench_results=True)
    empty, empty_columns = dbt_gate(path, "build"), select(path, COLUMNS)
    exactly_57 = run_with({n: "01"[n < 57] for n in range(100)}, agent="it's good")
    unknown = run_of(attempt(item("a"), definitional="pass", grain="unknown"), agent="unsure")
    for stored in (
        store(folder / "good", exactly_57, hours_ago=1),
        store(folder / "good-before", run_with({0: "0"}, agent="it's good"), hours_ago=2),
        store(folder / "t1", run_with({1: "11", 2: "11", 3: "00", 4: "11"}), **on(1)),
        store(folder / "t2", run_with({1: "10", 2: "11", 3: "11", 4: "11"}), **on(1, 23)),
        store(folder / "t3", run_with({1: "10", 2: "00", 4: "xx"}, status="incomplete"), **on(2)),
        store(folder / "mixed", mixed_run(), project="other", hours_ago=3, fail_under=("0.9",)),
        store(folder / "unsure", unknown, hours_ago=30),
    ):
        run("publish", stored, "--project-dir", path)
    select(path, LEFTOVERS)
    built = dbt_gate(path, "build")
    return SimpleNamespace(path=path, empty=empty, empty_columns=empty_columns, built=built)


def test_with_nothing_published_the_models_build_and_the_gate_fails(host):
    assert host.empty[:2] == ("fail", ["no run is published in ledgerbench"])
    assert "WARNING" not in host.empty[2]
    assert host.empty_columns == select(host.path, COLUMNS)


def test_unfinished_and_replaced_publications_are_skipped(host):
    assert select(host.path, "select count(*), count_if(is_complete) from ledgerbench_runs") == [
        (7, 6)
    ]
    assert select(host.path, "select count(*) from ledgerbench_verdicts where run_id = 't1'") == [
        (8,)
    ]


def test_scores_by_day_pool_complete_runs(host):
    assert select(
        host.path,
        "select run_date, runs, score from ledgerbench_scores_by_day "
        "where axis = 'business_correct' and run_date < '2025-04-01'",
    ) == [(date(2025, 3, 1), 2, 13 / 16)]


def test_scores_by_axis_and_by_metric(host):
    where = "where run_id = 'mixed' and book = 'open'"
    axes = dict(select(host.path, f"select axis, score from ledgerbench_scores_by_axis {where}"))
    assert (axes["grain"], axes["refusal"], axes["business_correct"]) == (0.5, 1, 4 / 6)
    metrics = select(host.path, f"select metric, score from ledgerbench_scores_by_metric {where}")
    assert dict(metrics) == {"fees": 2 / 3, "fines": 0, None: 1}


def test_a_regression_is_a_drop_and_never_an_outage(host):
    assert select(
        host.path,
        "select run_id, item_id, previous_run_id, previous_score, score, cause "
        "from ledgerbench_regressions order by all",
    ) == [("t2", "1", "t1", 1, 0.5, "utc_days"), ("t3", "2", "t2", 1, 0, "utc_days")]


def test_by_default_the_gate_holds_the_latest_run_of_each_agent(host):
    assert host.built[:2] == (
        "fail",
        [
            'incomplete, agent "tester", run_id "t3"',
            'stale, agent "tester", run_id "t3"',
            'under its own --fail-under, agent "tester", run_id "mixed"',
        ],
    )


def test_the_gate_passes_a_named_agent_exactly_at_its_threshold(host):
    gate = dbt_gate(host.path, ledgerbench_agent="it's good", ledgerbench_fail_under="57%")
    assert gate[:2] == ("pass", [])


def test_the_gate_fails_what_is_low_unmeasured_old_or_absent(host):
    status, problems, _ = dbt_gate(
        host.path,
        ledgerbench_agent=["it's good", "unsure", "nobody"],
        ledgerbench_fail_under={"overall": 0.58, "grain": 0},
        ledgerbench_max_age_hours=24,
    )
    good, unsure = 'agent "it\'s good", run_id "good"', 'agent "unsure", run_id "unsure"'
    assert status == "fail"
    assert problems == [
        'no run is published in ledgerbench, agent "nobody"',
        f'not measured, {good}, book "open", axis "grain", minimum 0',
        f'not measured, {unsure}, book "open", axis "grain", score 0, minimum 0',
        f"stale, {unsure}",
        f'under its threshold, {good}, book "open", axis "business_correct", score 0.57, '
        "minimum 0.58",
    ]


def test_the_gate_cannot_be_slipped(tmp_path):
    path = write_host(tmp_path, ledgerbench_results=True)
    right = {"definitional": "pass", "grain": "pass"}
    good = [attempt(item(f"fee{n}"), **right) for n in range(40)]
    wrong = right | {"definitional": "fail"}
    fines = [item(f"fine{n}", metric="fines") for n in range(3)]
    before = store(tmp_path / "before", run_of(*good, *(attempt(each) for each in fines)))
    runs = {
        "good": run_of(*good, attempt(item("vital", critical=True), **right)),
        "shy": declining_run(action="refuse", refusal="fail"),
        "bare": declining_run(said={"sql": None, "value": "3"}, definitional="pass"),
        "careless": run_of(*good, attempt(item("vital", critical=True), **wrong)),
        "fallen": run_of(*good, *(attempt(each, **wrong) for each in fines)),
    }
    for name, made in runs.items():
        profile = made.info.profile.model_copy(update={"agent": name})
        baseline = str(before) if name == "fallen" else None
        stored = store(tmp_path / name, made, hours_ago=1, profile=profile, baseline=baseline)
        run("publish", stored, "--project-dir", path)
    select(path, AS_RELEASED)

    def problems(thresholds):
        lines = dbt_gate(path, ledgerbench_fail_under=thresholds)[1]
        return [re.sub(r', agent "\w+", run_id|, book "open"|"', "", each) for each in lines]

    always = [
        "a critical question is wrong careless, axis critical, score 0, minimum 1",
        "worse than its --baseline fallen, axis baseline, score 0, minimum 1",
    ]
    each_metric = {"definitional": 0.9, "grain": 0.95, "metric:*": 0.9, "metric:fees": 0.1}
    assert problems(each_metric) == [
        always[0],
        "most questions got no SQL bare, axis grain, score 0.1, minimum 0.5",
        "most questions got no answer shy, axis grain, score 0.1, minimum 0.5",
        "under its threshold fallen, axis metric:fines, score 0, minimum 0.9",
        "under its threshold shy, axis definitional, score 0.1, minimum 0.9",
        always[1],
    ]
    assert problems({"metric:tips": 0}) == [
        always[0],
        *(f"not measured {name}, axis metric:tips, minimum 0" for name in sorted(runs)),
        always[1],
    ]


def test_a_misspelt_threshold_is_an_error(host):
    status, _, output = dbt_gate(host.path, ledgerbench_fail_under={"gain": 0.9})
    assert status == "error"
    assert "ledgerbench_fail_under has gain" in output


def test_agents_neither_see_nor_query_results(host):
    with open_workspace(Settings(project_dir=host.path)) as workspace:
        project = workspace.project
    assert [relation.name for relation in project.visible] == ["runs"]
    hidden = [relation for relation in project.relations.values() if relation.hidden]
    assert len(hidden) == 9
    for relation in hidden:
        with pytest.raises(QueryError, match="not a table of this project"):
            admit(f"select * from {relation.sql_name}", project)


def test_the_company_has_no_results_until_asked_and_hides_its_gold(company):
    assert not [node for node in company.artifacts.manifest["nodes"] if ".ledgerbench_gate" in node]
    relations = company.project.relations.values()
    assert not [each for each in relations if each.name.startswith("ledgerbench_")]
    assert not company.unbuilt_models
    assert {each.hidden for each in relations if each.name.startswith("gold_")} == {True}


def test_vars_turn_on_the_models_alone_and_name_another_database(tmp_path):
    apart = {"type": "duckdb", "path": "apart.duckdb", "schema": "exams"}
    dev = {"type": "duckdb", "path": "host.duckdb", "attach": [{"path": "apart.duckdb"}]}
    path = write_host(tmp_path, {"dev": dev, "ledgerbench_results": apart})
    run("publish", store(tmp_path / "a", mixed_run()), "--project-dir", path)
    place = {"ledgerbench_results_database": "apart", "ledgerbench_results_schema": "exams"}
    gate = dbt_gate(path, "build", ledgerbench_results=True, ledgerbench_gate=False, **place)
    assert gate[0] is None
    assert select(path, "select run_id from ledgerbench_runs") == [("a",)]
