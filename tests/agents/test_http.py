import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest

from ledgerbench_adapter.agents import base
from ledgerbench_adapter.agents.failures import AccessDenied, AgentFault, Cancelled, TransportFault
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, new_turn, request
from tests.loopback import serve

ANSWER = {"action": "answer", "value": 42}


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(base, "BACKOFF", lambda _: 0)


def ask_at(url, turn=None, **options):
    with closing(make_agent(url, Settings(**options))) as agent:
        return ask(agent, turn=turn)


@contextmanager
def raw_server(behave):
    """`behave(connection)` plays what no HTTP server would."""

    def accept():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as connection:
                    received = b"-"
                    while received and not received.endswith(b"]}"):
                        received = connection.recv(65_536)
                    behave(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_the_request_is_the_body_of_a_post():
    with serve(lambda _: ANSWER) as server:
        assert ask_at(f"{server.url}/ask?v=2").value == "42"
    (call,) = server.calls
    sent = request().model_dump(mode="json")
    assert (call.method, call.path, call.body) == ("POST", "/ask?v=2", sent)


def test_maps_and_headers_fit_an_existing_service(monkeypatch):
    monkeypatch.setenv("TOKEN", "made-up")
    with serve(lambda call: {"out": [call.body["q"], call.headers["X-Key"]]}) as server:
        response = ask_at(
            server.url,
            headers={"X-Key": "$TOKEN"},
            request_map={"q": "{question}"},
            response_map={"sql": "out.0", "value": "out.1"},
        )
    assert (response.sql, response.value) == (request().question, "made-up")


def test_secrets_are_sent_but_not_described_or_logged(caplog):
    caplog.set_level(logging.INFO)
    options = Settings(headers={"X-Key": "hush-1"}, response_map={"sql": "query"})
    with serve(lambda _: ANSWER) as server:
        url = server.url.replace("//", "//me:hush-2@") + "/ask?key=hush-3"
        with closing(make_agent(url, options)) as agent:
            ask(agent)
    assert server.calls[0].headers["Authorization"] == "Basic bWU6aHVzaC0y"
    assert {"hush-1", "hush-2", "hush-3"} <= set(agent.secrets)
    assert agent.name == agent.endpoint == f"{server.url}/ask"
    assert agent.parameters == {
        "response_map": '{"sql": "query"}',
        "headers": "X-Key",
        "query": "key",
    }
    assert "hush" not in caplog.text


def test_no_cookie_links_one_question_to_the_next():
    with (
        serve(lambda _: (200, ANSWER, {"Set-Cookie": "session=1"})) as server,
        closing(make_agent(server.url, Settings())) as agent,
    ):
        ask(agent)
        ask(agent)
    assert "Cookie" not in server.calls[1].headers


def test_lanes_do_not_wait_for_each_other():
    everyone = threading.Barrier(8, timeout=20)
    with (
        serve(lambda _: {**ANSWER, "value": everyone.wait()}) as server,
        closing(make_agent(server.url, Settings())) as agent,
        ThreadPoolExecutor(8) as pool,
    ):
        assert len(set(pool.map(lambda _: ask(agent).value, range(8)))) == 8


def test_a_busy_service_is_asked_again():
    replies = iter([(429, "", {"Retry-After": "0.05"}), (503, "", {}), ANSWER])
    with serve(lambda _: next(replies)) as server:
        assert ask_at(server.url).value == "42"


@pytest.mark.parametrize(
    ("status", "fault", "calls"),
    [
        (500, TransportFault, 4),
        (401, AccessDenied, 1),
        (403, AccessDenied, 1),
        (404, TransportFault, 1),
        (307, TransportFault, 1),
        (422, AgentFault, 1),
    ],
)
def test_each_status_has_its_fault(status, fault, calls):
    with (
        serve(lambda _: (status, ANSWER, {"Location": "/elsewhere"})) as server,
        pytest.raises(fault, match=f"HTTP {status}"),
    ):
        ask_at(server.url)
    assert len(server.calls) == calls


def test_a_refused_connection_is_a_transport_fault():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(TransportFault, match="refused"):
            ask_at(f"http://127.0.0.1:{unheard.getsockname()[1]}")


def test_a_connection_that_never_opens_is_not_the_agents_time_out():
    with ExitStack() as stack:
        # Nothing answers the TLS handshake.
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        with pytest.raises(TransportFault, match="while connecting"):
            ask_at(f"https://127.0.0.1:{listener.getsockname()[1]}", new_turn(2, retries=0))


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"])
def test_a_dropped_connection_is_retried_as_a_transport_fault(sent):
    attempts = []
    with (
        raw_server(lambda connection: (attempts.append(1), connection.sendall(sent))) as url,
        pytest.raises(TransportFault),
    ):
        ask_at(url)
    assert len(attempts) == 4


@pytest.mark.parametrize(
    ("chunk", "pause", "timeout_s", "problem"),
    [(b"", 2, 1, "timed out"), (b" ", 0.02, 1, "timed out"), (b"x" * 65_536, 0, 30, "limit")],
    ids=["silent", "dripping", "endless"],
)
def test_a_reply_that_never_ends_is_the_agents_fault(chunk, pause, timeout_s, problem):
    def behave(connection):
        connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n" if chunk else b"")
        for _ in range(2_000 if chunk else 1):
            connection.sendall(chunk)
            time.sleep(pause)

    with raw_server(behave) as url, pytest.raises(AgentFault, match=problem):
        ask_at(url, new_turn(timeout_s))


@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}])
def test_a_malformed_reply_is_the_agents_fault(headers):
    with (
        serve(lambda _: (200, "<html>", headers)) as server,
        pytest.raises(AgentFault, match="malformed"),
    ):
        ask_at(server.url)


def test_a_stopping_run_does_not_wait_for_the_reply():
    turn = new_turn()
    with (
        serve(lambda _: (turn.stopping.set(), time.sleep(0.5)) and ANSWER) as server,
        pytest.raises(Cancelled),
    ):
        ask_at(server.url, turn)


@pytest.mark.parametrize("url", ["http://", "http:ask", "http://me:hush@localhost:x", "http://[::"])
def test_a_bad_address_is_refused_without_being_shown(url):
    with pytest.raises(InputError, match="not valid") as raised:
        make_agent(url, Settings())
    assert "hush" not in str(raised.value)
