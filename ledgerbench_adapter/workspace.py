"""A built dbt project, opened together with its warehouse."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.artifacts import Artifacts, read_artifacts
from ledgerbench_adapter.project.build_checks import built_elsewhere, require_semantic_layer
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.project.read import Reading, read_project
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.key_checks import KeyChecker
from ledgerbench_adapter.warehouse.profile import Target, connect, resolve_target

if TYPE_CHECKING:
    from ledgerbench_adapter.gold import GoldSource

__all__ = ["Workspace", "open_target", "open_workspace"]


@dataclass
class Workspace:
    target: Target
    artifacts: Artifacts
    warehouse: Warehouse
    project: Project
    unbuilt_models: tuple[str, ...] = ()
    unbuilt_metrics: tuple[str, ...] = ()

    @cached_property
    def gold(self) -> "GoldSource":
        from ledgerbench_adapter.gold import GoldSource

        return GoldSource(self.project, self.artifacts, self.warehouse)

    @cached_property
    def keys(self) -> KeyChecker:
        return KeyChecker(self.project, self.warehouse)

    def close(self) -> None:
        if "gold" in vars(self):
            self.gold.close()
        self.warehouse.close()

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_workspace(options: Settings) -> Workspace:
    return open_target(resolve_target(options, find_project_dir(options)))


def open_target(target: Target, *, built_here: bool = True) -> Workspace:
    """Artifacts that were not `built_here` name their own tables: the target only connects."""
    artifacts = read_artifacts(target.artifacts_dir)
    if built_here:
        _require_own_build(artifacts, target)
    require_semantic_layer(artifacts, target.project_dir)
    warehouse = connect(target)
    credentials = target.profile.credentials
    try:
        reading = read_project(
            artifacts,
            warehouse.columns,
            warehouse.dialect,
            credentials.schema,
            credentials.database,
        )
        _require_models(reading, target)
    except BaseException:
        warehouse.close()
        raise
    unbuilt = reading.unbuilt_models, reading.unbuilt_metrics
    return Workspace(target, artifacts, warehouse, reading.project, *unbuilt)


def _require_own_build(artifacts: Artifacts, target: Target) -> None:
    """Tables are named by the manifest, so another target's build would be read in silence."""
    name = target.profile.target_name
    for level in ("database", "schema"):
        own = getattr(target.profile.credentials, level)
        if own and (other := built_elsewhere(artifacts, level, own, target.profile_places)):
            raise InputError(
                f"{artifacts.target_dir / 'manifest.json'} was built for the {level} '{other}', "
                f"but the target '{name}' has '{own}'. Run `dbt compile --target {name}`, or "
                "point --target-path at that target's artifacts. If the target is only meant to "
                f"read '{other}', give it that {level} in profiles.yml."
            )


def _require_models(reading: Reading, target: Target) -> None:
    built = any(relation.kind == "model" for relation in reading.project.relations.values())
    if reading.unbuilt_models and not built:
        raise InputError(
            f"No model is built in the target '{target.profile.target_name}' (missing: "
            f"{', '.join(reading.unbuilt_models[:3])}, ...). Run `dbt build` with that target."
        )
    if not reading.project.visible:
        raise InputError(
            f"{target.project_dir} has no built table that an agent may see. "
            "Add a model that is not hidden, and run `dbt build`."
        )
