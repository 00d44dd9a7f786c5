import pytest

from ledgerbench_adapter.report.findings import group_by_metric
from tests.report.runs import attempt, failed, item, mixed_run, run_of, scored

FAN_OUT, FALSE_CLAIM = failed("fan_out"), failed("false_claim")
STAFF, UNNAMED = failed("filter_dropped:staff"), "fail"


def causes_of(run):
    return scored(run).cause_groups


@pytest.mark.parametrize(
    ("reply", "keys"),
    [
        ({"definitional": failed("fan_out:renewals"), "grain": FAN_OUT}, {"fan_out"}),
        ({"definitional": UNNAMED, "grain": FAN_OUT, "faithfulness": FALSE_CLAIM}, {"fan_out"}),
        ({"definitional": STAFF, "faithfulness": FALSE_CLAIM}, {"filter_dropped:staff"}),
        ({"definitional": UNNAMED, "faithfulness": FALSE_CLAIM}, {"false_claim"}),
        ({"definitional": STAFF, "grain": FAN_OUT}, {"filter_dropped:staff", "fan_out"}),
        ({"definitional": failed("fan_out:renewals"), "grain": failed("count_grain")}, {"fan_out"}),
        ({"grain": failed("semi_additive")}, {"snapshots_summed"}),
        ({"definitional": failed("declared:a+b")}, {"declared:a+b"}),
        ({"definitional": UNNAMED, "error": "syntax error"}, {"query_failed"}),
        ({"definitional": UNNAMED, "refusal": "fail", "action": "refuse"}, {"over_refusal:refuse"}),
        ({"trace": {"outcome": "agent_error"}}, {"agent_error"}),
        ({"trace": {"outcome": "missing"}}, {"missing"}),
        ({"trace": {"outcome": "transport_error"}}, set()),
        ({"grain": "unknown"}, set()),
    ],
)
def test_one_underlying_mistake_makes_one_group(reply, keys):
    assert {group.key for group in causes_of(run_of(attempt(item("a"), **reply)))} == keys


def test_a_pair_counts_towards_each_of_its_mistakes():
    run = run_of(
        attempt(item("a"), definitional=failed("filter_dropped:staff+utc_days", "both")),
        attempt(item("b"), definitional=failed("utc_days", "uses UTC days")),
    )
    groups = [(group.title, len(group.attempts)) for group in causes_of(run)]
    assert groups == [("Uses UTC days", 2), ("Includes staff", 1)]


def test_one_habit_in_several_places_is_named_by_its_kind():
    run = run_of(*(attempt(item(n), grain=failed(f"fan_out:{n}", f"repeats {n}")) for n in "ab"))
    (group,) = causes_of(run)
    assert group.title == "Repeats rows through a join"
    assert group.variants == (("repeats a", 1), ("repeats b", 1))
    assert "EXISTS" in group.advice.agent


@pytest.mark.parametrize("axis", ["definitional", "grain", "ambiguity", "refusal", "faithfulness"])
def test_an_unheard_of_cause_gets_its_axis_advice(axis):
    (group,) = causes_of(run_of(attempt(item("a"), **{axis: failed("novel", "is new")})))
    (uncaused,) = causes_of(run_of(attempt(item("a"), **{axis: "fail"})))
    assert (group.title, uncaused.key) == ("Is new", axis)
    assert group.advice == uncaused.advice


def test_metrics_are_ranked_by_wrong_verdicts():
    findings = scored(mixed_run())
    metrics = findings.run.project.metrics
    groups = group_by_metric(findings.attempts, findings.cause_groups, metrics)
    assert [(each.metric.name, each.wrong, each.graded) for each in groups] == [
        ("fees", 3, 6),
        ("fines", 2, 2),
    ]
    assert [(cause.key, count) for cause, count in groups[1].causes] == [("fan_out", 2)]
