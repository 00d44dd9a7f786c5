"""`version_1/` is a run as release 0.1.0 wrote it. Mend the reader, never the folder."""

import shutil
from pathlib import Path

from ledgerbench_adapter import load_run, regrade

STORED = Path(__file__).parent / "version_1"


def test_it_opens_with_its_scores_and_gate():
    run = load_run(STORED)
    score = run.summary.books["open"].scores["business_correct"]
    assert (score.count, score.total, run.exit_status) == (1, 6, 1)


def test_it_is_graded_again_with_the_same_outcome(tmp_path):
    def outcomes(run):
        return [(each.item_id, each.ran_fine, each.business_correct) for each in run.verdicts]

    folder = shutil.copytree(STORED, tmp_path / "run")
    assert outcomes(regrade(folder)) == outcomes(load_run(STORED))
    assert (folder / "report.html").exists()
