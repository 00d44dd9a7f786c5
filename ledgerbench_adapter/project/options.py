"""Find a dbt project's files the way that dbt does."""

import os
from pathlib import Path
from typing import Any

import yaml
from dotenv import find_dotenv, load_dotenv

from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings

_from_env_file: dict[str, str] = {}


def env_file_variables() -> set[str]:
    """Those that are set only because a `.env` file was read."""
    return {name for name, value in _from_env_file.items() if os.environ.get(name) == value}


def setting(options: Settings, name: str) -> str | None:
    value = getattr(options, name)
    variables = (f"DBT_ENGINE_{name.upper()}", f"DBT_{name.upper()}")
    return str(value) if value else next(filter(None, map(os.environ.get, variables)), None)


def find_project_dir(options: Settings, *, required: bool = True) -> Path:
    """Where a checkout is not required and there is none, the folder that was searched."""
    _load_env_file()  # First, since it may name the project.
    given = setting(options, "project_dir")
    start = Path(given or ".").expanduser().resolve()
    for folder in (start,) if given else (start, *start.parents):
        if (folder / "dbt_project.yml").is_file():
            return folder
    if not required:
        return start
    raise InputError(
        f"There is no dbt_project.yml in {start}. Run this in a dbt project, pass --project-dir, "
        "or try the bundled company with `ledgerbench-dbt demo`."
    )


def find_profiles_file(options: Settings, project_dir: Path) -> Path:
    given = setting(options, "profiles_dir")
    folders = [Path(given).expanduser()] if given else [project_dir, Path.cwd(), _home()]
    for folder in folders:
        if (folder / "profiles.yml").is_file():
            return folder / "profiles.yml"
    searched = " or ".join(map(str, dict.fromkeys(folders)))
    raise InputError(f"There is no profiles.yml in {searched}. Pass its folder as --profiles-dir.")


def read_yaml_mapping(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except yaml.YAMLError as error:
        # The error's own text quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        problem = getattr(error, "problem", None) or "its encoding is not UTF-8"
        raise InputError(f"{place}: this is not valid YAML: {problem}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} should hold YAML keys with values. Check it with `dbt debug`.")
    return content


def _load_env_file() -> None:
    """As dbt 1.12 does: the nearest `.env` at or above the working directory, overriding none."""
    path, before = find_dotenv(usecwd=True), set(os.environ)
    try:
        load_dotenv(path, override=False)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    finally:
        _from_env_file.update({name: os.environ[name] for name in os.environ.keys() - before})


def _home() -> Path:
    return Path.home() / ".dbt"
