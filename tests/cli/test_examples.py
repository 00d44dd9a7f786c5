import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.driving import item, read_lines, run, summary_of, write_lines

EXAMPLES = Path(__file__).parents[2] / "examples"


def assert_it_counts_rows(folder, agent, *flags):
    suite = write_lines(folder / "suite.jsonl", item("rides"), item("journeys"))
    run("grade", "--suite", suite, "--agent", agent, "--book", "open", "--out", "run", *flags)
    verdicts = read_lines(folder / "run" / "verdicts.jsonl")
    assert [each["item_id"] for each in verdicts if each["business_correct"]] == ["rides"]
    assert summary_of(folder / "run")["ran_fine"] == 1


@pytest.mark.parametrize(
    "agent",
    [
        f"cmd:{shlex.join([sys.executable, str(EXAMPLES / 'cmd_agent.py')])}",
        f"python:{EXAMPLES / 'python_agent.py'}:answer",
        f"python:{EXAMPLES / 'chat_agent.py'}:reply",
    ],
    ids=["cmd", "python", "chat"],
)
def test_a_local_example_is_graded(project_dir, agent):
    assert_it_counts_rows(project_dir, agent)


def test_the_http_example_is_graded_with_its_token(project_dir, monkeypatch):
    monkeypatch.setenv("AGENT_TOKEN", "a-made-up-token")
    command = [sys.executable, EXAMPLES / "http_agent.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            header = "Authorization: Bearer ${AGENT_TOKEN}"
            assert_it_counts_rows(project_dir, url, "--header", header)
            assert "401" in run("grade", "--suite", "suite.jsonl", "--agent", url, status=3)
        finally:
            server.kill()


def test_the_recorded_answers_hold_one_mistake(project_dir):
    agent = f"answers:{EXAMPLES / 'answers.jsonl'}"
    suite = EXAMPLES / "suite.jsonl"
    run("grade", "--suite", suite, "--agent", agent, "--book", "open", "--out", "run")
    verdicts = read_lines(project_dir / "run" / "verdicts.jsonl")
    assert len(verdicts) == 4
    assert [each["item_id"] for each in verdicts if not each["business_correct"]] == ["net"]


@pytest.fixture(scope="module")
def stand_in():
    command = [sys.executable, EXAMPLES / "stand_in.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.kill()


@pytest.mark.parametrize(
    ("config", "flag", "value"),
    [
        ("cortex.yml", "--base-url", "{}"),
        ("genie.yml", "--base-url", "{}"),
        ("dbt_mcp.yml", "--agent", "mcp:{}/mcp"),
        (None, "--agent", "{}/stream"),
        (None, "--agent", "{}/jobs"),
    ],
)
def test_each_service_is_graded_once_on_its_stand_in(
    project_dir, stand_in, monkeypatch, config, flag, value
):
    for name in ("SNOWFLAKE_PAT", "DATABRICKS_TOKEN", "DBT_TOKEN", "DBT_PROD_ENV_ID"):
        monkeypatch.setenv(name, "a-made-up-token")
    suite = write_lines(project_dir / "suite.jsonl", item("rides"), item("journeys"))
    flags = ["--config", EXAMPLES / config] if config else ["--book", "open"]
    run("grade", "--suite", suite, "--out", "run", *flags, flag, value.format(stand_in))
    verdicts = read_lines(project_dir / "run" / "verdicts.jsonl")
    assert [each["item_id"] for each in verdicts if each["business_correct"]] == ["rides"]
