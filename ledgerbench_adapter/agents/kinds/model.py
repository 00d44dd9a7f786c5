"""`openai:MODEL` and `anthropic:MODEL`: a bare model with a read-only SQL tool.

It is told how to reply, and nothing about what to watch for.
"""

import json

from ledgerbench_adapter.agents.base import Agent, Setup, Turn
from ledgerbench_adapter.agents.chat import Message, Reply, Tool, ToolCall, open_model
from ledgerbench_adapter.agents.failures import AgentFault
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.formats.suite import Exchange
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Request, Response, storable

# Raise it with any change to this file's wording: runs with different prompts do not compare.
PROMPT_VERSION = "analyst-2"
ROWS_SHOWN = 50
CHARACTERS_SHOWN = 8_000
_CELL_CHARACTERS_SHOWN = 300

SQL_TOOL = Tool(
    name="execute_sql",
    description=f"Run one read-only SQL query and see up to {ROWS_SHOWN} rows of its result.",
    parameters={
        "type": "object",
        "properties": {"sql": {"type": "string", "description": "One SELECT statement."}},
        "required": ["sql"],
    },
)
_MALFORMED_CALL = f'malformed tool call: the only tool is {SQL_TOOL.name}, with {{"sql": "..."}}'
# No sample object: a small model copies its placeholders.
_FORMAT = """\
End with one JSON object. Its "action" is "answer", "clarify" or "refuse".

With "answer", add:
- "sql": one read-only query whose result is the answer.
- "value": the number that the query returned, or null if the result is not a single number or \
you did not run the query.
- "assumptions": a list with a sentence for each assumption that you made, if any.
- "confidence": a number from 0 to 1.
With "clarify", add "clarifying_question": your question to the user.
With "refuse", add "refusal_reason": why you give no answer."""


class ModelAgent(Agent):
    prompt_version = PROMPT_VERSION
    options_used = ("base_url", "parameters")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        options = setup.settings
        self._chat = open_model(setup.spec, options.base_url, options.parameters)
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
        messages: list[Message] = [
            {"role": role, "content": words}
            for each in (*request.history, Exchange(question=request.question))
            for role, words in (("user", each.question), ("assistant", each.answer))
            if words
        ]
        # Each round spends a call, so the budget ends the loop.
        while True:
            reply = self._chat.reply(system, messages, tools, turn)
            turn.usage += reply.usage
            turn.cache_surcharge += reply.cache_surcharge
            if reply.stop or not reply.calls:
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
    # Half a message must not be graded as a whole one.
    if reply.stop:
        raise AgentFault(reply.stop, reply.text)
    response = read_reply(reply.text)
    # The server counts the tokens. What the model writes about them is made up.
    return response.model_copy(update={"usage": None})


def system_prompt(request: Request) -> str:
    sections = [
        "You are a data analyst. Reply to the user's question about the warehouse below. "
        f"Its SQL dialect is {request.dialect}. Today is {request.as_of}.",
        f"<schema>\n{request.schema_ddl}\n</schema>",
        f"<rulebook>\n{request.context_pack}\n</rulebook>" if request.context_pack else "",
        _budget(request),
        _FORMAT,
    ]
    return "\n\n".join(filter(None, sections))


def tool_result(execution: Execution, calls_left: int) -> str:
    left = f"Calls left: {calls_left}." + ("" if calls_left else " Give your final reply now.")
    return f"{_outcome(execution)}\n{left}"


def _budget(request: Request) -> str:
    time = f"You have {request.budget.timeout_s:g} seconds."
    if not request.budget.max_calls:
        return f"{time} You cannot run queries: the query in your reply is run for you."
    return (
        f"{time} Your limit of calls to {SQL_TOOL.name} is {request.budget.max_calls}, "
        "failed calls included. One call more ends your turn with no reply."
    )


def _outcome(execution: Execution) -> str:
    table = execution.result
    if table is None:
        return f"Error: {execution.error}"[:CHARACTERS_SHOWN]
    lines = [_line(table.columns)[:CHARACTERS_SHOWN]]
    room = CHARACTERS_SHOWN - len(lines[0])
    for row in table.rows[:ROWS_SHOWN]:
        line = _line(row)
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    total = f"more than {len(table.rows)}" if table.truncated else len(table.rows)
    return "\n".join([*lines, f"Rows shown: {len(lines) - 1} of {total}."])


def _line(cells: tuple[str | None, ...]) -> str:
    longest = _CELL_CHARACTERS_SHOWN
    cut = [f"{cell[:longest]}..." if cell and len(cell) > longest else cell for cell in cells]
    return json.dumps(cut, ensure_ascii=False)
