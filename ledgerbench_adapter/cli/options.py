"""Flags that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ledgerbench_adapter.errors import InputError

if TYPE_CHECKING:
    from ledgerbench_adapter.api.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


project_options = together(
    click.option("--project-dir", metavar="DIR", help="As for dbt."),
    click.option("--profiles-dir", metavar="DIR", help="As for dbt."),
    click.option("--profile", metavar="NAME", help="As for dbt."),
    click.option("--target", "-t", metavar="NAME", help="As for dbt."),
    click.option("--target-path", metavar="DIR", help="As for dbt."),
    click.option("--vars", metavar="YAML", help="As for dbt."),
)


def settings_from(flags: dict[str, Any]) -> "Settings":
    """Flags have no defaults of their own: one that was not given leaves the setting alone."""
    from ledgerbench_adapter.api.settings import Settings
    from ledgerbench_adapter.formats.validation import validate

    given = {name: value for name, value in flags.items() if value is not None and value != ()}
    if "vars" in given:
        given["vars"] = _parse_vars(given["vars"])
    return validate(Settings, given, "Options")


def _parse_vars(text: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise InputError("--vars is not valid YAML. Write it as '{name: value}'.") from error
