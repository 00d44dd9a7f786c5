"""`version_1/` is a run as release 0.1.0 wrote it. Mend the reader, never the folder."""

import hashlib
import json
import shutil
from pathlib import Path

from ledgerbench_adapter import load_run, regrade
from ledgerbench_adapter.project.stored import project_from_json, project_json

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


def test_its_project_is_read_whole_and_keeps_the_digest_that_resuming_compares():
    text = (STORED / "project.json").read_text("utf-8").strip()
    assert project_json(project_from_json(text)) == text
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    assert digest == json.loads((STORED / "run.json").read_bytes())["profile"]["project_digest"]


def test_a_field_that_was_renamed_is_stored_under_its_first_name():
    text = '{"name":"p","metrics":{"m":{"name":"m","type":"simple","note":"going by due date"}}}'
    project = project_from_json(text)
    assert project.metrics["m"].clarification == "going by due date"
    assert project_json(project) == text
