"""Put one question to an agent, with no project."""

import subprocess
import time

from ledgerbench_adapter.agents.base import Turn
from ledgerbench_adapter.formats.wire import Budget, Request


def request(question="How many loans are there?", timeout_s=30):
    return Request(
        item_id="opaque",
        question=question,
        schema_ddl="CREATE TABLE loans (id INTEGER);",
        context_pack=None,
        dialect="duckdb",
        budget=Budget(max_calls=2, timeout_s=timeout_s),
    )


def ask(agent, question="How many loans are there?", timeout_s=30):
    return agent.ask(request(question, timeout_s), Turn("q1", "open", timeout_s))


def has_ended(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if not state.strip() or state.strip().startswith(b"Z"):
            return True
        time.sleep(0.05)
    return False
