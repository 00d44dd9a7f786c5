"""What a run does only once, and that its verdicts are the same for it."""

import gc
import shutil

import sqlglot

from ledgerbench_adapter.gold import aggregates
from ledgerbench_adapter.sql.parse import RECENT_QUERIES
from tests.cli.driving import answer, grade_answers, item, read_lines, run


def test_a_second_run_compiles_nothing(project_dir, monkeypatch):
    compiles, real = [], aggregates.compile_metric
    monkeypatch.setattr(aggregates, "compile_metric", lambda *a: compiles.append(a) or real(*a))
    shutil.rmtree(project_dir / "target" / "ledgerbench", ignore_errors=True)
    run("grade", "--limit", 12)
    assert compiles
    compiles.clear()
    run("grade", "--limit", 12)
    assert not compiles


def test_each_answer_is_parsed_once(project_dir, monkeypatch):
    parsed, real = [], sqlglot.Dialect.tokenize

    def tokenize(dialect, sql, **options):
        parsed.append(sql)
        return real(dialect, sql, **options)

    monkeypatch.setattr(sqlglot.Dialect, "tokenize", tokenize)
    # Every other one is wrong, and there are more than the cache of trees holds.
    queries = {
        f"q{n}": f"select count(*) + {n % 2} as once_{n} from rides"
        for n in range(3 * RECENT_QUERIES)
    }
    answers = [answer(*each) for each in queries.items()]
    verdicts = grade_answers(project_dir, map(item, queries), answers, "--concurrency", 1)
    assert sum(each["business_correct"] for each in verdicts.values()) == len(queries) / 2
    assert {parsed.count(sql) for sql in queries.values()} == {1}


def test_verdicts_made_on_arrival_are_those_of_grading_afresh(project_dir):
    run("grade", "--limit", 30, "--out", "run")
    first = read_lines(project_dir / "run" / "verdicts.jsonl")
    assert any(line["gold"]["mistakes"] for line in read_lines(project_dir / "run" / "gold.jsonl"))
    (project_dir / "run" / "verdicts.jsonl").unlink()
    run("report", "run")
    assert read_lines(project_dir / "run" / "verdicts.jsonl") == first


def test_the_collector_is_left_as_it_was(project_dir):
    before = gc.get_threshold()
    grade_answers(project_dir, [item()], [answer()])
    assert gc.get_threshold() == before
