"""Put one question to an agent, with no project."""

import subprocess
import time

from ledgerbench_adapter.agents.base import Turn
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Budget, Request
from tests.support import table


def request(question="How many loans are there?", timeout_s=30):
    return Request(
        item_id="opaque",
        question=question,
        schema_ddl="CREATE TABLE loans (id INTEGER);",
        context_pack=None,
        dialect="duckdb",
        budget=Budget(max_calls=2, timeout_s=timeout_s),
    )


def new_turn(timeout_s=30, retries=3):
    """Its SQL tool returns one row, 42, and fails on a query that holds "broken"."""

    def run_query(sql, seconds):
        if "broken" in sql:
            return Execution(sql=sql, error="no such column")
        return Execution(sql=sql, result=table("n", (42,)))

    return Turn("q1", "open", timeout_s, retries, max_calls=2, run_query=run_query)


def ask(agent, question="How many loans are there?", timeout_s=30, turn=None):
    return agent.ask(request(question, timeout_s), turn or new_turn(timeout_s))


def has_ended(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if not state.strip() or state.strip().startswith(b"Z"):
            return True
        time.sleep(0.05)
    return False
