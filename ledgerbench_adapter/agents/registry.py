"""The registry of agents: turn the text of `--agent` into one."""

import logging
from collections.abc import Mapping
from importlib.metadata import entry_points
from pkgutil import resolve_name

from ledgerbench_adapter.agents.base import INHERITED, Agent, Environment, Setup, missing_extra
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.settings import ServiceSettings, Settings, flag_name
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_HERE = "ledgerbench_adapter.agents.kinds"
# How a user writes each kind, and its class. A module is imported only when it is asked for.
KINDS = {
    "naive": f"{_HERE}.naive:NaiveAgent",
    "scripted": f"{_HERE}.scripted:ScriptedAgent",
    "oracle": f"{_HERE}.oracle:OracleAgent",
    "answers:FILE": f"{_HERE}.answers:RecordedAgent",
    "cmd:COMMAND": f"{_HERE}.command:CommandAgent",
    "python:MODULE:CALLABLE": f"{_HERE}.python:PythonAgent",
    "http://URL": f"{_HERE}.http:HttpAgent",
    "https://URL": f"{_HERE}.http:HttpAgent",
    "openai:MODEL": f"{_HERE}.model:ModelAgent",
    "anthropic:MODEL": f"{_HERE}.model:ModelAgent",
    "mcp:COMMAND_OR_URL": f"{_HERE}.mcp:McpAgent",
    "cortex:VIEW": f"{_HERE}.cortex:CortexAgent",
    "genie:SPACE": f"{_HERE}.genie:GenieAgent",
}
# Neither is sent our rulebook, so a second book would only pay twice. Genie takes about five
# questions a minute, which eight retries outwait, and up to ten minutes over one.
_DEFAULTS: dict[str, dict[str, object]] = {
    "cortex:": {"book": "open"},
    "genie:": {"book": "open", "concurrency": 2, "retries": 8, "timeout": 600.0},
}
ENTRY_POINT_GROUP = "ledgerbench_dbt.agents"


def make_agent(
    spec: str,
    settings: Settings,
    workspace: Workspace | None = None,
    items: Mapping[str, Item] | None = None,
    environment: Environment = INHERITED,
) -> Agent:
    """Only those that know gold need the workspace, and only recorded answers need the items."""
    spec = resolve_agent(spec)
    setup = Setup(spec, settings, environment, workspace, {} if items is None else items)
    try:
        kind: type[Agent] = resolve_name(_classes()[_start(spec)])
    except ModuleNotFoundError as error:
        raise missing_extra(_start(spec).rstrip(":")) from error
    agent = kind(setup)
    unused = (name for name in ServiceSettings.model_fields if name not in agent.options_used)
    if ignored := [flag_name(name) for name in unused if getattr(settings, name)]:
        _log.warning("Warning: this kind of agent does not use %s.", listed(ignored, "or"))
    return agent


def with_agent_defaults(settings: Settings) -> Settings:
    """What suits the service, in each setting that the user left alone."""
    defaults = _DEFAULTS.get(_start(settings.agent), {})
    unset = defaults.keys() - settings.model_fields_set
    return settings.model_copy(update={name: defaults[name] for name in unset})


def resolve_agent(spec: str) -> str:
    """The spec itself, or the `python:` one that a package registered under this name."""
    if _start(spec) in _classes() and spec != f"{spec.partition(':')[0]}:":
        return spec
    installed = _installed_agents()
    if spec in installed:
        return f"python:{installed[spec]}"
    scheme, _, rest = spec.partition(":")
    others = {*installed, *(form.partition(":")[0] for form in KINDS)} - {scheme}
    raise InputError(
        f"--agent: '{scheme}{':...' if rest else ''}' is not an agent."
        f"{did_you_mean(scheme, others)} Use one of: {', '.join([*KINDS, *installed])}."
    )


def _classes() -> dict[str, str]:
    return {_start(form): name for form, name in KINDS.items()}


def _start(spec: str) -> str:
    """Up to the first colon, which is kept: `naive` takes no argument, and `cmd:` needs one."""
    return "".join(spec.partition(":")[:2])


def _installed_agents() -> dict[str, str]:
    """The target of each agent that an installed package registers, by name. None is imported."""
    return {
        point.name: point.value.partition("[")[0].replace(" ", "")
        for point in entry_points(group=ENTRY_POINT_GROUP)
    }
