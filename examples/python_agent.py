"""An agent as a Python function, which may query the warehouse before it replies.

In any built dbt project:

    ledgerbench-dbt grade --agent python:path/to/python_agent.py:answer

It only counts the rows of a table that the question names, so it scores badly. Put your own
agent in `answer`, which may also be `async`.
"""

import re


def answer(request, execute_sql):
    question = request.question.lower()
    tables = {
        table.split(".")[-1].strip('"`').lower().replace("_", " "): table
        for table in re.findall(r"CREATE TABLE (.+) \(", request.schema_ddl)
    }
    named = [name for name in tables if name in question.replace("_", " ")]
    if not named:
        return {"action": "refuse", "refusal_reason": "The question names no table."}
    if len(named) > 1:
        return {"action": "clarify", "clarifying_question": f"Do you mean {' or '.join(named)}?"}
    sql = f"select count(*) from {tables[named[0]]}"
    [(count,)] = execute_sql(sql)
    return {"action": "answer", "sql": sql, "value": count}
