"""What a run does only once, and that its verdicts are the same for it."""

import gc
import shutil

from ledgerbench_adapter import Settings, grade
from ledgerbench_adapter.gold import aggregates
from tests.cli.driving import item, read_lines, run, write_lines
from tests.cli.test_out_of_reach import COMPILED


def test_neither_a_plain_metric_nor_a_second_run_is_compiled(project_dir, monkeypatch):
    compiles, real = [], aggregates.compile_metric
    monkeypatch.setattr(aggregates, "compile_metric", lambda *a: compiles.append(a) or real(*a))
    shutil.rmtree(project_dir / "target" / "ledgerbench", ignore_errors=True)
    run("grade", "--limit", 12)
    assert not compiles
    suite = write_lines(project_dir / "suite.jsonl", item() | {"gold": COMPILED})
    run("grade", "--suite", suite)
    assert compiles
    compiles.clear()
    run("grade", "--suite", suite)
    assert not compiles


def test_a_run_s_verdicts_are_those_of_grading_its_folder(project_dir):
    run("grade", "--limit", 30, "--out", "run")
    first = read_lines(project_dir / "run" / "verdicts.jsonl")
    assert any(line["gold"]["mistakes"] for line in read_lines(project_dir / "run" / "gold.jsonl"))
    (project_dir / "run" / "verdicts.jsonl").unlink()
    run("report", "run")
    assert read_lines(project_dir / "run" / "verdicts.jsonl") == first


def test_a_function_collects_garbage_seldom_and_then_as_its_caller_did(project_dir):
    before, during = gc.get_threshold(), set()
    gc.set_threshold(701, 9, 9)
    try:
        grade(Settings(limit=2), progress=lambda *_: during.add(gc.get_threshold()[0]))
        assert min(during) > 701 == gc.get_threshold()[0]
    finally:
        gc.set_threshold(*before)
