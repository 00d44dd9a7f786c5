"""What an agent can read while it is asked, and what a run must not destroy."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.cli.driving import answer, grade_answers, invoke, item, read_lines, run, write_lines
from tests.loopback import serve

SEEN = []
# A filter on metric_time is MetricFlow's to compile.
COMPILED = {"metric": "gross_fares", "where": ["{{ TimeDimension('metric_time') }} is not null"]}
ITEMS = [
    item("trap-of-the-day", "select count(*) + 987000 from rides") | {"question": "How many?"},
    {"id": "fares", "question": "Fares?", "expect": "answer", "gold": COMPILED},
    {"id": "trap-nps", "question": "What is our NPS?", "expect": "refuse", "missing": "NPS"},
]
ANSWERS = [answer(each["id"]) for each in ITEMS]


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def snoop():
    """An agent that reads every file under the working directory, at each question."""

    def reply(call):
        SEEN.extend(files_here().items())
        return {"action": "answer", "value": 1}

    with serve(reply) as server:
        yield server.url


@pytest.mark.parametrize("earlier", [None, "--resume", "--overwrite"])
def test_an_agent_that_reads_all_that_we_wrote_learns_nothing(
    project_dir, tmp_path, snoop, earlier
):
    for stale in project_dir.glob("target/ledgerbench/compiled.json"):
        stale.unlink()
    theirs = files_here()
    suite = write_lines(tmp_path / "suite.jsonl", *ITEMS)
    flags = ["grade", "--suite", suite, "--agent", snoop, "--out", "run"]
    if earlier:
        run(*flags, "--max-agent-calls", 4, status=1)
        flags += [earlier, "--max-agent-calls", 99]
    SEEN.clear()
    run(*flags, "--concurrency", 1)
    ours = [(path, content) for path, content in SEEN if theirs.get(path) != content]
    assert {path.name for path, _ in ours} == {".gitignore", ".lock", "run.json", "replies.jsonl"}
    for telling in (b"trap-", b"refuse", b"+ 987000", b"fares", b"expect"):
        assert not any(telling in content for _, content in ours)
    assert len(read_lines(project_dir / "run" / "traces.jsonl")) == 6
    assert not (project_dir / "run" / "replies.jsonl").exists()
    assert (project_dir / "target" / "ledgerbench" / "compiled.json").exists()


def test_earlier_runs_in_reach_are_named(project_dir):
    suite = write_lines(project_dir / "suite.jsonl", item())
    flags = ["grade", "--suite", suite, "--agent", "cmd:echo 1"]
    assert "holds the answers" not in run(*flags)
    assert "holds the answers" in run(*flags)


def test_two_runs_cannot_share_a_folder(project_dir):
    suite = write_lines(project_dir / "suite.jsonl", item())
    flags = ["grade", "--suite", str(suite), "--book", "open", "--out", "run"]
    second = [sys.executable, "-m", "ledgerbench_adapter", *flags, "--overwrite"]
    script = f"{shlex.join(second)} 2> second.log; echo 1"
    run(*flags, "--agent", "cmd:" + shlex.join(["sh", "-c", script]))
    assert "in use by another run" in (project_dir / "second.log").read_text()
    assert len(read_lines(project_dir / "run" / "traces.jsonl")) == 1


def test_git_ignores_only_folders_that_we_made(project_dir):
    grade_answers(project_dir, [item()], [answer()])
    assert (project_dir / "run" / ".gitignore").read_text() == "*\n"
    (project_dir / "mine").mkdir()
    run("grade", "--suite", "suite.jsonl", "--agent", "oracle", "--out", "mine")
    assert not (project_dir / "mine" / ".gitignore").exists()


def test_resuming_keeps_the_gate_and_says_that_nothing_was_asked(project_dir):
    grade_answers(project_dir, ITEMS, ANSWERS, "--fail-under", 0.9, "--timeout", 7, status=1)
    flags = ["--suite", "suite.jsonl", "--book", "open", "--out", "run", "--resume"]
    flags += ["--agent", f"answers:{project_dir / 'answers.jsonl'}"]
    assert "Nothing was asked" in invoke("grade", *flags, status=1).stderr
    run("grade", *flags, "--fail-under", 0)


def test_resuming_keeps_the_budget(project_dir):
    assert len(grade_answers(project_dir, ITEMS, ANSWERS, "--max-agent-calls", 1, status=1)) == 1
    assert len(grade_answers(project_dir, ITEMS, ANSWERS, "--resume", status=1)) == 1
    assert len(grade_answers(project_dir, ITEMS, ANSWERS, "--resume", "--max-agent-calls", 3)) == 3


def test_generate_refuses_a_file_that_is_no_suite(project_dir):
    before = (project_dir / "dbt_project.yml").read_bytes()
    assert "not replaced" in run("generate", "--out", "dbt_project.yml", status=2)
    assert (project_dir / "dbt_project.yml").read_bytes() == before


def test_generate_keeps_a_copy_only_of_an_edited_suite(project_dir):
    flags = ["generate", "--select", "gross_fares", "--out", "suite.jsonl", "--limit"]
    run(*flags, 2)
    run(*flags, 3)
    assert not list(project_dir.glob("*.bak*"))
    edited = (project_dir / "suite.jsonl").read_text() + json.dumps(item()) + "\n"
    (project_dir / "suite.jsonl").write_text(edited)
    assert "kept as suite.jsonl.bak" in run(*flags, 3)
    assert (project_dir / "suite.jsonl.bak").read_text() == edited
