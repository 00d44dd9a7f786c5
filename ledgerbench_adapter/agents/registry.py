"""Turn the text of `--agent` into an agent."""

from collections.abc import Mapping
from pathlib import Path

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.agents.builtin import NaiveAgent, OracleAgent, RecordedAgent
from ledgerbench_adapter.agents.command import CommandAgent
from ledgerbench_adapter.errors import InputError, did_you_mean
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.workspace import Workspace

_FORMS = ("naive", "oracle", "answers:FILE", "cmd:COMMAND")


def check_agent(spec: str) -> None:
    """Refuse an unknown agent before any slow work."""
    scheme, _, rest = spec.partition(":")
    if spec not in _FORMS and not (rest and any(f.startswith(f"{scheme}:") for f in _FORMS)):
        raise InputError(
            f"--agent: '{spec}' is not an agent.{did_you_mean(spec, _FORMS)} "
            f"Use one of: {', '.join(_FORMS)}."
        )


def make_agent(spec: str, workspace: Workspace, items: Mapping[str, Item]) -> Agent:
    check_agent(spec)
    scheme, _, rest = spec.partition(":")
    if scheme == "naive":
        return NaiveAgent()
    if scheme == "oracle":
        return OracleAgent(workspace, items)
    if scheme == "answers":
        return RecordedAgent(Path(rest).expanduser(), items)
    return CommandAgent(rest)
