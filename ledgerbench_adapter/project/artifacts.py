"""dbt's artifacts, read leniently: releases add fields under the same schema version."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from ledgerbench_adapter.errors import InputError

Node = dict[str, Any]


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
    return tuple(dict.fromkeys([*top, *configured])) if top or configured else ()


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
        document = _parse(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}). {fix}") from error
    if not isinstance(document, dict):
        raise InputError(f"{path} is not a dbt artifact. {fix}")
    return document


def _parse(content: bytes) -> object:
    with _collected_once():
        try:
            return from_json(content)
        except ValueError:
            # Slower, but it takes a byte order mark, a lone surrogate and deep nesting.
            return json.loads(content)


@contextmanager
def _collected_once() -> Iterator[None]:
    """JSON holds no cycles, yet the garbage collector would scan it again and again as it grows."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
        # One pass takes it all to the oldest generation, which is seldom scanned.
        gc.collect(1)
    finally:
        gc.enable()
