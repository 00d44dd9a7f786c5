"""Made-up runs in folders, and a host project that installs the package."""

import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import duckdb
import yaml

from ledgerbench_adapter.run.folder import RunFolder
from tests.company.builds import copy_company
from tests.dbt_projects import run_dbt

OUTPUTS = {
    "dev": {"type": "duckdb", "path": "host.duckdb"},
    "ledgerbench_results": {"type": "duckdb", "path": "host.duckdb", "schema": "ledgerbench"},
}
AWKWARD = "it's \"so\" \\' \\u0041 \\ %s %(a)s 100% {{ 1 }} {% if %} ${HOME} $$ ; -- /* ? \n\t€😀\\"


def store(folder, run, hours_ago=None, **changes):
    """Write a run under `folder`, whose name becomes its id."""
    if hours_ago is not None:
        changes["started_at"] = datetime.now(timezone.utc) - timedelta(hours=hours_ago)
    run = replace(run, info=run.info.model_copy(update={"run_id": folder.name} | changes))
    folder.mkdir(exist_ok=True)
    stored = RunFolder(folder)
    stored.clear()
    stored.write_info(run.info)
    stored.write_project(run.project)
    stored.write_items(run.items.values())
    stored.write_gold(run.gold)
    stored.write_verdicts(run.verdicts)
    stored.write_traces(run.traces)
    return folder


def write_profile(folder, outputs=OUTPUTS):
    profile = {"host": {"target": "dev", "outputs": outputs}}
    (folder / "profiles.yml").write_text(yaml.safe_dump(profile))


def write_host(folder, outputs=OUTPUTS, **variables):
    host = folder / "host"
    (host / "models").mkdir(parents=True)
    (host / "models" / "runs.sql").write_text("select 1 as run_id")
    write_profile(host, outputs)
    files = {
        "dbt_project.yml": {"name": "host", "profile": "host", "vars": variables},
        "packages.yml": {"packages": [{"local": str(copy_company(folder / "package"))}]},
    }
    for name, content in files.items():
        (host / name).write_text(yaml.safe_dump(content))
    run_dbt(host, "deps")
    return host


def dbt_gate(host, command="test", **variables):
    """Run dbt, and return the gate's status, the problems it logged and all the output."""
    done = run_dbt(host, command, "--no-use-colors", "--vars", json.dumps(variables), check=False)
    results = json.loads((host / "target" / "run_results.json").read_text())["results"]
    statuses = {each["unique_id"].split(".")[2]: each["status"] for each in results}
    gate = statuses.pop("ledgerbench_gate", None)
    assert set(statuses.values()) <= {"success"}, done.stdout
    assert bool(done.returncode) == (gate not in ("pass", None)), done.stdout
    lines = [line.partition("ledgerbench_gate: ")[2] for line in done.stdout.splitlines()]
    return gate, sorted(filter(None, lines)), done.stdout


def select(folder, sql):
    with duckdb.connect(str(folder / "host.duckdb")) as database:
        return database.execute(sql).fetchall()
