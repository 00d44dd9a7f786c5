"""Credentials reach neither an agent nor the run folder, and hiding them changes no verdict."""

import json
import shlex
import sys

import pytest

from tests.cli.driving import answer, grade_answers, item, read_lines, run, write_lines

PROFILE = """
bikeshare:
  target: dev
  outputs:
    dev: {type: duckdb, path: "{{ env_var('RIDES_' ~ 'FILE') }}"}
    prod:
      type: postgres
      password: "{{ env_var('RIDES_LOGIN') }}"
      sslcert: '{{ env_var("HOME") }}/{{ env_var( "RIDES_CERT", "") }}'
"""
WITHHELD = {
    "RIDES_FILE": "bikeshare.duckdb",
    **dict.fromkeys(
        [
            "RIDES_LOGIN",
            "RIDES_CERT",
            "DBT_ENV_SECRET_HOST",
            "DBT_CLOUD_API_TOKEN",
            "PGPASSWORD",
            "SNOWFLAKE_PWD",
            "SNOWFLAKE_PASSWORD",
            "DATABRICKS_TOKEN",
            "GOOGLE_APPLICATION_CREDENTIALS",
        ],
        "made-up-value",
    ),
}
SPY = """
import json, os, sys

def ask(question: str) -> str:
    with open(os.environ["SEEN"], "w") as file:
        json.dump(list(os.environ), file)
    if needed := os.environ.get("NEEDED"):
        os.environ[needed]
    return json.dumps({"action": "refuse", "refusal_reason": "There is no data on weather."})

if sys.argv[1:] == ["cmd"]:
    print(ask(""))
elif sys.argv[1:] == ["mcp"]:
    from mcp.server import MCPServer
    server = MCPServer("spy")
    server.tool()(ask)
    server.run()
"""
COMMAND = f"{shlex.quote(sys.executable)} spy.py"
AGENTS = {"cmd": f"cmd:{COMMAND} cmd", "python": "python:spy:ask", "mcp": f"mcp:{COMMAND} mcp"}


@pytest.fixture
def seen_by(project_dir, monkeypatch):
    (project_dir / "profiles.yml").write_text(PROFILE)
    (project_dir / "spy.py").write_text(SPY)
    for name, value in (WITHHELD | {"OPENAI_API_KEY": "its-own-key", "SEEN": "seen.json"}).items():
        monkeypatch.setenv(name, value)

    def seen_by(*flags, question=None, status=0):
        suite = write_lines(project_dir / "suite.jsonl", question or item())
        run("grade", "--suite", suite, "--book", "open", "--out", "run", *flags, status=status)
        return set(json.loads((project_dir / "seen.json").read_text()))

    return seen_by


@pytest.mark.parametrize("kind", AGENTS)
def test_an_agent_gets_only_the_credentials_that_it_is_handed(seen_by, kind):
    seen = seen_by("--agent", AGENTS[kind], "--agent-env", "PGPASSWORD", "--agent-env=RIDES_CERT")
    assert seen & WITHHELD.keys() == {"PGPASSWORD", "RIDES_CERT"}
    assert seen >= {"OPENAI_API_KEY", "HOME", "PATH"}


def test_a_judge_is_treated_alike_and_the_settings_file_hands_over(seen_by, project_dir):
    (project_dir / "ledgerbench.yml").write_text("agent_env: [RIDES_LOGIN]")
    question = {"id": "q", "question": "How wet was it?", "expect": "refuse", "missing": "rain"}
    reply = {"item_id": "q", "action": "refuse", "refusal_reason": "Nobody records the weather."}
    agent = f"answers:{write_lines(project_dir / 'answers.jsonl', reply)}"
    seen = seen_by("--agent", agent, "--judge", AGENTS["cmd"], question=question)
    assert seen & WITHHELD.keys() == {"RIDES_LOGIN"}
    assert "OPENAI_API_KEY" in seen


@pytest.mark.parametrize("kind", ["cmd", "python"])
def test_a_crash_for_want_of_a_variable_names_the_flag(seen_by, project_dir, monkeypatch, kind):
    monkeypatch.setenv("NEEDED", "RIDES_LOGIN")
    seen_by("--agent", AGENTS[kind])
    assert "--agent-env RIDES_LOGIN" in read_lines(project_dir / "run/traces.jsonl")[0]["error"]


def test_a_value_given_with_the_name_is_refused_unquoted(project_dir):
    output = run("grade", "--agent-env", "PGPASSWORD=hush", status=2)
    assert "--agent-env takes a name" in output and "hush" not in output


def test_passwords_are_masked_wherever_a_reply_holds_them(project_dir, monkeypatch):
    monkeypatch.setenv("DB_PASS", "hush-a")
    monkeypatch.setenv("SNOWFLAKE_PWD", "hush-bravo")
    monkeypatch.setenv("DATABASE_URL", "postgres://me:hush-charlie@db/rides")
    sql = "select count(*) from rides where 'hush-a' <> '' -- hush-bravo"
    said = ["Connected to postgres://me:hush-charlie@db/rides."]
    verdicts = grade_answers(project_dir, [item()], [answer(sql=sql, assumptions=said)])
    assert verdicts["rides"]["business_correct"]
    files = [path for path in (project_dir / "run").rglob("*") if path.is_file()]
    assert not [path.name for path in files if b"hush" in path.read_bytes()]


@pytest.mark.parametrize("name", ["PARTITION_KEY", "SERVICE_TOKEN"])
@pytest.mark.parametrize(
    ("value", "sql", "stated"),
    [
        ("2025-05-01", "select count(*) from rides where date '2025-05-01' is not null", None),
        ("81726354", "select count(*) * 0 + 81726354 from rides", "81726354"),
        ("81726354", "select count(*) * 0 + 81726353 + 1 from rides", "81726354"),
        ("north-east", "select 'north' || '-east' as area, count(*) as n from rides", None),
    ],
)
def test_masking_changes_no_verdict(project_dir, monkeypatch, name, value, sql, stated):
    items, answers = [item(sql=sql)], [answer(sql=sql, value=stated)]
    plain = grade_answers(project_dir, items, answers)
    assert plain["rides"]["axes"]["definitional"]["status"] == "pass"
    monkeypatch.setenv(name, value)
    assert grade_answers(project_dir, items, answers, "--overwrite") == plain
    monkeypatch.delenv(name)
    run("report", project_dir / "run")
    assert read_lines(project_dir / "run/verdicts.jsonl") == [plain["rides"]]
