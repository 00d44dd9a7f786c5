"""Small manifests, shaped as dbt writes them."""

from pathlib import Path

from ledgerbench_adapter.project.artifacts import Artifacts
from ledgerbench_adapter.project.read import read_project


def node(name, kind="model", **fields):
    return {
        "unique_id": f"{kind}.p.{name}",
        "name": name,
        "alias": name,
        "resource_type": kind,
        "schema": "main",
        "database": "db",
        "original_file_path": f"models/{name}.sql",
        "patch_path": "p://models/schema.yml",
        **fields,
    }


def data_test(name, on, where=None, reads=(), **arguments):
    return {
        "unique_id": f"test.p.{name}.{on}.{arguments}.{where}",
        "resource_type": "test",
        "test_metadata": {"name": name, "kwargs": arguments},
        "attached_node": f"model.p.{on}",
        "depends_on": {"nodes": [*reads, f"model.p.{on}"]},
        "config": {"where": where},
    }


def read(nodes, tables, semantic=None):
    """`tables` maps each built table to its columns, as "id integer, day date"."""

    def fetch(relations):
        built = [relation for relation in relations if relation.identifier in tables]
        return {
            relation.id: [
                tuple(each.split(" ")) for each in tables[relation.identifier].split(", ")
            ]
            for relation in built
        }

    manifest = {"nodes": {each["unique_id"]: each for each in nodes}}
    artifacts = Artifacts(manifest, semantic or {}, Path("target"))
    return read_project(artifacts, fetch, "duckdb", "main", "db")


def only_relation(nodes, columns, semantic=None):
    (relation,) = read(nodes, {"loans": columns}, semantic).project.relations.values()
    return relation
