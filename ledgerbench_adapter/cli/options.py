"""Flags, made from the declarations in `settings`."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ledgerbench_adapter.settings import Group, Settings, flag_name, flag_of

Command = TypeVar("Command", bound=Callable[..., Any])

config_option = click.option(
    "--config", metavar="FILE", help="Default: the project's ledgerbench.yml."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Count the queries and agent calls, and stop."
)
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How the result is printed. Default: text.",
)


def options_of(*groups: type[Group]) -> Callable[[Command], Command]:
    """Give a command the flag of each setting in these groups."""

    def decorate(command: Command) -> Command:
        for setting in reversed([name for group in groups for name in group.model_fields]):
            command = option_of(setting)(command)
        return command

    return decorate


def option_of(setting: str) -> Callable[[Command], Command]:
    """It has no default and no type: `Settings` reads its text, and only if it was given."""
    flag, name = flag_of(setting), flag_name(setting)
    if flag.metavar is None:
        return click.option(f"{name}/--no-{name[2:]}", setting, default=None, help=flag.help)
    takes_words = flag.metavar.endswith("...")
    return click.option(
        *filter(None, (name, flag.short, setting)),
        cls=_Words if takes_words else click.Option,
        multiple=takes_words or flag.repeatable,
        metavar=flag.metavar,
        help=help_of(setting) + (" May be repeated." if flag.repeatable else ""),
    )


def help_of(setting: str) -> str:
    text, default = flag_of(setting).help, Settings.model_fields[setting].default
    if type(default) not in (str, int, float):
        return text
    return f"{text} Default: {str(default).removesuffix('.0')}."


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None and value != ()}


def settings_from(flags: dict[str, Any]) -> Settings:
    from ledgerbench_adapter.config import load_settings

    return load_settings(**given(flags))


class _Words(click.Option):
    """Takes every word up to the next flag, as dbt's `--select a b` does."""

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        super().add_to_parser(parser, ctx)
        # click has no public way to give an option a varying number of values.
        parsed = parser._long_opt[self.opts[0]]
        take_one = parsed.process

        def take_all(value: str, state: Any) -> None:
            take_one(value, state)
            while state.rargs and not state.rargs[0].startswith("-"):
                take_one(state.rargs.pop(0), state)

        parsed.process = take_all
