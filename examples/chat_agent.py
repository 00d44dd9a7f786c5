"""An agent that replies as a chat analyst does: in Markdown, with no JSON.

In any built dbt project:

    ledgerbench-dbt grade --agent python:path/to/chat_agent.py:reply

It only counts the rows of a table that the question names, so it scores badly. Return your own
analyst's message, as its users would see it.
"""

import re


def reply(request, execute_sql):
    question = request.question.lower()
    for table in re.findall(r"CREATE TABLE (.+) \(", request.schema_ddl):
        name = table.split(".")[-1].strip('"`').lower().replace("_", " ")
        if name in question.replace("_", " "):
            sql = f"select count(*) from {table}"
            [(count,)] = execute_sql(sql)
            return f"There were **{count:,}** {name}.\n\n```sql\n{sql}\n```\n\nWant a breakdown?"
    return "I can't answer that: the warehouse has no such table."
