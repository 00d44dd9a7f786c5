"""Resolve a project's target with dbt's own code, so that there is one set of credentials."""

import os
import re
from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledgerbench_adapter.credentials import (
    named_texts,
    names_a_credential,
    secrets_in_fields,
    secrets_in_variable,
)
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.options import (
    env_file_variables,
    find_profiles_file,
    read_yaml_mapping,
    setting,
)
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.warehouse.base import Warehouse
from ledgerbench_adapter.warehouse.engines import ENGINES, engine_named

_ENV_VAR = re.compile(r"""env_var\s*\(\s*(?:var\s*=\s*)?['"]([^'"]+)""")
# What a profile may read, and yet no program can do without.
_SYSTEM_VARIABLE = re.compile(
    r"(?:PYTHON|LD_LIBRARY_)?PATH|(?:JAVA_)?HOME|USER(?:NAME|PROFILE)?|LOGNAME|(?:OLD)?PWD|SHELL"
    r"|TMPDIR|TE?MP|LANG|LC_\w+|TZ|TERM|HOSTNAME|CI|VIRTUAL_ENV|CONDA_PREFIX|XDG_\w+|SYSTEMROOT"
    r"|(?:LOCAL)?APPDATA|(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|\w+_CA_BUNDLE",
    re.IGNORECASE,
)
_DBT_SECRET = r"DBT_(?:ENGINE_)?ENV_SECRET\w*"
# dbt's own, and those of databases that a project may draw its sources from.
_OTHER_PREFIXES = ("DBT_", "CLICKHOUSE_", "MYSQL_", "MSSQL_", "SQLCMD")
# What the adapters call a schema or a database.
_PLACE_FIELDS = ("schema", "dataset", "database", "dbname", "project", "catalog")


@dataclass(frozen=True)
class Target:
    profile: Any
    """dbt's `Profile`, with the adapter's credentials."""
    project_dir: Path
    artifacts_dir: Path
    variables_read: frozenset[str] = frozenset()
    """Those that any target of the profile reads through `env_var`."""
    profile_places: frozenset[str] = frozenset()
    """The schemas and databases that any target of the profile names, in lower case."""

    def secrets(self) -> set[str]:
        return secrets_in_fields(vars(self.profile.credentials))

    @property
    def engine(self) -> type[Warehouse]:
        kind = self.profile.credentials.type
        if engine := engine_named(kind):
            return engine
        supported = ", ".join(each.adapter_type for each in ENGINES)
        raise InputError(
            f"The target '{self.profile.target_name}' is of type '{kind}', which is not "
            f"supported. Choose one of these with --target: {supported}."
        )

    def credential_variables(self) -> frozenset[str]:
        """The environment variables that are set, and with which a process might open a warehouse.

        Any that holds one of the target's secrets counts, whatever its name. So does all that
        came from `.env`, which is where a dbt project keeps its credentials.
        """
        read, secrets = self.variables_read.union(self.engine.shared_variables), self.secrets()
        return frozenset(env_file_variables()).union(
            name
            for name, value in os.environ.items()
            if not _SYSTEM_VARIABLE.fullmatch(name)
            and (name in read or _is_for_driver(name) or secrets_in_variable(name, value) & secrets)
        )


def connect(target: Target) -> Warehouse:
    return target.engine.open(target.profile, target.project_dir)


def resolve_target(options: Settings, project_dir: Path) -> Target:
    """`project_dir` need not hold a project: a profile is enough."""
    project_file = project_dir / "dbt_project.yml"
    project = read_yaml_mapping(project_file) if project_file.exists() else {}
    profiles_file = find_profiles_file(options, project_dir)
    profiles = read_yaml_mapping(profiles_file)
    if not project and not setting(options, "profile"):
        project = {"profile": _only_profile(profiles, profiles_file)}

    from dbt.config.profile import Profile
    from dbt.config.renderer import ProfileRenderer
    from dbt.flags import get_flags, set_flags
    from dbt_common.context import set_invocation_context
    from dbt_common.exceptions import DbtBaseException, env_secrets, scrub_secrets

    set_invocation_context(os.environ)
    if not hasattr(get_flags(), "LOG_CACHE_EVENTS"):
        set_flags(Namespace(**vars(get_flags()), LOG_CACHE_EVENTS=False))
    try:
        renderer = ProfileRenderer(options.vars)
        own_name = renderer.render_value(project.get("profile"))
        name = Profile.pick_profile_name(setting(options, "profile"), own_name)
        profile = Profile.from_raw_profiles(profiles, name, renderer, setting(options, "target"))
        artifacts = setting(options, "target_path") or renderer.render_value(
            project.get("target-path", "target")
        )
    except DbtBaseException as error:
        reason = " ".join(scrub_secrets(str(getattr(error, "msg", error)), env_secrets()).split())
        if adapter := re.search(r"Could not find adapter type (\w+)", reason):
            raise InputError(
                f"dbt's adapter for {adapter[1]} is not installed. "
                f"Install ledgerbench-dbt with its [{adapter[1]}] extra, or run "
                f"`pip install dbt-{adapter[1]}` in its environment."
            ) from error
        raise InputError(f"{profiles_file}: {reason}. Check it with `dbt debug`.") from error
    # dbt renders only the chosen target, but it alone knows a name that is computed.
    written = (found for _, text in named_texts(profiles[name]) for found in _ENV_VAR.findall(text))
    read = frozenset({*written, *renderer.ctx_obj.env_vars})
    places = set()
    for field, text in named_texts(profiles[name]):
        if field in _PLACE_FIELDS:
            with suppress(DbtBaseException):  # Another target's variable need not be set.
                places.add(str(renderer.render_value(text)).lower())
    return Target(profile, project_dir, project_dir / artifacts, read, frozenset(places))


def _only_profile(profiles: dict[str, Any], path: Path) -> str:
    names = [name for name in profiles if name != "config"]
    if len(names) != 1:
        raise InputError(
            f"{path} has {len(names)} profiles, and there is no dbt_project.yml to say which is "
            "meant. Pass --profile."
        )
    return names[0]


def _is_for_driver(variable: str) -> bool:
    """Whether dbt or any engine's driver would take a credential from it unasked."""
    names, prefixes = [_DBT_SECRET], [*_OTHER_PREFIXES]
    for engine in ENGINES:
        names += engine.driver_variables
        prefixes += (f"{engine.adapter_type.upper()}_", *engine.variable_prefixes)
    if re.fullmatch("|".join(names), variable, re.IGNORECASE):
        return True
    return variable.upper().startswith(tuple(prefixes)) and names_a_credential(variable)
