import pytest

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.report.thresholds import Thresholds
from tests.report.runs import attempt, item, mixed_run, run_of, scored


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
