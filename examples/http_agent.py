"""An agent as a web service: the request is the body of a POST.

Start it, with a port if 8000 is taken. Then, in any built dbt project, grade it:

    python path/to/http_agent.py 8000
    ledgerbench-dbt grade --agent http://127.0.0.1:8000

If AGENT_TOKEN is set when it starts, add --header 'Authorization: Bearer ${AGENT_TOKEN}'.

It only counts the rows of a table that the question names, so it scores badly. Put your own
agent in `answer`.
"""

import json
import os
import re
import sys
from contextlib import suppress
from hmac import compare_digest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def answer(request):
    words = request["question"].lower().replace("_", " ")
    for table in re.findall(r"CREATE TABLE (.+) \(", request["schema_ddl"]):
        if table.split(".")[-1].strip('"`').lower().replace("_", " ") in words:
            return {"action": "answer", "sql": f"select count(*) from {table}"}
    return {"action": "refuse", "refusal_reason": "The question names no table."}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        token = os.environ.get("AGENT_TOKEN")
        given = self.headers.get("Authorization", "")
        if token and not compare_digest(given.encode(), f"Bearer {token}".encode()):
            self.reply(401, {"error": "wrong token"})
        else:
            self.reply(200, answer(json.loads(body)))

    def reply(self, status, content):
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Questions arrive several at a time.


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
    with Server(("127.0.0.1", port), Handler) as server, suppress(KeyboardInterrupt):
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
