import shlex
import signal
import subprocess
import sys
import time

import duckdb
import pytest

from tests.agents.asking import has_ended
from tests.cli.driving import answer, grade_answers, item, read_lines, run, summary_of, write_lines

ITEMS = [item(f"q{number}") for number in range(4)]
ANSWERS = [answer(each["id"]) for each in ITEMS]
# Answers twice, then hangs for as long as the file `hang` exists.
AGENT = """
import os, pathlib, time
with open("asked", "a") as log:
    print(os.getpid(), file=log)
while len(pathlib.Path("asked").read_text().split()) > 2 and os.path.exists("hang"):
    time.sleep(0.05)
print('{"action": "answer", "sql": "select count(*) from rides"}')
"""


@pytest.mark.parametrize(
    ("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_a_stopped_run_goes_on_where_it_was(project_dir, how, status):
    asked, hang = project_dir / "asked", project_dir / "hang"
    asked.touch()
    hang.touch()
    suite = write_lines(project_dir / "suite.jsonl", *ITEMS)
    agent = "cmd:" + shlex.join([sys.executable, "-c", AGENT])
    flags = ["grade", "--suite", suite, "--agent", agent, "--book", "open", "--concurrency", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "ledgerbench_adapter", *flags],
        stderr=subprocess.PIPE,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(asked.read_text().split()) < 3 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(how)
        if how != signal.SIGKILL:
            assert has_ended(int(asked.read_text().split()[-1]))
        hang.unlink()
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == status
    (folder,) = (project_dir / "ledgerbench-runs").iterdir()
    if how == signal.SIGKILL:
        assert "Replies kept so far: 2" in run("report", folder, status=3)
        # The replies that were kept are now older than the data.
        with duckdb.connect(project_dir / "bikeshare.duckdb") as connection:
            connection.execute("delete from rides where ride_id = (select max(ride_id) from rides)")
    run(*flags, "--resume")
    assert len(asked.read_text().split()) == 5
    assert (summary_of(folder)["graded"], summary_of(folder)["business_correct"]) == (4, 1)


@pytest.mark.parametrize("cut", [30, 1])
def test_a_half_written_last_line_loses_nothing_else(project_dir, cut):
    grade_answers(project_dir, ITEMS, ANSWERS)
    traces = project_dir / "run" / "traces.jsonl"
    whole = traces.read_bytes()
    traces.write_bytes(whole[:-cut])
    verdicts = grade_answers(project_dir, ITEMS, ANSWERS, "--resume")
    assert [each["business_correct"] for each in verdicts.values()] == [True] * 4
    assert len(read_lines(traces)) == 4
    assert traces.read_bytes().splitlines()[:3] == whole.splitlines()[:3]


@pytest.mark.parametrize("change", ["budget", "suite", "data"])
def test_a_changed_profile_is_refused(project_dir, change):
    grade_answers(project_dir, ITEMS, ANSWERS)
    before = {path: path.read_bytes() for path in (project_dir / "run").iterdir()}
    flags = ["--timeout", 5] if change == "budget" else []
    if change == "suite":
        write_lines(project_dir / "suite.jsonl", *ITEMS, item("more"))
    if change == "data":
        with duckdb.connect(project_dir / "bikeshare.duckdb") as connection:
            connection.execute("delete from rides where ride_id = (select max(ride_id) from rides)")
    agent = f"answers:{project_dir / 'answers.jsonl'}"
    fixed = ["--suite", "suite.jsonl", "--agent", agent, "--book", "open", "--out", "run"]
    assert f"({change}: " in run("grade", *fixed, "--resume", *flags, status=2)
    assert {path: path.read_bytes() for path in (project_dir / "run").iterdir()} == before
