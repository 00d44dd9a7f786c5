import shlex
import sys

import pytest

from ledgerbench_adapter.agents.failures import AgentFault
from ledgerbench_adapter.agents.registry import make_agent
from ledgerbench_adapter.errors import InputError
from ledgerbench_adapter.settings import Settings
from tests.agents.asking import ask, has_ended


def agent(script, *arguments):
    return make_agent(
        "cmd:" + shlex.join([sys.executable, "-c", script, *map(str, arguments)]), Settings()
    )


def test_the_request_arrives_on_stdin_as_text():
    echo = "import json; r = json.loads(input()); print(json.dumps({'action': 'clarify', 'clarifying_question': r['question']}))"  # noqa: E501
    question = 'What is $(whoami)\'s total; "é"?'
    assert ask(agent(echo), question).clarifying_question == question


def test_a_crash_reports_its_last_words():
    with pytest.raises(AgentFault, match="status 1: ValueError: no luck"):
        ask(agent("raise ValueError('no luck')"))


def test_a_huge_reply_is_cut_short():
    with pytest.raises(AgentFault, match="over the limit") as raised:
        ask(agent("while True: print('x' * 100_000)"))
    assert len(raised.value.raw_reply) <= 2000


def test_a_hang_ends_the_agent_and_its_children(tmp_path):
    script = (
        "import subprocess, sys, time;"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']);"
        "print(child.pid, file=open(sys.argv[1], 'w'), flush=True); time.sleep(600)"
    )
    with pytest.raises(AgentFault, match="timed out"):
        ask(agent(script, tmp_path / "pid"), timeout_s=2)
    assert has_ended(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("command", ["no-such-program-anywhere", "python 'unclosed", " "])
def test_a_command_that_cannot_run_is_bad_usage(command):
    with pytest.raises(InputError, match="--agent cmd"):
        make_agent(f"cmd:{command}", Settings())
