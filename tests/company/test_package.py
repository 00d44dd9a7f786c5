"""The project as a package inside someone else's dbt project."""

import json

import pytest
import yaml

from tests.company.builds import copy_company
from tests.dbt_projects import run_dbt

PROFILE = {"target": "dev", "outputs": {"dev": {"type": "duckdb", "path": "host.duckdb"}}}
GRAIN_TESTS = {
    "holds": {"arguments": {"columns": ["order_id", "version"]}},
    "is_broken": {"arguments": {"columns": ["order_id", "is_current"]}},
    "holds_where": {"arguments": {"columns": ["order_id"]}, "config": {"where": "is_current"}},
    "is_not_a_list": {"arguments": {"columns": "order_id"}},
}
# The host's model shares its name with one of the company's.
ORDERS = """select * from (values (1, 1, false), (1, 2, false), (1, 3, true), (2, 1, true))
    as versions (order_id, version, is_current)"""


def write_host(folder, test_names):
    tests = [{"ledgerbench_dbt.grain": {"name": name, **GRAIN_TESTS[name]}} for name in test_names]
    package = copy_company(folder / "package")
    files = {
        "dbt_project.yml": {"name": "host", "profile": "host"},
        "profiles.yml": {"host": PROFILE},
        "packages.yml": {"packages": [{"local": str(package)}]},
        "models/schema.yml": {"models": [{"name": "orders", "data_tests": tests}]},
    }
    host = folder / "host"
    (host / "models").mkdir(parents=True)
    (host / "models" / "orders.sql").write_text(ORDERS)
    for name, content in files.items():
        (host / name).write_text(yaml.safe_dump(content))
    run_dbt(host, "deps")
    return host


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = write_host(tmp_path_factory.mktemp("host"), ["holds", "is_broken", "holds_where"])
    return folder, run_dbt(folder, "build", check=False).stdout


def artifact(host, name):
    return json.loads((host[0] / "target" / f"{name}.json").read_text())


def test_the_package_adds_nothing_to_its_host(host):
    manifest = artifact(host, "manifest")
    assert {node["package_name"] for node in manifest["nodes"].values()} == {"host"}
    assert manifest["metrics"] == manifest["semantic_models"] == {}
    assert artifact(host, "semantic_manifest")["project_configuration"]["time_spines"] == []
    assert manifest["nodes"]["model.host.orders"]["description"] == ""
    assert "WARNING" not in host[1]


def test_the_grain_test_checks_a_composite_key_and_honours_where(host):
    results = artifact(host, "run_results")["results"]
    assert {each["unique_id"].split(".")[2]: each["status"] for each in results} == {
        "orders": "success",
        "holds": "pass",
        "is_broken": "fail",
        "holds_where": "pass",
    }


def test_the_grain_test_asks_for_a_list(tmp_path):
    done = run_dbt(write_host(tmp_path, ["is_not_a_list"]), "build", check=False)
    assert done.returncode
    assert "needs `columns` as a list" in done.stdout


def test_a_var_asks_for_the_company_under_another_profile(tmp_path):
    (copy_company(tmp_path) / "profiles.yml").write_text(yaml.safe_dump({"host": PROFILE}))
    arguments = ["ls", "--profile", "host", "--vars", "{ledgerbench_company: true}"]
    assert "metric:ledgerbench_dbt.gross_revenue" in run_dbt(tmp_path, *arguments).stdout
