"""Stands in for the services, to try a connector with no account. It only counts a table's rows.

Start it, with a port if 8000 is taken. Then, in any built dbt project:

    export SNOWFLAKE_PAT=stand-in DATABRICKS_TOKEN=stand-in URL=http://127.0.0.1:8000
    ledgerbench-dbt grade --config path/to/cortex.yml --base-url $URL
    ledgerbench-dbt grade --config path/to/genie.yml --base-url $URL
    ledgerbench-dbt grade --agent mcp:$URL/mcp     # as dbt's MCP server
    ledgerbench-dbt grade --agent $URL/stream      # server-sent events
    ledgerbench-dbt grade --agent $URL/jobs        # 202, then polled
"""

import json
import re
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

REFUSAL = "I can't answer that, because I can only count the rows of a table."
questions = {}


def write_sql(question):
    found = re.search(r"how many (\w+)", question.lower())
    return found and f"select count(*) from {found[1]}"


def chat(question):
    sql = write_sql(question)
    return f"Here is the query.\n\n```sql\n{sql}\n```" if sql else REFUSAL


def remember(question):
    key = uuid4().hex
    questions[key] = question
    return key


def cortex(body):
    sql = write_sql(body["messages"][-1]["content"][0]["text"])
    block = {"type": "sql", "statement": sql} if sql else {"type": "text", "text": REFUSAL}
    return {"message": {"role": "analyst", "content": [block]}}


def genie(question):
    sql = write_sql(question)
    attachment = {"query": {"query": sql}} if sql else {"text": {"content": REFUSAL}}
    return {"status": "COMPLETED", "attachments": [attachment]}


def dbt_mcp(body):
    if body["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "stand-in", "version": "1"}}
        return {"result": about | {"protocolVersion": "2025-06-18"}}
    if body["method"] == "tools/list":
        arguments = {"execute_sql": "sql", "text_to_sql": "text"}
        tools = [
            {"name": tool, "inputSchema": {"type": "object", "properties": {name: {}}}}
            for tool, name in arguments.items()
        ]
        return {"result": {"tools": tools}}
    if body["method"] == "tools/call":
        text = write_sql(body["params"]["arguments"]["text"]) or REFUSAL
        return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "no such method"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/v2/cortex/analyst/message":
            self.reply(200, cortex(body))
        elif self.path.endswith("/start-conversation"):
            self.reply(200, {"conversation_id": "c", "message_id": remember(body["content"])})
        elif self.path == "/mcp" and "id" in body:
            self.reply(200, {"jsonrpc": "2.0", "id": body["id"]} | dbt_mcp(body))
        elif self.path == "/mcp":
            self.reply(202, "")
        elif self.path == "/stream":
            words = re.findall(r"\S+\s*", chat(body["question"]))
            events = "".join(f"data: {json.dumps({'delta': word})}\n\n" for word in words)
            self.reply(200, events, "text/event-stream")
        elif self.path == "/jobs":
            self.reply(202, {"status_url": f"/jobs/{remember(body['question'])}"})
        else:
            self.reply(404, {})

    def do_GET(self):
        question = questions.pop(self.path.rpartition("/")[2], None)
        if question is None:
            self.reply(405, {})
        elif self.path.startswith("/jobs/"):
            self.reply(200, chat(question), "text/markdown")
        else:
            self.reply(200, genie(question))

    def do_DELETE(self):
        self.reply(200, {})

    def reply(self, status, content, media_type="application/json"):
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server, suppress(KeyboardInterrupt):
        print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
