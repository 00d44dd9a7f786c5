"""Whether dbt's artifacts are those of the chosen target, and hold what the project declares."""

from collections.abc import Collection
from pathlib import Path

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Artifacts, Node
from ledgerbench_adapter.project.options import read_yaml_mapping


def built_elsewhere(
    artifacts: Artifacts, level: str, own: str, profile_places: Collection[str]
) -> str | None:
    """The "schema" or "database" of the target that built the manifest, if it is not `own`.

    A manifest does not name its target, so this is worked out from where the models are.
    """
    manifest = artifacts.manifest
    if "DBT_CLOUD_RUN_ID" in ((manifest.get("metadata") or {}).get("env") or {}):
        return None  # A job's target is in no profile.
    defaults = {
        _default_place(node, level)
        for node in manifest["nodes"].values()
        if node.get("resource_type") == "model"
        and node.get("package_name") == artifacts.project_name
    } - {""}
    if len(defaults) != 1 or own.lower() in defaults:
        return None
    (built,) = defaults
    # A project's own macro may make up any name, so there a target must bear the name out.
    has_macro = any(
        key.endswith((f".generate_{level}_name", f"__generate_{level}_name"))
        and key.split(".")[1] != "dbt"
        for key in manifest.get("macros") or ()
    )
    return built if built in profile_places or not has_macro else None


def _default_place(node: Node, level: str) -> str:
    """The target's part of the name: `dev` of `dev_marts`, and nothing of a plain `marts`."""
    place = str(node.get(level) or "").lower()
    custom = str((node.get("config") or {}).get(level) or "").strip().lower()
    if not custom:
        return place
    return "" if place == custom else place.removesuffix(f"_{custom}")


def require_semantic_layer(artifacts: Artifacts, project_dir: Path) -> None:
    """Fusion (dbt 2) drops semantic YAML in the older format, and still builds."""
    version = str((artifacts.manifest.get("metadata") or {}).get("dbt_version"))
    project_file = project_dir / "dbt_project.yml"
    if not version.startswith("2.") or not project_file.is_file():
        return
    kept = {each.get("name") for each in artifacts.semantic_manifest.get("semantic_models") or ()}
    kept |= {key.rpartition(".")[2] for key in artifacts.manifest.get("disabled") or ()}
    for folder in read_yaml_mapping(project_file).get("model-paths") or ["models"]:
        for path in sorted((project_dir / folder).rglob("*.y*ml")):
            if dropped := [name for name in _semantic_models_in(path) if name not in kept]:
                raise InputError(
                    f"{path} declares the semantic model '{dropped[0]}', but dbt Fusion "
                    f"({version}) left it out of the artifacts, so its metrics cannot be graded. "
                    "Move the YAML to the format that Fusion reads (`semantic_model:` on the "
                    "model) and build again, or run `dbt compile` with dbt Core 1.x."
                )


def _semantic_models_in(path: Path) -> list[str]:
    if not path.is_file() or b"\nsemantic_models:" not in b"\n" + path.read_bytes():
        return []
    declared = read_yaml_mapping(path).get("semantic_models") or ()
    return [str(each.get("name")) for each in declared if isinstance(each, dict)]
