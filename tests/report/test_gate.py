import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.verdict import AXES
from ledgerbench_adapter.grading.definitional import NO_ANSWER
from ledgerbench_adapter.report.gate import Thresholds
from tests.report.runs import attempt, declining_run, failed, item, mixed_run, run_of, scored

NO_ANSWERS = {
    "refuses": {"action": "refuse", "refusal": "fail"},
    "asks back": {"action": "clarify", "refusal": "fail"},
    "times out": {"trace": {"outcome": "agent_error"}, "definitional": "fail"},
    "is not recorded": {"trace": {"outcome": "missing"}, "definitional": "fail"},
    "is empty": {"said": {"sql": None}, "definitional": failed(NO_ANSWER.name, NO_ANSWER.says)},
}


def gate_of(run, *thresholds):
    return scored(run, *thresholds).gate


@pytest.mark.parametrize(
    ("texts", "minimums"),
    [
        (["0.8", "grain=0.95"], {"business_correct": 0.8, "grain": 0.95}),
        (["80%", " Ran-Fine = 1 "], {"business_correct": 0.8, "ran_fine": 1}),
        (["0.9", "overall=0"], {"business_correct": 0}),
    ],
)
def test_thresholds_are_read(texts, minimums):
    assert dict(Thresholds.parse(texts).minimums) == minimums


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grian=0.9", "Did you mean 'grain'"),
        ("metric:=0.9", "no score named"),
        ("=0.9", "no score named"),
        ("80", "Did you mean '80%'"),
        *((text, "from 0 to 1") for text in ["", "grain=", "-0.1", "101%", "nan", "inf", "high"]),
    ],
)
def test_a_bad_threshold_says_how_to_write_it(text, message):
    with pytest.raises(InputError, match=message):
        Thresholds.parse([text])


def test_no_threshold_is_no_gate():
    assert gate_of(mixed_run()).status == "not_set"


def test_every_book_must_meet_the_threshold():
    gate = gate_of(mixed_run(), "0.5")
    assert gate.status == "failed"
    assert [check.reason for check in gate.failures] == [
        "Closed book: business-correct is 33.3% (2 of 6), below 50%."
    ]
    assert gate_of(mixed_run(), "0.3", "grain=0.5").status == "passed"
    assert gate_of(mixed_run(), "0.3", "grain=0.51").status == "failed"


def test_a_share_equal_to_the_threshold_passes():
    run = run_of(*(attempt(item(str(n)), grain="pass" if n < 57 else "fail") for n in range(100)))
    assert gate_of(run, "57%").status == "passed"
    assert gate_of(run, "57.001%").status == "failed"


@pytest.mark.parametrize(
    ("run", "threshold", "reason"),
    [
        (run_of(), "0", "Nothing was graded"),
        (run_of(attempt(item("a"))), "grain=0", "nothing measured it"),
        (run_of(attempt(item("a"), grain="unknown")), "grain=0", "unknown"),
        (run_of(attempt(item("a")), unasked=[item("b")]), "0", "1 question never asked"),
        (run_of(attempt(item("a")), status="running"), "0", "did not finish"),
        (
            run_of(attempt(item("a")), status="incomplete", stop_reason="Over budget."),
            "0",
            "budget",
        ),
        (
            run_of(attempt(item("a")), attempt(item("b"), trace={"outcome": "transport_error"})),
            "0",
            "could not reach the agent",
        ),
    ],
)
def test_what_was_not_measured_never_passes(run, threshold, reason):
    gate = gate_of(run, threshold)
    assert gate.status == "failed"
    assert reason in gate.failures[0].reason


@pytest.mark.parametrize("way", NO_ANSWERS)
@pytest.mark.parametrize("name", [*AXES, "ran_fine", "weighted", "overall", "metric:*"])
def test_no_gate_is_passed_by_declining(name, way):
    assert gate_of(declining_run(answered=10), f"{name}=95%").status == "passed"
    (failure,) = gate_of(declining_run(**NO_ANSWERS[way]), f"{name}=95%").failures
    assert any(count in failure.reason for count in ("9 of 10 got none", "(1 of 10)", "(3 of 12)"))


@pytest.mark.parametrize(("answered", "status"), [(5, "passed"), (4, "failed")])
def test_most_is_more_than_half(answered, status):
    run = declining_run(answered=answered, **NO_ANSWERS["refuses"])
    assert gate_of(run, "grain=1").status == status


def test_answers_with_no_sql_pass_no_gate_on_the_sql():
    run = declining_run(said={"sql": None, "value": "3"}, definitional="pass")
    failures = gate_of(
        run, "1", "definitional=1", "faithfulness=1", "grain=1", "ran_fine=1"
    ).failures
    assert [each.name for each in failures] == ["grain", "ran_fine"]
    assert "no SQL: 9 of 10" in failures[0].reason


def test_a_metric_has_a_threshold_of_its_own():
    assert gate_of(mixed_run(), "Metric: Fees=0.3").status == "passed"
    assert gate_of(mixed_run(), "metric:fines=0", "metric:*=0.3").status == "passed"
    assert [check.reason for check in gate_of(mixed_run(), "metric:*=0.3").failures] == [
        f"{book} book: metric:fines is 0% (0 of 1), below 30%." for book in ("Closed", "Open")
    ]


def test_a_threshold_on_a_metric_that_is_not_asked_is_an_error():
    with pytest.raises(InputError, match="Did you mean 'metric:fees'"):
        gate_of(mixed_run(), "metric:feez=0")
    with pytest.raises(InputError, match="No gold names one"):
        gate_of(run_of(attempt(item("a", "refuse"))), "metric:*=0")


@pytest.mark.parametrize("wrong", [{"grain": "fail"}, *NO_ANSWERS.values()])
def test_one_wrong_reply_to_a_critical_question_fails_any_gate(wrong):
    vital = item("vital", critical=True)
    assert gate_of(run_of(attempt(vital), attempt(item("b"), **wrong)), "0").status == "passed"
    run = run_of(attempt(vital), attempt(vital, repeat=1, **wrong), repeats=2)
    assert gate_of(run).status == "not_set"
    assert [check.reason for check in gate_of(run, "0").failures] == [
        "Open book: a wrong reply to 1 critical question: vital."
    ]
