"""Resolve a project's target with dbt's own code, so that there is one set of credentials."""

import os
import re
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledgerbench_adapter.credentials import named_texts, secrets_in_fields, warehouse_variables
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.project.options import (
    DbtOptions,
    find_profiles_file,
    read_yaml_mapping,
    setting,
)
from ledgerbench_adapter.warehouse.messages import missing_adapter

_ENV_VAR = re.compile(r"""env_var\s*\(\s*(?:var\s*=\s*)?['"]([^'"]+)""")
# Elsewhere these are more likely the key to an agent's own model.
_AWS_ADAPTERS = ("athena", "glue", "redshift")
_AWS_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


@dataclass(frozen=True)
class Target:
    profile: Any
    """dbt's `Profile`, with the adapter's credentials."""
    project_dir: Path
    artifacts_dir: Path
    variables_read: frozenset[str] = frozenset()
    """Those that any target of the profile reads through `env_var`."""

    def secrets(self) -> set[str]:
        return secrets_in_fields(vars(self.profile.credentials))

    def credential_variables(self) -> frozenset[str]:
        """The environment variables with which a process might open the warehouse."""
        aws = _AWS_VARIABLES if self.profile.credentials.type in _AWS_ADAPTERS else ()
        return warehouse_variables(self.variables_read.union(aws), self.secrets())


def resolve_target(options: DbtOptions, project_dir: Path) -> Target:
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
            raise InputError(missing_adapter(adapter[1])) from error
        raise InputError(f"{profiles_file}: {reason}. Check it with `dbt debug`.") from error
    # dbt renders only the chosen target, but it alone knows a name that is computed.
    written = (found for _, text in named_texts(profiles[name]) for found in _ENV_VAR.findall(text))
    read = frozenset({*written, *renderer.ctx_obj.env_vars})
    return Target(profile, project_dir, project_dir / artifacts, read)


def _only_profile(profiles: dict[str, Any], path: Path) -> str:
    names = [name for name in profiles if name != "config"]
    if len(names) != 1:
        raise InputError(
            f"{path} has {len(names)} profiles, and there is no dbt_project.yml to say which is "
            "meant. Pass --profile."
        )
    return names[0]
