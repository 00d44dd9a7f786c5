"""Turn the text of `--agent` into an agent. Each kind is imported only when it is asked for."""

import logging
from collections.abc import Mapping
from pathlib import Path

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.agents.builtin import NaiveAgent, OracleAgent, RecordedAgent
from ledgerbench_adapter.agents.environment import INHERITED, Environment
from ledgerbench_adapter.english.phrasing import listed
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.settings import ServiceSettings, Settings, flag_name
from ledgerbench_adapter.workspace import Workspace

_log = logging.getLogger("ledgerbench_adapter")
_NAMES = ("naive", "oracle")
_FORMS = {
    "answers": "answers:FILE",
    "cmd": "cmd:COMMAND",
    "python": "python:MODULE:CALLABLE",
    "http": "http://URL",
    "https": "https://URL",
    "openai": "openai:MODEL",
    "anthropic": "anthropic:MODEL",
    "mcp": "mcp:COMMAND_OR_URL",
}


def resolve_agent(spec: str) -> str:
    """The spec itself, or the `python:` one that a package registered under this name."""
    scheme, _, rest = spec.partition(":")
    if spec in _NAMES or (rest and scheme in _FORMS):
        return spec
    from ledgerbench_adapter.agents.python import installed_agents

    installed = installed_agents()
    if spec in installed:
        return f"python:{installed[spec]}"
    raise InputError(
        f"--agent: '{scheme}{':...' if rest else ''}' is not an agent."
        f"{did_you_mean(scheme, {*_NAMES, *installed, *_FORMS} - {scheme})} "
        f"Use one of: {', '.join([*_NAMES, *installed, *_FORMS.values()])}."
    )


def make_agent(
    spec: str,
    options: Settings,
    workspace: Workspace,
    items: Mapping[str, Item],
    environment: Environment = INHERITED,
) -> Agent:
    agent = _agent_of(resolve_agent(spec), options, workspace, items, environment)
    warn_of_unused_options(agent, options)
    return agent


def warn_of_unused_options(agent: Agent, options: Settings) -> None:
    unused = (name for name in ServiceSettings.model_fields if name not in agent.options_used)
    if ignored := [flag_name(name) for name in unused if getattr(options, name)]:
        _log.warning("Warning: this kind of agent does not use %s.", listed(ignored, "or"))


def _agent_of(
    spec: str,
    options: Settings,
    workspace: Workspace,
    items: Mapping[str, Item],
    environment: Environment = INHERITED,
) -> Agent:
    scheme, _, rest = spec.partition(":")
    match scheme:
        case "naive":
            return NaiveAgent()
        case "oracle":
            return OracleAgent(workspace)
        case "answers":
            return RecordedAgent(Path(rest).expanduser(), items)
        case "cmd":
            from ledgerbench_adapter.agents.command import CommandAgent

            return CommandAgent(rest, environment)
        case "python":
            from ledgerbench_adapter.agents.python import PythonAgent

            return PythonAgent(rest, environment)
        case "mcp":
            from ledgerbench_adapter.agents.mcp import McpAgent

            return McpAgent(rest, options, environment)
        case "http" | "https":
            from ledgerbench_adapter.agents.http import HttpAgent

            return HttpAgent(spec, options)
    from ledgerbench_adapter.agents.model_agent import ModelAgent

    return ModelAgent(spec, options)
