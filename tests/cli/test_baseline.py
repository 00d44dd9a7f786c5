import json
import shutil

import pytest

from ledgerbench_adapter import load_run
from tests.cli.driving import answer, grade_answers, item, run

ITEMS = [item(f"q{number}") for number in range(12)]


def answers(wrong):
    sql = "select count(*) + {} from rides"
    return [answer(each["id"], sql.format(int(n < wrong))) for n, each in enumerate(ITEMS)]


@pytest.fixture
def baseline(project_dir):
    grade_answers(project_dir, ITEMS, answers(wrong=0))
    return (project_dir / "run").rename(project_dir / "before")


def reasons(folder):
    checks = json.loads((folder / "run" / "summary.json").read_text())["gate"]["checks"]
    return " ".join(check["reason"] for check in checks)


@pytest.mark.parametrize(("wrong", "status", "said"), [(2, 0, "within noise"), (8, 1, "8 broke")])
def test_only_a_fall_beyond_noise_fails(project_dir, baseline, wrong, status, said):
    grade_answers(project_dir, ITEMS, answers(wrong), "--baseline", baseline, status=status)
    assert said in reasons(project_dir)
    shutil.rmtree(baseline)
    assert load_run("run").exit_status == status
    assert "No comparison" in run("report", "run", status=1)


def test_a_baseline_with_nothing_in_common_fails(project_dir, baseline):
    grade_answers(project_dir, [item()], [answer()], "--baseline", baseline, status=1)
    assert "no item in common" in reasons(project_dir)


def test_a_baseline_can_be_added_afterwards_but_not_the_run_itself(project_dir, baseline):
    grade_answers(project_dir, ITEMS, answers(wrong=8))
    assert "the run itself" in run("report", "run", "--baseline", "run", status=2)
    assert "not a run folder" in run("grade", "--baseline", "nowhere", status=2)
    assert "regression beyond noise" in run("report", "run", "--baseline", baseline, status=1)
