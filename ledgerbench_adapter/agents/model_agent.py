"""`openai:MODEL` and `anthropic:MODEL`: a bare model with a read-only SQL tool."""

import json

from ledgerbench_adapter.agents.base import Agent, AgentFault, Turn
from ledgerbench_adapter.agents.chat.base import Message, Reply, ToolCall
from ledgerbench_adapter.agents.chat.vendors import open_model
from ledgerbench_adapter.agents.model_prompt import (
    CHARACTERS_SHOWN,
    PROMPT_VERSION,
    SQL_TOOL,
    system_prompt,
    tool_result,
)
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Request, Response, storable
from ledgerbench_adapter.settings import Settings

_MALFORMED_CALL = f'malformed tool call: the only tool is {SQL_TOOL.name}, with {{"sql": "..."}}'


class ModelAgent(Agent):
    prompt_version = PROMPT_VERSION
    options_used = ("base_url", "parameters")

    def __init__(self, spec: str, options: Settings) -> None:
        self._chat = open_model(spec, options.base_url, options.parameters)
        self.name = spec
        self.model = self._chat.name
        self.endpoint = self._chat.endpoint
        self.secrets = self._chat.secrets
        self.parameters = {
            name: json.dumps(value, sort_keys=True, default=str)
            for name, value in options.parameters.items()
        }

    def ask(self, request: Request, turn: Turn) -> Response:
        system = system_prompt(request)
        tools = [SQL_TOOL] if request.budget.max_calls else []
        messages: list[Message] = [{"role": "user", "content": request.question}]
        # Each round spends a call, so the budget ends the loop.
        while True:
            reply = self._chat.reply(system, messages, tools, turn)
            turn.usage += reply.usage
            if not reply.calls:
                return _response(reply)
            results = [(call, _answer_call(call, turn)) for call in reply.calls]
            messages += [reply.message, *self._chat.tool_results(results)]

    def close(self) -> None:
        self._chat.close()


def _answer_call(call: ToolCall, turn: Turn) -> str:
    sql = call.arguments.get("sql") if isinstance(call.arguments, dict) else None
    if call.name == SQL_TOOL.name and isinstance(sql, str):
        # Half of a surrogate pair could be neither run nor stored.
        turn.execute_sql(storable(sql))
    elif len(turn.calls) < turn.max_calls:
        written = json.dumps({"name": call.name, "arguments": call.arguments})
        turn.calls.append(Execution(sql=written[:CHARACTERS_SHOWN], error=_MALFORMED_CALL))
    else:
        raise turn.over_budget()
    return tool_result(turn.calls[-1], turn.max_calls - len(turn.calls))


def _response(reply: Reply) -> Response:
    try:
        response = read_reply(reply.text)
    except AgentFault as fault:
        if reply.is_cut_short:
            message = f"{fault} (the model was stopped at its limit of tokens)"
            raise AgentFault(message, fault.raw_reply) from fault
        raise
    # The server counts the tokens. What the model writes about them is made up.
    return response.model_copy(update={"usage": None})
