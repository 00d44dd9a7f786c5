"""No agent outlives a run that is killed."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents.asking import has_ended

AGENT = """
import os, subprocess, sys, time

def ask(question):
    sleeper = [sys.executable, "-c", "import time; time.sleep(30)"]
    children = [subprocess.Popen(sleeper, start_new_session=apart) for apart in (False, True)]
    with open(os.environ["PIDS"], "w") as file:
        print(os.getpid(), *(child.pid for child in children), file=file)
    os.kill(os.getppid(), 9)
    time.sleep(30)

if __name__ == "__main__":
    ask("")
"""
RUN = """
import sys
from ledgerbench_adapter.settings import Settings
from ledgerbench_adapter.agents.registry import make_agent
from tests.agents.asking import ask

ask(make_agent(sys.argv[1], Settings(), None, {}))
"""


@pytest.mark.parametrize("form", ["cmd:{command}", "mcp:{command}", "python:{path}:ask"])
def test_an_agent_and_its_children_end_with_the_run(tmp_path, monkeypatch, form):
    path = tmp_path / "mine.py"
    path.write_text(AGENT)
    monkeypatch.setenv("PIDS", str(tmp_path / "pids"))
    spec = form.format(command=shlex.join([sys.executable, str(path)]), path=path)
    killed = subprocess.run([sys.executable, "-c", RUN, spec], cwd=Path(__file__).parents[2])
    assert killed.returncode == -9
    assert [has_ended(int(pid)) for pid in (tmp_path / "pids").read_text().split()] == [True] * 3
