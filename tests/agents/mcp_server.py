"""An MCP server of the handshake era, with no SDK so that it starts at once.

The question says which fault to play.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

TOOL = {
    "name": "analyst",
    "inputSchema": {"type": "object", "properties": {"question": {"type": "string"}}},
}


def respond(message):
    if "id" not in message:
        return None
    envelope = {"jsonrpc": "2.0", "id": message["id"]}
    method, params = message["method"], message.get("params") or {}
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "test", "version": "1"}}
        return envelope | {"result": about | {"protocolVersion": "2025-06-18"}}
    if method == "tools/list":
        page = {"tools": [TOOL]} if params.get("cursor") else {"tools": [], "nextCursor": "2"}
        return envelope | {"result": page}
    if method == "tools/call" and params["arguments"]["question"] != "reject":
        return envelope | {"result": play(*params["arguments"]["question"].split())}
    return envelope | {"error": {"code": -32601, "message": "not here"}}


def play(fault, note=None):
    if note:
        child = subprocess.Popen(["sleep", "60"], start_new_session=fault != "crash")
        Path(note).write_text(f"{os.getpid()} {child.pid}")
    if fault == "crash":
        sys.exit("out of cheese")
    time.sleep({"hang": 60, "slow": 1}.get(fault, 0))
    reply = {"action": "answer", "value": os.getpid(), "sql": os.environ.get("AGENT_SETTING")}
    text = {"huge": "x" * 10_000_000 if fault == "huge" else "", "error": "no warehouse"}
    content = [{"type": "text", "text": text.get(fault, json.dumps(reply))}]
    return {"content": content, "isError": fault == "error"}


if __name__ == "__main__":
    print("a stray line", flush=True)
    for line in sys.stdin:
        if reply := respond(json.loads(line)):
            print(json.dumps(reply), flush=True)
