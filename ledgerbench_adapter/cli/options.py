"""Flags that several commands share."""

from collections.abc import Callable, Iterable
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


class Selectors(click.Option):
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


def _selectors(*names: str, text: str) -> Callable[[Command], Command]:
    return click.option(*names, cls=Selectors, multiple=True, metavar="SELECTOR...", help=text)


selection_options = together(
    _selectors(
        "--select", "-s", text="Only questions on these: metrics, models, tag:, path: or trap:."
    ),
    _selectors("--exclude", text="No questions on these. The agent still sees their tables."),
    _selectors("--hide", text="Leave these tables out of the agent's view."),
    click.option("--limit", type=int, metavar="N", help="A sample, balanced by trap and metric."),
    click.option("--seed", type=int, metavar="N", help="Which sample --limit takes. Default: 0."),
)

suite_options = together(
    click.option("--suite", metavar="FILE", help="The questions. Default: generated ones."),
    selection_options,
)

generation_options = together(
    click.option(
        "--questions",
        metavar="FILE",
        help="Your own questions, in YAML. Default: ledgerbench_questions.yml, if there is one.",
    ),
    click.option(
        "--approved-only",
        is_flag=True,
        default=None,
        help="Only your own questions, and those approved in `review`.",
    ),
    click.option("--dry-run", is_flag=True, help="Count the queries and agent calls, and stop."),
)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How the result is printed. Default: text.",
)

project_options = together(
    click.option("--config", metavar="FILE", help="Default: the project's ledgerbench.yml."),
    click.option("--project-dir", metavar="DIR", help="As for dbt."),
    click.option("--profiles-dir", metavar="DIR", help="As for dbt."),
    click.option("--profile", metavar="NAME", help="As for dbt."),
    click.option("--target", "-t", metavar="NAME", help="As for dbt."),
    click.option("--target-path", metavar="DIR", help="As for dbt."),
    click.option("--vars", metavar="YAML", help="As for dbt."),
    click.option(
        "--dbt-cloud-job",
        type=int,
        metavar="ID",
        help="Take the artifacts of this job's latest successful run, instead of target/.",
    ),
    click.option(
        "--dbt-cloud-trigger/--no-dbt-cloud-trigger", default=None, help="Run that job first."
    ),
    click.option("--dbt-cloud-wait", type=float, metavar="SECONDS", help="For it. Default: 7200."),
)


def settings_from(flags: dict[str, Any]) -> "Settings":
    """Flags have no defaults of their own: one that was not given leaves the setting alone."""
    from ledgerbench_adapter.api.config import load_settings

    return load_settings(**given_flags(flags))


def given_flags(flags: dict[str, Any]) -> dict[str, Any]:
    """The flags that were given, each in the shape of its setting."""
    given = {name: value for name, value in flags.items() if value is not None and value != ()}
    for name in given.keys() & {"vars", "request_map", "response_map"}:
        given[name] = _yaml(given[name], f"--{name.replace('_', '-')}") or {}
    if "headers" in given:
        given["headers"] = _pairs(given["headers"], ":", "--header")
    if "parameters" in given:
        pairs = _pairs(given["parameters"], "=", "--parameter")
        given["parameters"] = {name: _yaml(text, "--parameter") for name, text in pairs.items()}
    if "price" in given:
        given["price"] = _pairs([given["price"]], ",", "--price").popitem()
    if "weights" in given:
        given["weights"] = _pairs(given["weights"], "=", "--weight")
    return given


def _pairs(texts: Iterable[str], separator: str, flag: str) -> dict[str, str]:
    parts = [text.partition(separator) for text in texts]
    if not all(name and found for name, found, _ in parts):
        # The text is not quoted, since it may be a token.
        raise InputError(f"{flag} takes two parts with '{separator}' between them.")
    return {name.strip(): value.strip() for name, _, value in parts}


def _yaml(text: str, flag: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(f"{flag} is not valid YAML. Write it as '{{name: value}}'.") from error
