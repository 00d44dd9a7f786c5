"""A scripted HTTP server on the loopback address, and the replies of chat APIs."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def serve(respond):
    """`respond(call)` returns a body, or (status, body, headers). `.calls` keeps what came in."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def handle_call(self):
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(content) if content else None
            call = SimpleNamespace(
                method=self.command, path=self.path, headers=self.headers, body=body
            )
            calls.append(call)
            reply = respond(call)
            status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            content = (body if isinstance(body, str) else json.dumps(body)).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                standard = {"Content-Type": "application/json", "Content-Length": len(content)}
                for name, value in (standard | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_DELETE = handle_call

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", calls=calls)
        finally:
            server.shutdown()


@contextmanager
def serve_chat(respond):
    """As `serve`, for a model's server that lacks the Responses API, as local ones do."""
    calls = []

    def route(call):
        if "/responses" in call.path:
            return (404, "", {})
        calls.append(call)
        return respond(call)

    with serve(route) as server:
        yield SimpleNamespace(url=server.url, calls=calls)


def chat_reply(vendor, text="", sql=None):
    """A reply of 100 tokens in and 10 out. With `sql`, it calls the SQL tool."""
    if vendor == "anthropic":
        call = {"type": "tool_use", "id": "call1", "name": "execute_sql", "input": {"sql": sql}}
        content = [call] if sql else [{"type": "text", "text": text}]
        usage = {"input_tokens": 100, "output_tokens": 10}
        return {"type": "message", "role": "assistant", "content": content, "usage": usage}
    function = {"name": "execute_sql", "arguments": json.dumps({"sql": sql})}
    calls = [{"id": "call1", "type": "function", "function": function}] if sql else None
    message = {"role": "assistant", "content": text, "tool_calls": calls}
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return {"choices": [{"index": 0, "message": message}], "usage": usage}


def point_sdk_at(monkeypatch, vendor, server, key="sk-a-made-up-key"):
    monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", server.url)
    monkeypatch.setenv(f"{vendor.upper()}_API_KEY", key)
