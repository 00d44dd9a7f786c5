"""Against a loopback mock of dbt Cloud's API, from a folder that holds only a profile."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
import tenacity

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.integrations import dbt_cloud
from tests.cli.driving import item, run, summary_of, write_lines
from tests.dbt_projects import built_project
from tests.loopback import serve

TOKEN = "dbtc_a-made-up-token"


def envelope(data, code=200, headers=None):
    return code, {"status": {"code": code, "is_success": code < 300}, "data": data}, headers or {}


class Cloud:
    """Account 7, whose job 42 has an old success, a newer one and a failure."""

    def __init__(self):
        self.runs = [{"id": n, "status": s} for n, s in ((1, 10), (2, 10), (3, 20))]
        self.artifacts = {"manifest.json", "semantic_manifest.json"}
        self.progress = [1, 2, 3, 10]
        self.faults = []

    def __call__(self, call):
        if call.headers["Authorization"] != f"Token {TOKEN}":
            return envelope(None, 401)
        if self.faults and (fault := self.faults.pop(0)):
            return fault
        url = urlsplit(call.path)
        path = url.path.removeprefix("/api/v2/accounts/7/")
        if path == "runs/":
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            found = [each for each in self.runs if str(each["status"]) == query["status"]]
            found = found[::-1] if query["order_by"] == "-finished_at" else found
            return envelope(found[: int(query["limit"])] * (query["job_definition_id"] == "42"))
        if (call.method, path) == ("POST", "jobs/42/run/"):
            return envelope({"id": 4, "status": 1}) if call.body["cause"] else envelope(None, 400)
        if path == "runs/4/":
            status = self.progress.pop(0) if self.progress[1:] else self.progress[0]
            return envelope({"id": 4, "status": status})
        if (found := re.fullmatch(r"runs/\d/artifacts/(.+)", path)) and found[1] in self.artifacts:
            return (built_project("bikeshare") / "target" / found[1]).read_text()
        return envelope(None, 404)


@pytest.fixture
def cloud(tmp_path, monkeypatch):
    database = built_project("bikeshare") / "bikeshare.duckdb"
    (tmp_path / "profiles.yml").write_text(
        f"any_name: {{target: prod, outputs: {{prod: {{type: duckdb, path: '{database}'}}}}}}"
    )
    golds = [{"metric": m, "end": "2025-03-31"} for m in ("net_fares", "active_riders_28d")]
    write_lines(tmp_path / "suite.jsonl", *(item(gold["metric"], gold=gold) for gold in golds))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(base, "BACKOFF", tenacity.wait_none())
    for name in ("FIRST_POLL_SECONDS", "COOLDOWN_SECONDS"):
        monkeypatch.setattr(dbt_cloud, name, 0.01)
    mock = Cloud()
    with serve(mock) as server:
        for name, value in {"HOST": server.url, "ACCOUNT_ID": "7", "API_TOKEN": TOKEN}.items():
            monkeypatch.setenv(f"DBT_CLOUD_{name}", value)
        mock.calls = server.calls
        yield mock


def grade(*flags, job=42, status=0):
    fixed = ["--suite", "suite.jsonl", "--agent", "oracle", "--out", "run"]
    output = run("grade", "--dbt-cloud-job", job, *fixed, *flags, status=status)
    assert TOKEN not in output
    return output


def downloads(cloud):
    return [call.path.split("/runs/")[1] for call in cloud.calls if "artifacts" in call.path]


def test_both_artifacts_come_from_the_latest_success(cloud, tmp_path):
    grade()
    assert downloads(cloud) == ["2/artifacts/manifest.json", "2/artifacts/semantic_manifest.json"]
    assert summary_of(tmp_path / "run")["business_correct"] == 1


def test_without_a_semantic_manifest_the_metrics_come_from_the_manifest(cloud, tmp_path):
    grade()
    gold = (tmp_path / "run" / "gold.jsonl").read_text()
    cloud.artifacts.remove("semantic_manifest.json")
    grade("--overwrite")
    assert (tmp_path / "run" / "gold.jsonl").read_text() == gold


def test_a_triggered_job_is_waited_for_through_a_rate_limit(cloud):
    cloud.faults = [None, None, *[envelope(None, 429)] * 6]
    grade("--dbt-cloud-trigger")
    assert [call.method for call in cloud.calls].count("POST") == 1
    assert downloads(cloud)[0] == "4/artifacts/manifest.json"


@pytest.mark.parametrize(
    ("progress", "status", "message"),
    [([3, 20], 2, "failed"), ([30], 2, "was cancelled"), ([3], 3, "--dbt-cloud-wait")],
)
def test_a_job_that_does_not_succeed_is_not_graded(cloud, progress, status, message):
    cloud.progress = progress
    assert message in grade("--dbt-cloud-trigger", "--dbt-cloud-wait", 0.5, status=status)
    assert not downloads(cloud)


def test_passing_faults_are_retried(cloud):
    cloud.faults = [envelope(None, 429, {"Retry-After": "0"}), envelope(None, 502)]
    grade()
    assert len(cloud.calls) == 5


def test_a_lasting_rate_limit_is_exit_3(cloud):
    cloud.faults = [envelope(TOKEN, 429)] * 9
    assert "five minutes" in grade(status=3)


def test_a_trigger_that_may_have_arrived_is_not_repeated(cloud):
    cloud.faults = [envelope(None, 502)]
    grade("--dbt-cloud-trigger", status=3)
    assert len(cloud.calls) == 1


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("API_TOKEN", "wrong", "refused the token"),
        ("API_TOKEN", "", "needs the environment variable DBT_CLOUD_API_TOKEN"),
        ("HOST", "https://", "DBT_CLOUD_HOST should be"),
        ("ACCOUNT_ID", "8", "Check the job's id, DBT_CLOUD_ACCOUNT_ID"),
    ],
)
def test_a_wrong_setting_is_named(cloud, monkeypatch, variable, value, message):
    monkeypatch.setenv(f"DBT_CLOUD_{variable}", value)
    assert message in grade(status=2)


def test_nothing_to_download(cloud):
    assert "no successful run of job 43" in grade(job=43, status=2)
    cloud.artifacts.clear()
    assert "has no manifest.json" in grade(status=2)
    cloud.faults = ["<html>Sign in</html>"]
    assert "Check DBT_CLOUD_HOST" in grade(status=2)
