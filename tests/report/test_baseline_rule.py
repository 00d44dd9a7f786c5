import json

import pytest

from ledgerbench_adapter import load_run
from tests.integrations.publishing import store
from tests.report.runs import attempt, declining_run, item, run_of


def marked(**metrics):
    """A mark for each question of each metric: 1 is right and 0 is wrong."""
    return run_of(
        *(
            attempt(item(f"{name}{n}", metric=name), definitional=("fail", "pass")[int(mark)])
            for name, marks in metrics.items()
            for n, mark in enumerate(marks)
        )
    )


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (("1110", "11"), ("0000", "11"), "All 3 questions of the metric fees"),
        (("1110", "00"), ("0001", "11"), "All 3 questions of the metric fees"),
        (("11", "11"), ("00", "00"), "All 4 questions of the suite"),
        (("1100", "11"), ("0000", "11"), None),
        (("1111", "11"), ("0001", "11"), None),
    ],
)
def test_a_collapse_fails_even_within_noise(tmp_path, before, after, said):
    baseline = store(tmp_path / "before", marked(fees=before[0], fines=before[1]))
    now = store(tmp_path / "now", marked(fees=after[0], fines=after[1]), baseline=str(baseline))
    check = load_run(now).summary.gate.checks[-1]
    assert "within noise" in check.reason
    assert check.passed == (said is None)
    assert (said or "Open book") in check.reason


def test_a_stored_pass_is_held_to_the_rules_of_today(tmp_path):
    run = declining_run(action="refuse", refusal="fail")
    folder = store(tmp_path / "run", run, fail_under=("definitional=0.95",))
    summary = load_run(folder).summary.model_dump(mode="json") | {"gate": {"status": "passed"}}
    (folder / "summary.json").write_text(json.dumps(summary))
    assert load_run(folder).exit_status == 1
