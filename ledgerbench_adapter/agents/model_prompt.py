"""All that a bare model is told. It says how to reply, and nothing about what to watch for."""

import json

from ledgerbench_adapter.agents.chat.base import Tool
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Request

# Raise it with any change to this file's wording: runs with different prompts do not compare.
PROMPT_VERSION = "analyst-1"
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


def system_prompt(request: Request) -> str:
    sections = [
        "You are a data analyst. Reply to the user's question about the warehouse below. "
        f"Its SQL dialect is {request.dialect}.",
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
