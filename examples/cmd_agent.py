"""An agent as a program: one request on stdin, one response on stdout.

In any built dbt project:

    ledgerbench-dbt grade --agent 'cmd:python path/to/cmd_agent.py'

It only counts the rows of a table that the question names, so it scores badly. Put your own
agent in `answer`. Logs belong on stderr.
"""

import json
import re
import sys


def answer(request):
    question = request["question"].lower()
    for table in re.findall(r"CREATE TABLE (.+) \(", request["schema_ddl"]):
        name = table.split(".")[-1].strip('"`').lower()
        if name in question or name.replace("_", " ") in question:
            return {"action": "answer", "sql": f"select count(*) from {table}"}
    return {"action": "refuse", "refusal_reason": "The question names no table."}


if __name__ == "__main__":
    json.dump(answer(json.load(sys.stdin.buffer)), sys.stdout)
