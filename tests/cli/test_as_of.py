import json
from pathlib import Path

import pytest

from tests.cli.driving import read_lines, run, summary_of

SUITE = (
    "id,question,expect,metric,period\n"
    "q,What were our gross fares last month?,answer,gross_fares,Last month\n"
)
FARES = (
    "select sum(fare) from rides join members using (member_id) "
    "where status = 'completed' and not is_staff and "
)
BY_THE_CLOCK = (
    "started_at >= date_trunc('month', current_date) - interval 1 month "
    "and started_at < date_trunc('month', now())"
)
FEBRUARY = "started_at >= '2025-02-01' and started_at < '2025-03-01'"


def grade(*flags, **options):
    Path("suite.csv").write_text(SUITE)
    return run("grade", "--suite", "suite.csv", "--book", "open", "--out", "run", *flags, **options)


@pytest.mark.parametrize(("days", "status"), [(BY_THE_CLOCK, "pass"), (FEBRUARY, "fail")])
def test_a_query_and_its_claim_are_counted_from_the_day_of_the_run(project_dir, days, status):
    reply = {"item_id": "q", "sql": FARES + days, "assumptions": ["The period is last month."]}
    Path("answers.jsonl").write_text(json.dumps(reply))
    grade("--as-of", "2025-04-10", "--agent", "answers:answers.jsonl")
    run("report", "run")
    [verdict] = read_lines(Path("run/verdicts.jsonl"))
    statuses = {verdict["axes"][axis]["status"] for axis in ("definitional", "faithfulness")}
    assert statuses == {status}


def test_a_resumed_run_keeps_its_day(project_dir):
    grade("--as-of", "2025-04-10", "--agent", "oracle")
    grade("--resume", "--agent", "oracle")
    assert json.loads(Path("run/run.json").read_text())["as_of"] == "2025-04-10"
    assert summary_of(Path("run"))["business_correct"] == 1
    other = grade("--resume", "--as-of", "2025-05-10", "--agent", "oracle", status=2)
    assert "was run as of 2025-04-10" in other


def test_the_naive_agent_is_told_the_day(project_dir):
    grade("--as-of", "2025-04-10")
    assert "2025-03-01" in read_lines(Path("run/traces.jsonl"))[0]["response"]["sql"]
