"""An MCP server with one tool that takes questions. Put your own agent in `ask`.

In any built dbt project, over stdio:

    ledgerbench-dbt grade --agent 'mcp:python path/to/mcp_agent.py'

Over HTTP:

    python path/to/mcp_agent.py 8000 &
    ledgerbench-dbt grade --agent mcp:http://127.0.0.1:8000/mcp
"""

import re
import sys
from typing import Any

from mcp.server.mcpserver import MCPServer

server = MCPServer("row-counter", log_level="WARNING")


@server.tool()
def ask(question: str, schema_ddl: str) -> dict[str, Any]:
    """Count the rows of the table that a "how many" question names.

    The tool is sent the fields that it names: add `context_pack` or `dialect` to get those too.
    """
    words = question.lower()
    for table in re.findall(r"CREATE TABLE (.+) \(", schema_ddl):
        name = table.split(".")[-1].strip('"`').replace("_", " ").lower()
        if f"how many {name}" in words:
            return {"action": "answer", "sql": f"select count(*) from {table}"}
    return {"action": "refuse", "refusal_reason": "I can only count the rows of a table."}


if __name__ == "__main__":
    if len(sys.argv) > 1:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
