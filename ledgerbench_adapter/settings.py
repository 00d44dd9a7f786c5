"""Every setting, declared once.

A field here is a keyword of `Settings`, a key of ledgerbench.yml, a flag with its help, and an
entry in the file that `init` writes. A command takes the flags of the groups that it names.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeFloat

from ledgerbench_adapter import limits
from ledgerbench_adapter.errors import did_you_mean
from ledgerbench_adapter.formats.verdict import AXES, Axis
from ledgerbench_adapter.formats.wire import Book


@dataclass(frozen=True)
class Flag:
    """How a setting is given on the command line."""

    metavar: str | None
    """None for a switch. One that ends in "..." takes every word up to the next flag."""
    help: str
    example: Any = None
    """For `init`, where the default shows nothing."""
    name: str | None = None
    """Where it is not the setting's own."""
    short: str | None = None
    repeatable: bool = False


def flag_of(setting: str) -> Flag:
    return next(each for each in Settings.model_fields[setting].metadata if isinstance(each, Flag))


def flag_name(setting: str) -> str:
    return flag_of(setting).name or f"--{setting.replace('_', '-')}"


# These read a flag's text, so that the file and Python take whatever the flag does.


def _listed(value: Any) -> Any:
    return (value,) if isinstance(value, str | int | float) else value


def _yaml(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    import yaml

    try:
        return yaml.safe_load(value)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise ValueError("this is not valid YAML. Write it as '{name: value}'") from None


def _two_parts(text: Any, separator: str) -> tuple[str, str]:
    first, found, second = str(text).partition(separator)
    if not (first and found):
        # The text is not quoted, since it may be a token.
        raise ValueError(f"it takes two parts with '{separator}' between them")
    return first.strip(), second.strip()


def _pairs(separator: str, read: Callable[[str], Any] = str) -> BeforeValidator:
    def mapping(value: Any) -> Any:
        if not isinstance(value, str | list | tuple):
            return value
        pairs = (_two_parts(text, separator) for text in _listed(value))
        return {name: read(text) for name, text in pairs}

    return BeforeValidator(mapping)


def _price(value: Any) -> Any:
    return _two_parts(value, ",") if isinstance(value, str | int | float) else value


def _day(value: Any) -> Any:
    """pydantic would take a number for seconds since 1970."""
    try:
        day = value and date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("write a day as YYYY-MM-DD") from None
    if day and not 1900 <= day.year < 2200:
        raise ValueError("give a day between the years 1900 and 2199")
    return day


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _thresholds(value: Any) -> Any:
    """Also `0.8`, and `{overall: 0.8, grain: 0.95}`."""
    if isinstance(value, dict):
        return [f"{name}={share}" for name, share in value.items()]
    return _listed(value)


def _known_axes(weights: Any) -> Any:
    for name in weights if isinstance(weights, dict) else ():
        if name not in AXES:
            hint = did_you_mean(str(name), AXES)
            raise ValueError(f"'{name}' is not an axis.{hint} Use {', '.join(AXES)}")
    return weights


Texts = Annotated[tuple[str, ...], BeforeValidator(_listed)]
YamlMapping = Annotated[dict[str, Any], BeforeValidator(lambda value: _yaml(value) or {})]


class Group(BaseModel):
    """Settings that the same commands take."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        # `--help` reads the fields, and validates nothing.
        defer_build=True,
    )


class ProfileSettings(Group):
    """One left as None falls back on its `DBT_*` variable, then on dbt's default."""

    project_dir: Annotated[Path | None, Flag("DIR", "As for dbt.", ".")] = None
    profiles_dir: Annotated[Path | None, Flag("DIR", "As for dbt.", "~/.dbt")] = None
    profile: Annotated[str | None, Flag("NAME", "As for dbt.", "analytics")] = None
    vars: Annotated[YamlMapping, Flag("YAML", "As for dbt.")] = {}


class ProjectSettings(ProfileSettings):
    target: Annotated[str | None, Flag("NAME", "As for dbt.", "prod", short="-t")] = None
    target_path: Annotated[Path | None, Flag("DIR", "As for dbt.", "target")] = None
    dbt_cloud_job: Annotated[
        int | None,
        Field(ge=1),
        Flag("ID", "Take the artifacts of this job's latest successful run, not target/.", 678),
    ] = None
    dbt_cloud_trigger: Annotated[bool, Flag(None, "Run that job first.")] = False
    dbt_cloud_wait: Annotated[float, Field(gt=0), Flag("SECONDS", "For that job.")] = 7200.0


class SuiteSettings(Group):
    suite: Annotated[
        Path | None, Flag("FILE", "The questions. Default: generated ones.", "suite.jsonl")
    ] = None


class SelectionSettings(Group):
    select: Annotated[
        Texts,
        Flag(
            "SELECTOR...",
            "Only questions on these: metrics, models, tag:, path:, trap: or state:, with + and @.",
            ["tag:finance"],
            short="-s",
        ),
    ] = ()
    exclude: Annotated[
        Texts,
        Flag(
            "SELECTOR...",
            "No questions on these. The agent still sees their tables.",
            ["trap:refusal"],
        ),
    ] = ()
    state: Annotated[
        Path | None,
        Flag("DIR", "Holds the manifest.json that state: compares with.", "prod-target"),
    ] = None
    hide: Annotated[
        Texts,
        Flag("SELECTOR...", "Leave these tables out of the agent's view.", ["path:models/staging"]),
    ] = ()
    limit: Annotated[
        int | None, Field(ge=1), Flag("N", "A sample, balanced by trap and metric.", 100)
    ] = None
    seed: Annotated[int, Flag("N", "Which sample --limit takes.")] = 0
    as_of: Annotated[
        date | None,
        BeforeValidator(_day),
        Flag("DATE", 'The day that "last month" is counted from. Default: today.', "2025-03-31"),
    ] = None


class GenerationSettings(Group):
    questions: Annotated[
        Path | None,
        Flag(
            "FILE",
            "Your own questions, in YAML. Default: ledgerbench_questions.yml, if there is one.",
            "ledgerbench_questions.yml",
        ),
    ] = None
    approved_only: Annotated[
        bool, Flag(None, "Only your own questions, and those approved in `review`.")
    ] = False


class ServiceSettings(Group):
    """Each is for some kinds of agent only."""

    base_url: Annotated[
        str | None,
        Flag("URL", "The server of a model, Cortex or Genie.", "http://localhost:11434/v1"),
    ] = None
    parameters: Annotated[
        dict[str, Any],
        _pairs("=", _yaml),
        Flag(
            "NAME=VALUE",
            "Sent with each request to a model, an MCP tool or Cortex.",
            {"temperature": 0},
            name="--parameter",
            repeatable=True,
        ),
    ] = {}
    headers: Annotated[
        dict[str, str],
        _pairs(":"),
        Flag(
            "'NAME: VALUE'",
            "For an agent over HTTP. ${VAR} in the value is read from the environment.",
            {"Authorization": "Bearer ${TOKEN}"},
            name="--header",
            repeatable=True,
        ),
    ] = {}
    request_map: Annotated[
        YamlMapping,
        Flag("YAML", "The body that an existing service expects.", {"prompt": "{question}"}),
    ] = {}
    response_map: Annotated[
        YamlMapping, Flag("YAML", "Where its reply holds each field.", {"sql": "result.query"})
    ] = {}
    mcp_tool: Annotated[
        str | None, Flag("NAME", "The tool to ask, if a server has several.", "ask")
    ] = None


class AgentSettings(Group):
    agent: Annotated[
        str,
        Flag(
            "AGENT",
            "naive, scripted, oracle, answers:FILE, cmd:COMMAND, python:MODULE:CALLABLE, a URL, "
            "openai:MODEL, anthropic:MODEL, mcp:COMMAND_OR_URL, cortex:VIEW or genie:SPACE.",
            "cmd:python my_agent.py",
        ),
    ] = "naive"
    agent_env: Annotated[
        Texts,
        Flag(
            "NAME",
            "Hand the agent's process this variable, though it may open the warehouse.",
            ["SNOWFLAKE_ACCOUNT"],
            repeatable=True,
        ),
    ] = ()


class RunSettings(Group):
    book: Annotated[
        Literal["closed", "open", "both"],
        BeforeValidator(_lower),
        Flag("closed|open|both", "Show the agent the schema alone, the rulebook too, or each."),
    ] = "both"
    max_schema_size: Annotated[
        int,
        Field(ge=0),
        Flag(
            "CHARACTERS",
            "Past this much schema and rulebook, send each question with an excerpt. "
            "0 always sends all.",
        ),
    ] = limits.SCHEMA_CHARACTERS
    repeats: Annotated[int, Field(ge=1, le=1000), Flag("N", "Ask each question N times.")] = 1
    follow_up: Annotated[
        bool,
        Flag(
            None, "After a good clarifying question, give one reading and grade the answer apart."
        ),
    ] = False
    concurrency: Annotated[int, Field(ge=1, le=256), Flag("N", "Questions at once.")] = 4
    timeout: Annotated[
        float, Field(gt=0, le=86_400), Flag("SECONDS", "For one question, its queries included.")
    ] = 120.0
    retries: Annotated[int, Field(ge=0, le=20), Flag("N", "After a network failure.")] = 3
    max_calls: Annotated[int, Field(ge=0), Flag("N", "SQL calls per question.")] = 10
    max_agent_calls: Annotated[
        int | None, Field(ge=1), Flag("N", "Stop after asking N times.", 1000)
    ] = None
    max_cost: Annotated[
        float | None, Field(gt=0), Flag("USD", "Stop once this much is spent.", 5)
    ] = None
    price: Annotated[
        tuple[NonNegativeFloat, NonNegativeFloat] | None,
        BeforeValidator(_price),
        Flag("IN,OUT", "US dollars for a million tokens in, and out.", [3, 15]),
    ] = None
    judge: Annotated[
        str | None,
        Flag(
            "JUDGE",
            "openai:MODEL, anthropic:MODEL or cmd:COMMAND. It may overrule a reading of English.",
            "openai:MODEL",
        ),
    ] = None
    out: Annotated[
        Path | None,
        Flag(
            "DIR",
            "The run's folder. Default: ledgerbench-runs/TIME.",
            "ledgerbench-runs/nightly",
        ),
    ] = None
    resume: Annotated[
        bool, Flag(None, "Ask only what the run in --out, or else the latest run, is missing.")
    ] = False
    overwrite: Annotated[bool, Flag(None, "Replace the run that --out holds.")] = False

    @property
    def books(self) -> tuple[Book, ...]:
        return ("closed", "open") if self.book == "both" else (self.book,)


class GateSettings(Group):
    fail_under: Annotated[
        tuple[str, ...],
        BeforeValidator(_thresholds),
        Flag(
            "[NAME=]SHARE",
            "Exit 1 if business-correct, an axis or metric:NAME is lower.",
            {"overall": 0.8, "grain": 0.95},
            repeatable=True,
        ),
    ] = ()
    baseline: Annotated[
        Path | None,
        Flag(
            "RUN",
            "Exit 1 on a fall from this run: beyond noise, or of a whole metric.",
            "ledgerbench-runs/last-release",
        ),
    ] = None
    weights: Annotated[
        dict[Axis, NonNegativeFloat],
        BeforeValidator(_known_axes),
        _pairs("="),
        Flag(
            "AXIS=WEIGHT",
            "For the weighted score, which --fail-under weighted=SHARE gates.",
            {"definitional": 3, "grain": 2, "refusal": 1},
            name="--weight",
            repeatable=True,
        ),
    ] = {}


# pydantic lists the last base's fields first, and so do `--help` and `init`.
class Settings(
    ProjectSettings,
    GateSettings,
    RunSettings,
    GenerationSettings,
    SelectionSettings,
    SuiteSettings,
    ServiceSettings,
    AgentSettings,
):
    """Every option of `ledgerbench-dbt grade`, under the name of its flag."""
