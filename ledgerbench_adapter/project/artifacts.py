"""dbt's artifacts, with their tests and constraints, read leniently: releases add fields."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledgerbench_adapter.errors import InputError

Node = dict[str, Any]

_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")


@dataclass(frozen=True)
class Artifacts:
    manifest: Node
    semantic_manifest: Node
    """Empty where the project has no semantic layer."""
    target_dir: Path

    @property
    def project_name(self) -> str | None:
        return (self.manifest.get("metadata") or {}).get("project_name")

    def compiled_sql(self, node_id: str) -> str | None:
        """A model's compiled SQL. A later `dbt parse` drops it from the manifest, not from disk."""
        node = self.manifest["nodes"].get(node_id, {})
        if node.get("compiled_code"):
            return str(node["compiled_code"])
        path = self.compiled_path(node_id)
        return path.read_text("utf-8") if path.is_file() else None

    def compiled_path(self, node_id: str) -> Path:
        node = self.manifest["nodes"].get(node_id, {})
        parts = (node.get("package_name") or "", node.get("original_file_path") or "")
        return self.target_dir.joinpath("compiled", *parts)


@dataclass(frozen=True)
class DataTest:
    name: str
    arguments: Node
    where: str | None
    others: tuple[str, ...]
    """The ids of the other relations that it reads."""

    @property
    def column(self) -> str:
        return column_name(str(self.arguments.get("column_name") or ""))


@dataclass(frozen=True)
class Constraint:
    type: str
    columns: list[str]
    """As they are written."""
    to: str = ""
    """A foreign key's parent: a `ref()` until the model is compiled, and a table's name after."""
    to_columns: tuple[str, ...] = ()


def read_artifacts(target_dir: Path) -> Artifacts:
    manifest_path = target_dir / "manifest.json"
    if not manifest_path.is_file():
        raise InputError(
            f"{manifest_path} does not exist. Run `dbt build` first, or point --target-path "
            "at the folder that holds manifest.json."
        )
    manifest = _read_json(manifest_path)
    if not isinstance(manifest.get("nodes"), dict):
        raise InputError(f"{manifest_path} is not a dbt manifest. Run `dbt build` to rewrite it.")
    _name_versions(manifest)
    semantic_path = target_dir / "semantic_manifest.json"
    semantic = _read_json(semantic_path) if semantic_path.is_file() else _semantics_of(manifest)
    return Artifacts(manifest, semantic, target_dir)


def meta_of(node: Node) -> Node:
    """`meta` may stand at the top of a node or under `config`, which wins."""
    return {**(node.get("meta") or {}), **((node.get("config") or {}).get("meta") or {})}


def tags_of(node: Node) -> tuple[str, ...]:
    top, configured = node.get("tags") or (), (node.get("config") or {}).get("tags") or ()
    return tuple(dict.fromkeys([*top, *configured]))


def _name_versions(manifest: Node) -> None:
    """Of a model's versions, only the latest keeps the bare name, as in `ref()`."""
    for node in manifest["nodes"].values():
        version = node.get("version")
        if version is not None and str(version) != str(node.get("latest_version")):
            node["ref_name"], node["name"] = node["name"], f"{node['name']}_v{version}"


def _semantics_of(manifest: Node) -> Node:
    """The manifest holds the same definitions, with more fields around them."""
    kinds = ("semantic_models", "metrics")
    found = {kind: list((manifest.get(kind) or {}).values()) for kind in kinds}
    return found if found["semantic_models"] else {}


def _read_json(path: Path) -> Node:
    fix = "Run `dbt build` to rewrite it."
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}). {fix}") from error
    if not isinstance(document, dict):
        raise InputError(f"{path} is not a dbt artifact. {fix}")
    return document


def read_data_tests(manifest: Node) -> dict[str, list[DataTest]]:
    tests: dict[str, list[DataTest]] = defaultdict(list)
    for node in manifest["nodes"].values():
        metadata = node.get("test_metadata")
        config = node.get("config") or {}
        if not metadata or config.get("enabled") is False:
            continue
        keywords = metadata.get("kwargs") or {}
        arguments = {
            "column_name": node.get("column_name"),
            **keywords,
            **(keywords.get("arguments") or {}),
        }
        reads = (node.get("depends_on") or {}).get("nodes") or []
        tested = node.get("attached_node") or _tested_source(arguments, reads)
        conditions = [c for c in (config.get("where"), arguments.get("row_condition")) if c]
        where = " and ".join(f"({c})" if len(conditions) > 1 else c for c in conditions)
        others = tuple(read for read in reads if read != tested)
        if tested:
            tests[tested].append(DataTest(metadata.get("name"), arguments, where or None, others))
    return tests


def column_name(text: str) -> str:
    return text.strip().strip('"`').lower()


def _tested_source(arguments: Node, reads: list[str]) -> str | None:
    """A test on a source has no `attached_node`."""
    if len(reads) == 1:
        return reads[0]
    suffix = "." + ".".join(_QUOTED.findall(str(arguments.get("model"))))
    return next((read for read in reads if read.endswith(suffix)), None)


def read_constraints(node: Node) -> list[Constraint]:
    found = [
        _constraint(raw, raw["columns"])
        for raw in node.get("constraints") or ()
        if raw.get("columns")
    ]
    # Several columns that are each marked as the primary key form one key together.
    primary: list[str] = []
    for name, column in (node.get("columns") or {}).items():
        for raw in column.get("constraints") or ():
            if raw.get("type") == "primary_key":
                primary.append(name)
            else:
                found.append(_constraint(raw, [name]))
    return [*found, Constraint("primary_key", primary)] if primary else found


def _constraint(raw: Node, columns: list[str]) -> Constraint:
    to_columns = tuple(raw.get("to_columns") or ())
    return Constraint(raw.get("type") or "", columns, str(raw.get("to") or ""), to_columns)
