import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

import ledgerbench_adapter
from ledgerbench_adapter.agents import base
from ledgerbench_adapter.agents.failures import AccessDenied, AgentFault, Cancelled, TransportFault
from ledgerbench_adapter.agents.kinds import python
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, has_ended, new_turn, request
from tests.loopback import serve
from tests.support import table

PRELUDE = """
import os, subprocess, sys, time
def said(value): return {"action": "answer", "value": value}
def start_child(**options):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], **options)
    with open("pids", "w") as file: file.write(f"{os.getpid()} {child.pid}")
"""
# The question is the code to run.
OBEDIENT = """
def agent(request, execute_sql):
    exec(request.question, globals())
    return said(os.getpid())
"""


@pytest.fixture
def agent_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(base, "BACKOFF", lambda _: 0)
    with ExitStack() as stack:

        def make(source, target="mine:agent"):
            Path("mine.py").write_text(PRELUDE + source)
            return stack.enter_context(closing(make_agent(f"python:{target}", Settings())))

        yield make


def all_have_ended():
    return [has_ended(pid) for pid in Path("pids").read_text().split()] == [True, True]


@pytest.mark.parametrize(
    "source",
    [
        "def agent(request): return said(42)",
        "def agent(request, setting=42): return said(setting)",
        "def agent(request, run): return said(run('q')[0][0])",
        "def agent(request, *, execute_sql=None): return said(execute_sql('q')[0][0])",
        "def agent(*arguments): return said(arguments[1]('q')[0][0])",
        "async def agent(request, run): return said((await run('q'))[0][0])",
        "import asyncio\nasync def agent(_, run):\n"
        " return said((await asyncio.gather(run('a'), run('b')))[1][0][0])",
        "class agent:\n def complete(self, request, execute_sql): return said(42)",
        "class A:\n async def complete(self, request, execute_sql): return said(42)\nagent = A()",
        'def agent(_): return \'Here: ```{"action": "answer", "value": 42}```\'',
        "import pydantic\nclass R(pydantic.BaseModel):\n action: str\n value: int\n"
        "def agent(_): return R(**said(42))",
        "import dataclasses, decimal, enum\nA = enum.Enum('A', {'OK': 'answer'})\n"
        "R = dataclasses.make_dataclass('R', ['action', 'value'])\n"
        "def agent(_): return R(A.OK, decimal.Decimal(42))",
        "print('{}')\ndef agent(_):\n print('x' * 10**6); os.write(1, b'{}\\n')\n"
        " return said(42 + len(sys.stdin.read()))",
    ],
)
def test_each_shape_of_agent_answers(agent_of, source):
    assert ask(agent_of(source)).value == "42"


def test_a_file_is_loaded_by_path_with_its_neighbours(agent_of):
    Path("my agents").mkdir()
    Path("my agents/json.py").write_text("from neighbour import agent")
    Path("my agents/neighbour.py").write_text("from mine import said\nagent = lambda _: said(1)")
    assert ask(agent_of("", "my agents/json.py:agent")).value == "1"


def test_the_request_is_a_dict_and_an_object(agent_of):
    source = (
        "def agent(r): return said(repr("
        "[r.question, r['question'], r.budget.max_calls, r.get('context_pack'), r.model_dump()]))"
    )
    expected = ["Où?", "Où?", 2, None, request("Où?").model_dump(mode="json")]
    assert ask(agent_of(source), "Où?").value == repr(expected)


def test_rows_have_python_types_and_column_names(agent_of):
    row = (1, Decimal("0.10"), 0.5, False, date(2024, 2, 29), datetime(2024, 1, 1, 9), "7", None)
    turn = new_turn()
    turn.run_query = lambda sql, _: Execution(sql=sql, result=table("a, b, c, d, e, f, g, h", row))
    source = "def agent(_, run): r = run('q'); return said(repr((r, r.columns, r.truncated)))"
    assert ask(agent_of(source), turn=turn).value == repr(([row], tuple("abcdefgh"), False))
    assert [call.sql for call in turn.calls] == ["q"]


def test_a_failed_query_raises_and_a_spent_budget_cannot_be_caught(agent_of):
    agent = agent_of(
        "def agent(request, run):\n for _ in range(int(request.question)):\n"
        "  try: run('broken')\n  except Exception as error: problem = str(error)\n"
        " return said(problem)"
    )
    with pytest.raises(AgentFault, match="spent its budget"):
        ask(agent, "3")
    assert ask(agent, "2").value == "no such column"


def test_a_worker_is_light_and_is_reused_with_one_event_loop(agent_of):
    agent = agent_of(
        "import asyncio\nloops = []\nasync def agent(_):\n"
        " assert not {'pydantic', 'duckdb', 'sqlglot', 'psutil'} & set(sys.modules)\n"
        " loops.append(asyncio.get_running_loop())\n return said([len(loops), len(set(loops))])"
    )
    assert [ask(agent).value, ask(agent).value] == ["[1, 1]", "[2, 1]"]


def test_each_lane_has_its_own_worker(agent_of):
    agent = agent_of(OBEDIENT)
    os.mkdir("in")
    meet = "open(f'in/{os.getpid()}', 'w')\nwhile len(os.listdir('in')) < 3: time.sleep(0.01)"
    with ThreadPoolExecutor(3) as pool:
        pids = set(pool.map(lambda _: ask(agent, meet).value, range(3)))
    agent.close()
    assert [has_ended(pid) for pid in pids] == [True] * 3


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("start_child(start_new_session=True); time.sleep(60)", "timed out"),
        ("start_child(); sum(range(10**12))", "timed out"),
        ("start_child(); print('last words'); os._exit(7)", "status 7: last words"),
        ("start_child(); os.kill(os.getpid(), 9)", "status -9"),
    ],
)
def test_a_hang_or_crash_costs_one_item_and_leaves_no_process(agent_of, code, problem):
    agent = agent_of(OBEDIENT)
    with pytest.raises(AgentFault, match=problem):
        ask(agent, code, timeout_s=1.5)
    assert all_have_ended()
    assert ask(agent, "pass").action == "answer"


@pytest.mark.parametrize(
    ("body", "problem", "kept"),
    [
        ("return 'x' * 10**8", "over the limit", "xxx"),
        ("return None", "malformed", "null"),
        ("return '<html>half \\ud800'", "malformed", "half ?"),
        ("return 1 / 0", "raised ZeroDivisionError", "mine.py"),
        ("sys.exit(503)", "raised SystemExit: 503", "mine.py"),
        ("raise BrokenPipeError", "raised BrokenPipeError", "mine.py"),
    ],
)
def test_a_bad_reply_or_an_exception_is_the_agents_fault(agent_of, body, problem, kept):
    with pytest.raises(AgentFault, match=problem) as raised:
        ask(agent_of(f"def agent(_): {body}"))
    assert kept in raised.value.raw_reply


def test_import_time_is_not_charged_to_the_question(agent_of):
    agent = agent_of(f"if os.path.exists('slow'): time.sleep(1.5)\n{OBEDIENT}")
    with pytest.raises(AgentFault):
        ask(agent, "open('slow', 'w'); os._exit(1)")
    assert ask(agent, "pass", timeout_s=1).action == "answer"


def test_a_later_copy_that_cannot_start_is_not_graded(agent_of):
    agent = agent_of(f"open('lock', 'x')\n{OBEDIENT}")
    with pytest.raises(AgentFault):
        ask(agent, "os._exit(1)")
    with pytest.raises(TransportFault, match="--concurrency 1"):
        ask(agent, turn=new_turn(retries=0))


def test_a_network_failure_is_retried_with_a_fresh_budget(agent_of):
    agent = agent_of(
        "tries = []\ndef agent(_, run):\n tries.append([run('a'), run('b')])\n"
        " if len(tries) < 3: raise RuntimeError('no model') from ConnectionResetError()\n"
        " return said(len(tries))"
    )
    assert ask(agent).value == "3"


@pytest.mark.parametrize(
    "call",
    [
        "import httpx; httpx.get({!r}).raise_for_status()",
        "import urllib.request; urllib.request.urlopen({!r})",
        "import openai; openai.OpenAI(base_url={!r}, api_key='k', max_retries=0).models.list()",
    ],
)
def test_a_clients_error_is_judged_by_its_status(agent_of, call):
    agent = agent_of(OBEDIENT)
    for status, fault in [(401, AccessDenied), (400, AgentFault), (429, TransportFault)]:
        with (
            serve(lambda _, status=status: (status, {}, {"Retry-After": 999})) as server,
            pytest.raises(fault) as raised,
        ):
            ask(agent, call.format(server.url))
    assert raised.value.retry_after == 999


def test_stopping_the_run_ends_the_worker(agent_of):
    turn = new_turn()
    turn.run_query = lambda sql, _: turn.stopping.set() or Execution(sql=sql, result=table("n"))
    agent = agent_of("def agent(_, run): start_child(); run('q'); time.sleep(60)")
    with pytest.raises(Cancelled):
        ask(agent, turn=turn)
    assert all_have_ended()


def test_closing_runs_exit_handlers_and_ends_children(agent_of):
    agent = agent_of(f"import atexit; atexit.register(os.mkdir, 'flushed')\n{OBEDIENT}")
    ask(agent, "start_child(start_new_session=True)")
    agent.close()
    assert Path("flushed").exists()
    assert all_have_ended()


@pytest.mark.parametrize("stuck", ["time.sleep(60)", "sum(range(10**10))"])
def test_a_worker_dies_with_its_parent(tmp_path, monkeypatch, stuck):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(ledgerbench_adapter.__file__).parents[1]))
    Path("mine.py").write_text(PRELUDE + OBEDIENT)
    code = f"start_child(); os.kill(os.getppid(), 9); {stuck}"
    parent = (
        "from ledgerbench_adapter.agents.registry import Settings, make_agent\n"
        f"from tests.agents.asking import ask\n"
        f"ask(make_agent('python:mine:agent', Settings()), {code!r})"
    )
    assert subprocess.run([sys.executable, "-c", parent]).returncode == -9
    assert all_have_ended()


@pytest.mark.parametrize(
    ("source", "target", "problem"),
    [
        ("", "mine", "python:my_agent:answer"),
        ("", "mien:agent", "no module 'mien'.*Did you mean 'mine'"),
        ("", "other.py:agent", "no file"),
        ("def agent(_): pass", "mine:agnet", "Did you mean 'agent'"),
        ("import not_installed", "mine:agent", r"'not_installed' \(.*mine.py, line 7.*Install"),
        ("def agent(", "mine:agent", "SyntaxError.*mine.py, line 7"),
        ("os.environ['NO_KEY']", "mine:agent", "KeyError.*line 7"),
        ("os._exit(3)", "mine:agent", "being imported.*status 3"),
        ("agent = 3", "mine:agent", "cannot be called"),
        ("def agent(a, b, c): pass", "mine:agent", r"takes \(a, b, c\)"),
        ("class agent:\n def __init__(self, key): pass", "mine:agent", "needs arguments"),
    ],
)
def test_what_cannot_be_loaded_is_refused_with_the_fix(agent_of, source, target, problem):
    with pytest.raises(InputError, match=problem):
        agent_of(source, target)


def test_an_import_that_hangs_is_given_up(agent_of, monkeypatch):
    monkeypatch.setattr(python, "LOAD_SECONDS", 0.3)
    with pytest.raises(InputError, match="took over"):
        agent_of("time.sleep(60)")


def test_a_package_registers_an_agent(tmp_path, monkeypatch):
    (info := tmp_path / "acme-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[ledgerbench_dbt.agents]\nacme = acme : agent [x]\n")
    (tmp_path / "acme.py").write_text(f"{PRELUDE}def agent(_): return said(1)")
    monkeypatch.syspath_prepend(tmp_path)
    with closing(make_agent("acme", Settings())) as agent:
        assert agent.name == "python:acme:agent"
        assert ask(agent).value == "1"
