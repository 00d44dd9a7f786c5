import json

from ledgerbench_adapter.project.artifacts import read_artifacts
from tests.project.manifests import node, read


def test_only_the_latest_version_of_a_model_has_its_bare_name(tmp_path):
    nodes = {
        f"model.p.loans.v{number}": node(
            "loans",
            unique_id=f"model.p.loans.v{number}",
            alias=f"loans_v{number}",
            version=number,
            latest_version=1,
        )
        for number in (1, 2)
    }
    (tmp_path / "manifest.json").write_text(json.dumps({"nodes": nodes}))
    versions = read_artifacts(tmp_path).manifest["nodes"].values()
    project = read(versions, {"loans_v1": "id integer", "loans_v2": "id integer"}).project
    names = {relation.name: relation.identifier for relation in project.relations.values()}
    assert names == {"loans": "loans_v1", "loans_v2": "loans_v2"}
    assert project.find_relation("loans", "main").identifier == "loans_v1"


def test_the_unsuffixed_view_yields_to_a_table_of_that_name():
    latest = node("loans", alias="loans_v2", version=2, latest_version=2)
    tables = {"loans_v2": "id integer", "loans": "id integer"}
    project = read([latest, node("old", alias="loans")], tables).project
    assert project.find_relation("loans").name == "old"
