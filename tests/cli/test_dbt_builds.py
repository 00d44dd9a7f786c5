"""What dbt leaves in a project's folder: `.env`, another target's manifest, and Fusion's."""

import json
import os
import shlex
import sys
from unittest import mock

import pytest
import yaml

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.build_checks import built_elsewhere
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.workspace import open_workspace
from tests.cli.driving import item, run, write_lines

KEY = "k3y-0f-the-b1lling-system"
AGENT = f"""
import json, os
seen = [os.environ.get(name, "unset") for name in ("BILLING_KEY", "HANDED", "EXPORTED")]
print(json.dumps({{"action": "refuse", "refusal_reason": " ".join([*seen, "{KEY}"])}}))
"""


@pytest.fixture(autouse=True)
def own_environment():
    with mock.patch.dict(os.environ):
        yield


def write_targets(folder, **schemas):
    outputs = {
        name: {"type": "duckdb", "path": "bikeshare.duckdb", "schema": schema}
        for name, schema in {"dev": "main", **schemas}.items()
    }
    profile = {"bikeshare": {"target": "dev", "outputs": outputs}}
    (folder / "profiles.yml").write_text(yaml.safe_dump(profile))


def opened(**options):
    with open_workspace(Settings(**options)) as workspace:
        return workspace


def test_the_nearest_env_file_is_read_and_the_environment_wins(project_dir, monkeypatch):
    write_targets(project_dir, reader="{{ env_var('READ_FROM') }}")
    (project_dir / ".env").write_text("DBT_TARGET=reader\nexport READ_FROM='elsewhere'\n")
    os.environ["READ_FROM"] = "main"
    monkeypatch.chdir(project_dir / "models")
    profile = opened().target.profile
    assert (profile.target_name, profile.credentials.schema) == ("reader", "main")


def test_what_the_env_file_holds_is_withheld_and_masked(project_dir):
    (project_dir / ".env").write_text(f"BILLING_KEY={KEY}\nHANDED=handed\nEXPORTED=exported\n")
    os.environ["EXPORTED"] = "exported"
    (project_dir / "agent.py").write_text(AGENT)
    suite = write_lines(project_dir / "suite.jsonl", item())
    agent = f"cmd:{shlex.quote(sys.executable)} agent.py"
    run("grade", "--suite", suite, "--agent", agent, "--agent-env", "HANDED", "--out", "run")
    assert "unset handed exported [redacted]" in (project_dir / "run/traces.jsonl").read_text()


def test_an_env_file_that_is_not_utf_8_is_named(project_dir):
    (project_dir / ".env").write_text("NAME=value", "utf-16")
    assert ".env is not UTF-8" in run("lint", status=2)


def test_another_targets_manifest_is_refused_and_a_reader_is_not(project_dir):
    write_targets(project_dir, live="live", reader="main")
    with pytest.raises(InputError, match=r"schema 'main'.*`dbt compile --target live`"):
        opened(target="live")
    assert opened(target="reader").project.visible


@pytest.mark.parametrize(
    ("level", "own", "models", "setup", "other"),
    [
        ("schema", "live", {"dev_marts": "marts"}, "", "dev"),
        ("schema", "live", {"live_dev": None}, "", "live_dev"),
        ("schema", "LIVE", {"live": None, "live_marts": "marts"}, "", None),
        ("schema", "live", {"marts": "marts"}, "macro", None),
        ("schema", "live", {"named_by_folder": None}, "macro", None),
        ("schema", "live", {"dev": "marts"}, "macro", "dev"),
        ("schema", "live", {"prod": None}, "cloud", None),
        ("database", "live", {"dev": None, "raw": "raw"}, "", "dev"),
        ("database", "live", {"raw": "raw"}, "", None),
    ],
)
def test_the_target_of_a_manifest_is_told_from_its_models(level, own, models, setup, other):
    model = {"resource_type": "model", "package_name": "p"}
    manifest = {
        "metadata": {
            "project_name": "p",
            "env": {"DBT_CLOUD_RUN_ID": "7"} if setup == "cloud" else {},
        },
        "nodes": {at: model | {level: at, "config": {level: to}} for at, to in models.items()},
        "macros": {f"macro.{'p' if setup == 'macro' else 'dbt'}.generate_schema_name": {}},
    }
    assert built_elsewhere(Artifacts(manifest, {}, None), level, own, {"dev", "live"}) == other


def test_fusion_is_refused_only_when_it_dropped_the_semantic_layer(project_dir):
    path = project_dir / "target/manifest.json"
    manifest = json.loads(path.read_text())
    manifest["metadata"]["dbt_version"] = "2.0.0-preview.1"
    path.write_text(json.dumps(manifest))
    assert opened().project.semantic_models
    path.write_text(json.dumps(manifest | {"semantic_models": {}, "metrics": {}}))
    (project_dir / "target/semantic_manifest.json").unlink()
    with pytest.raises(InputError, match=r"_semantic_models\.yml declares .* dbt Fusion"):
        opened()
    (project_dir / "models/semantic/_semantic_models.yml").unlink()
    assert opened().project.visible
