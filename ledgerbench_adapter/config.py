"""`ledgerbench.yml`: settings kept with the project."""

from pathlib import Path
from typing import Any

from ledgerbench_adapter.formats.base import validate
from ledgerbench_adapter.formats.files import YamlFile
from ledgerbench_adapter.project.options import find_project_dir
from ledgerbench_adapter.settings import Settings

CONFIG_NAME = "ledgerbench.yml"
_MERGED = ("vars", "parameters", "headers", "weights")


def load_settings(config: Path | str | None = None, **overrides: Any) -> Settings:
    """Read `config`, or the project's ledgerbench.yml if it has one. `overrides` win."""
    path = Path(config) if config else default_config(overrides.get("project_dir"))
    stored = _read(path) if config or path.is_file() else {}
    flags = validate(Settings, overrides, "Options")
    given = {name: getattr(flags, name) for name in flags.model_fields_set}
    merged = {name: stored[name] | given[name] for name in _MERGED if name in stored.keys() & given}
    return Settings.model_validate(stored | given | merged)


def default_config(project_dir: Path | str | None) -> Path:
    return (
        find_project_dir(Settings.model_validate({"project_dir": project_dir}), required=False)
        / CONFIG_NAME
    )


def _read(path: Path) -> dict[str, Any]:
    file = YamlFile(path)
    content = file.content or {}
    if isinstance(content, dict):
        content = {
            k: v for k, v in content.items() if v is not None or k not in Settings.model_fields
        }
    settings = file.validate(Settings, content)
    stored = {name: getattr(settings, name) for name in settings.model_fields_set}
    # A path in the file means the same wherever the command is run. dbt reads `target_path`
    # from the project's folder.
    return stored | {
        name: path.parent / value.expanduser()
        for name, value in stored.items()
        if isinstance(value, Path) and name != "target_path"
    }
