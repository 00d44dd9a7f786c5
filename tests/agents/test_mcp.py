import shlex
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from mcp.types import CallToolResult, TextContent, Tool

from ledgerbench_adapter.agents import mcp_connection
from ledgerbench_adapter.agents.failures import AccessDenied, AgentFault, Cancelled, TransportFault
from ledgerbench_adapter.agents.kinds.mcp import arguments_for, choose_tool, reply_text
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings
from tests.agents import mcp_server
from tests.agents.asking import ask, has_ended, new_turn, request
from tests.loopback import serve

EXAMPLE = str(Path(__file__).parents[2] / "examples/mcp_agent.py")
QUESTION = request().question


def agent_at(target, **options):
    return closing(make_agent(f"mcp:{target}", Settings(**options)))


def stdio(*arguments, **options):
    return agent_at(shlex.join([sys.executable, *(arguments or [mcp_server.__file__])]), **options)


@contextmanager
def over_http(*faults, method="tools/call", **options):
    """Each fault takes the place of one reply to `method`."""
    faults = list(faults)

    def respond(call):
        if call.method != "POST":
            return 405, "", {}
        if call.body["method"] == method and faults:
            fault = faults.pop(0)
            return fault() if callable(fault) else fault
        reply = mcp_server.respond(call.body)
        return (200, reply, {"Mcp-Session-Id": "one"}) if reply else (202, "", {})

    with serve(respond) as server, agent_at(f"{server.url}/mcp", **options) as agent:
        yield agent, server


def tool(name="t", required=(), **types):
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return Tool(name=name, input_schema=schema)


def test_the_example_serves_stdio():
    with stdio(EXAMPLE) as agent:
        assert ask(agent).sql == "select count(*) from loans"
        assert ask(agent, "Why?").action == "refuse"


def test_the_example_serves_http_and_its_absence_is_a_transport_fault():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with agent_at(f"http://127.0.0.1:{port}/mcp") as agent:
        with subprocess.Popen([sys.executable, EXAMPLE, str(port)]) as server:
            try:
                assert ask(agent, turn=new_turn(retries=8)).sql == "select count(*) from loans"
            finally:
                server.kill()
        with pytest.raises(TransportFault, match="no connection"):
            ask(agent, turn=new_turn(retries=1))


def test_a_server_inherits_the_environment_is_reused_and_is_ended(monkeypatch, tmp_path):
    monkeypatch.setenv("AGENT_SETTING", "select 1")
    with stdio() as agent:
        first, second = ask(agent, f"fine {tmp_path}/pids"), ask(agent, "fine")
    assert (first.sql, first.value) == ("select 1", second.value)
    assert all(map(has_ended, (tmp_path / "pids").read_text().split()))


@pytest.mark.parametrize(
    ("fault", "message"),
    [("hang", "timed out"), ("crash", "status 1: out of cheese"), ("huge", "over the limit")],
)
def test_a_fault_costs_one_item_and_leaves_no_process(fault, message, tmp_path):
    with stdio() as agent, ThreadPoolExecutor() as pool:
        neighbour = pool.submit(ask, agent, "slow")
        with pytest.raises(AgentFault, match=message):
            ask(agent, f"{fault} {tmp_path}/pids", timeout_s=1.5 if fault == "hang" else 30)
        assert all(map(has_ended, (tmp_path / "pids").read_text().split()))
        assert ask(agent, "fine").action == neighbour.result().action == "answer"


def test_a_server_that_died_between_questions_costs_nothing():
    with stdio() as agent:
        first = int(ask(agent, "fine").value)
        psutil.Process(first).kill()
        assert has_ended(first)
        time.sleep(0.2)
        assert int(ask(agent, "fine").value) != first


def test_starting_is_not_charged_to_the_agent():
    late = f"import runpy, time; time.sleep(1.5); runpy.run_path({mcp_server.__file__!r}, "
    with stdio("-c", f"{late}run_name='__main__')") as agent:
        assert ask(agent, "fine", timeout_s=1).action == "answer"


def test_stopping_the_run_abandons_the_question():
    turn = new_turn()
    threading.Timer(0.5, turn.stopping.set).start()
    with stdio() as agent, pytest.raises(Cancelled):
        ask(agent, "hang", turn=turn)


@pytest.mark.parametrize(("fault", "message"), [("error", "no warehouse"), ("reject", "not here")])
def test_an_error_of_the_tool_is_the_agents_fault(fault, message):
    with stdio() as local, over_http() as (remote, _):
        for agent in (local, remote):
            with pytest.raises(AgentFault, match=message):
                ask(agent, fault)


def test_a_command_that_is_no_server_is_bad_input(monkeypatch):
    with stdio("-c", "import absent") as agent, pytest.raises(InputError, match="'absent'"):
        ask(agent)
    monkeypatch.setattr(mcp_connection, "START_SECONDS", 0.3)
    with stdio("-c", "import time; time.sleep(60)") as agent:  # noqa: SIM117
        with pytest.raises(InputError, match="no reply within"):
            ask(agent, timeout_s=0.3)


@pytest.mark.parametrize("method", ["initialize", "tools/call"])
@pytest.mark.parametrize("fault", [(429, "", {}), (503, "", {}), (200, "", {"Content-Length": 9})])
def test_network_faults_are_retried(fault, method):
    with over_http(fault, fault, method=method) as (agent, _):
        with pytest.raises(TransportFault):
            ask(agent, "fine", turn=new_turn(retries=0))
        assert ask(agent, "fine").action == "answer"


def test_a_forgotten_session_is_opened_again():
    with over_http((404, "", {})) as (agent, _):
        assert ask(agent, "fine").action == "answer"


@pytest.mark.parametrize(("method", "status"), [("initialize", 401), ("tools/call", 403)])
def test_denial_is_not_retried(method, status):
    with over_http((status, "", {}), method=method) as (agent, _), pytest.raises(AccessDenied):
        ask(agent, "fine")


def test_a_hang_or_a_flood_over_http_is_the_agents_fault():
    release = threading.Event()
    with over_http(lambda: str(release.wait(10))) as (agent, _):
        with pytest.raises(AgentFault, match="timed out"):
            ask(agent, "fine", timeout_s=0.3)
        release.set()
        with pytest.raises(AgentFault, match="over the limit"):
            ask(agent, "huge")
        assert ask(agent, "fine").action == "answer"


def test_a_web_page_is_not_graded():
    page = (200, "<p>Hello", {"Content-Type": "text/html"})
    with serve(lambda call: page) as server, agent_at(server.url) as agent:  # noqa: SIM117
        with pytest.raises(TransportFault, match="does not serve MCP"):
            ask(agent)


def test_options_reach_the_server_and_the_profile(monkeypatch):
    monkeypatch.setenv("TOKEN", "a-made-up-token")
    with over_http(
        headers={"Authorization": "Bearer ${TOKEN}"},
        parameters={"depth": 2},
        request_map={"question": "fine", "text": "Q: {question}"},
        response_map={"assumptions": "action"},
        mcp_tool="analyst",
    ) as (agent, server):
        assert ask(agent).assumptions == ("answer",)
    [call] = [each for each in server.calls if "tools/call" in str(each.body)]
    assert call.headers["Authorization"] == "Bearer a-made-up-token"
    sent = {"depth": 2, "question": "fine", "text": f"Q: {QUESTION}"}
    assert call.body["params"]["arguments"] == sent
    assert "a-made-up-token" in agent.secrets
    assert set(agent.parameters) == {"depth", "mcp_tool", "request_map", "response_map"}


def test_the_tool_is_named_evident_or_asked_for():
    plain = [tool("list_tasks"), tool("run")]
    assert choose_tool(plain, "run").name == "run"
    assert choose_tool([*plain, tool("askAnalyst")], None).name == "askAnalyst"
    assert choose_tool([*plain, tool("chat", question="string")], None).name == "chat"
    for wanted in (None, "ran"):
        with pytest.raises(InputError, match="list_tasks, run"):
            choose_tool(plain, wanted)


@pytest.mark.parametrize(
    ("offered", "sent"),
    [
        (tool(question="string", context_pack="string"), {"question": QUESTION}),
        (
            tool(required=["context_pack"], question="string", context_pack="string"),
            {"question": QUESTION, "context_pack": ""},
        ),
        (tool(text="string", dialect="string"), {"text": QUESTION, "dialect": "duckdb"}),
        (tool(required=["text"], text="string", thread="string"), {"text": QUESTION}),
        (tool(request="object"), {"request": request().model_dump(mode="json")}),
    ],
)
def test_arguments_fit_the_tool(offered, sent):
    assert arguments_for(offered, request(), Settings()) == sent


@pytest.mark.parametrize(
    "offered", [tool(a="string", b="string"), tool(required=["b"], question="string", b="string")]
)
def test_arguments_are_not_guessed(offered):
    with pytest.raises(InputError, match="--request-map"):
        arguments_for(offered, request(), Settings())


@pytest.mark.parametrize(
    ("text", "structured", "response_map"),
    [
        ('{"action": "answer", "value": 4.50}', {"action": "answer", "value": 4.5}, {}),
        ("Done.", {"action": "answer", "value": "4.50"}, {}),
        ("Done.", {"result": 'So: {"action": "answer", "value": 4.50}'}, {}),
        ("Done.", {"result": {"total": "4.50"}}, {"value": "result.total"}),
        ("Done.", {"result": '{"total": 4.50}'}, {"value": "total"}),
    ],
)
def test_the_reply_is_found_with_its_digits(text, structured, response_map):
    result = CallToolResult(content=[TextContent(text=text)], structured_content=structured)
    assert read_reply(reply_text(result, response_map), response_map).value == "4.50"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Error: Client error '401 Unauthorized' for url", AccessDenied),
        ("Failed to generate SQL: status 503", TransportFault),
        ("Error: could not write SQL for 500 loans", AgentFault),
    ],
)
def test_a_failure_that_dbts_tool_gives_as_text_is_no_reply(monkeypatch, text, fault):
    schema = {"type": "object", "properties": {"text": {"type": "string"}}}
    monkeypatch.setattr(mcp_server, "TOOL", {"name": "text_to_sql", "inputSchema": schema})
    result = {"content": [{"type": "text", "text": text}]}

    def respond(call):
        if call.method != "POST" or "id" not in call.body:
            return 202 if call.body else 405, "", {}
        if call.body["method"] == "tools/call":
            return {"jsonrpc": "2.0", "id": call.body["id"], "result": result}
        return mcp_server.respond(call.body)

    with serve(respond) as server, agent_at(server.url) as agent, pytest.raises(fault):
        ask(agent, turn=new_turn(retries=0))
