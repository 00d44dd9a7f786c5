"""Sixteen lanes, and an agent that takes a second for each reply."""

import json
import shlex
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.speed.support.frame import Figure, Options
from benchmarks.speed.support.meters import command
from benchmarks.speed.support.projects import built_company
from ledgerbench_adapter.formats.files import write_lines
from ledgerbench_adapter.formats.suite import Item, Recipe

_LANES = 16
_SQL = "select count(*) from customers"
_REPLY = json.dumps({"action": "answer", "sql": _SQL, "assumptions": ["Counts all customers."]})


def measure(options: Options) -> Iterator[Figure]:
    company, rounds = built_company(options), options.sized(20)
    script = shlex.join(["sh", "-c", f"sleep 1; echo {shlex.quote(_REPLY)}"])
    with _serving() as url:
        for kind, agent in (("an HTTP", url), ("a cmd:", f"cmd:{script}")):
            one, many = (_seconds(company, agent, n, options.scratch) for n in (1, rounds * _LANES))
            yield Figure(
                work=f"{rounds * _LANES} questions to {kind} agent",
                unit="s",
                measured=many,
                baseline=one + rounds - 1,
                baseline_is="one question, and a second for each further round",
                target=1.15,
            )


def _seconds(company: Path, agent: str, count: int, folder: Path) -> float:
    suite, gold = folder / "suite.jsonl", Recipe(sql=_SQL)
    question = "How many customers are there?"
    items = (Item(id=f"q{n}", question=question, expect="answer", gold=gold) for n in range(count))
    write_lines(suite, items, sparse=True)
    flags = ["--suite", suite, "--agent", agent, "--book", "closed", "--concurrency", _LANES]
    return command(company, "grade", *flags, "--out", folder / "run", "--overwrite").seconds


class _SlowAgent(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(1)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(_REPLY.encode())

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 4 * _LANES


@contextmanager
def _serving() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _SlowAgent) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
