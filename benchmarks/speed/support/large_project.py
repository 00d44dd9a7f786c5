"""Write a large dbt project as `dbt build` would leave it, without running dbt."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.speed.support.large_metrics import Node, semantic_manifest
from benchmarks.speed.support.large_tables import LINES, Field, Table, tables_of

_PROFILE = "large: {target: dev, outputs: {dev: {type: duckdb, path: large.duckdb}}}\n"
_MACROS = 500
_DOCS = {"show": True, "node_color": None}
_CONFIG = dict.fromkeys(("alias", "schema", "database", "group"), None) | {"enabled": True}
_MODEL_CONFIG = {
    **dict.fromkeys(("incremental_strategy", "batch_size", "begin", "full_refresh", "unique_key")),
    **{key: {} for key in ("persist_docs", "quoting", "column_types", "grants")},
    **{key: [] for key in ("post-hook", "pre-hook", "packages")},
    "materialized": "table",
    "on_schema_change": "ignore",
    "access": "protected",
}
_TEST_CONFIG = {
    **dict.fromkeys(("store_failures", "store_failures_as", "where", "limit")),
    "materialized": "test",
    "severity": "ERROR",
    "fail_calc": "count(*)",
    "warn_if": "!= 0",
    "error_if": "!= 0",
}


def write_large_project(folder: Path, lines: int) -> Path:
    """Each line of business, of at most fifty, adds 40 models and 10 metrics."""
    tables = tables_of(LINES[:lines])
    semantic = semantic_manifest(LINES[:lines], tables)
    (folder / "target").mkdir(parents=True, exist_ok=True)
    (folder / "dbt_project.yml").write_text("name: large\nprofile: large\n")
    (folder / "profiles.yml").write_text(_PROFILE)
    # Each table takes a block at least, and the usual block is large.
    with duckdb.connect(folder / "large.duckdb", config={"default_block_size": 16_384}) as database:
        database.execute("begin")
        for table in tables:
            database.execute(f"create or replace table {table.name} as {_query(table)}")
        database.execute("commit")
    (folder / "target/semantic_manifest.json").write_text(json.dumps(semantic))
    (folder / "target/manifest.json").write_text(json.dumps(_manifest(tables, semantic)))
    for table in tables:
        for models in (folder / "models", folder / "target/compiled/large/models"):
            (models / table.folder).mkdir(parents=True, exist_ok=True)
            (models / table.folder / f"{table.name}.sql").write_text(_query(table))
    return folder


def _query(table: Table) -> str:
    columns = ",\n".join(f"    {field.sql} as {field.name}" for field in table.fields)
    return f"select\n{columns}\nfrom range({table.rows}) as numbers (i)"


def _manifest(tables: list[Table], semantic: Node) -> Node:
    nodes = [node for table in tables for node in (_model(table), *_tests(table))]
    children: dict[str, list[str]] = {node["unique_id"]: [] for node in nodes}
    for node in nodes:
        for parent in node["depends_on"]["nodes"]:
            children[parent].append(node["unique_id"])
    macro_sql = "{% macro helper(column) %}\n" + "  coalesce({{ column }}, 0)\n" * 25
    sections = {
        "nodes": nodes,
        "macros": [_named("macro", f"m{n}") | {"macro_sql": macro_sql} for n in range(_MACROS)],
        "metrics": [each | _named("metric", each["name"]) for each in semantic["metrics"]],
        "semantic_models": [
            each | _named("semantic_model", each["name"]) for each in semantic["semantic_models"]
        ],
    }
    return {
        "metadata": {"project_name": "large", "adapter_type": "duckdb"},
        **{name: {each["unique_id"]: each for each in found} for name, found in sections.items()},
        "parent_map": {node["unique_id"]: node["depends_on"]["nodes"] for node in nodes},
        "child_map": children,
    }


def _named(kind: str, name: str, folder: str = "semantic") -> Node:
    return {
        "name": name,
        "resource_type": kind,
        "package_name": "large",
        "path": f"{folder}/{name}.sql",
        "original_file_path": f"models/{folder}/{name}.sql",
        "unique_id": f"{kind}.large.{name}",
        "fqn": ["large", folder, name],
    }


def _node(kind: str, name: str, folder: str, sql: str, reads: tuple[str, ...]) -> Node:
    """With the fields that dbt writes for every node, used here or not."""
    config = _MODEL_CONFIG if kind == "model" else _TEST_CONFIG
    return _named(kind, name, folder) | {
        "database": "large",
        "schema": "main",
        "alias": name,
        "language": "sql",
        **{key: [] for key in ("tags", "doc_blocks", "sources", "metrics", "extra_ctes")},
        "description": "",
        "columns": {},
        "meta": {},
        "group": None,
        "docs": _DOCS,
        "checksum": {"name": "sha256", "checksum": hashlib.sha256(sql.encode()).hexdigest()},
        "config": _CONFIG | {"tags": [], "meta": {}} | config,
        "created_at": 1_700_000_000.25,
        "refs": [{"name": each, "package": None, "version": None} for each in reads],
        "depends_on": {"macros": [], "nodes": [f"model.large.{each}" for each in reads]},
        "build_path": f"target/run/large/models/{folder}/{name}.sql",
        "compiled_path": f"target/compiled/large/models/{folder}/{name}.sql",
        "raw_code": sql,
        "compiled": True,
        "compiled_code": sql,
        "contract": {"enforced": False, "alias_types": True, "checksum": None},
    }


def _model(table: Table) -> Node:
    thing = table.fields[0].name.removesuffix("_id").replace("_", " ")
    return _node("model", table.name, table.folder, _query(table), table.parents) | {
        "description": f"One row per {thing}, rebuilt every night.",
        "relation_name": f'"large"."main"."{table.name}"',
        "columns": {field.name: _column(field) for field in table.fields},
    }


def _column(field: Field) -> Node:
    return {
        "name": field.name,
        "description": field.description,
        "meta": {},
        "tags": [],
        "data_type": None,
        "constraints": [],
        "quote": None,
        "granularity": None,
        "config": {"meta": {}, "tags": []},
        "doc_blocks": [],
    }


def _tests(table: Table) -> Iterator[Node]:
    yield from (_test(table, table.fields[0], name) for name in ("unique", "not_null"))
    for field in table.fields if table.folder == "marts" else ():
        if field.values:
            yield _test(table, field, "accepted_values", values=field.values)
        if field.refers_to:
            to = f"ref('{field.refers_to}')"
            yield _test(table, field, "relationships", field.refers_to, to=to, field=field.name)


def _test(table: Table, column: Field, name: str, *others: str, **arguments: object) -> Node:
    sql = f'select {column.name}\nfrom "large"."main"."{table.name}"\nwhere {column.name} is null'
    model = f"{{{{ get_where_subquery(ref('{table.name}')) }}}}"
    keywords = {"column_name": column.name, "model": model, **arguments}
    title = f"{name}_{table.name}_{column.name}"
    return _node("test", title, table.folder, sql, (*others, table.name)) | {
        "column_name": column.name,
        "attached_node": f"model.large.{table.name}",
        "test_metadata": {"name": name, "kwargs": keywords, "namespace": None},
    }
