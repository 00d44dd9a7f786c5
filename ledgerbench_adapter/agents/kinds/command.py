"""`cmd:`: a program started for each question, with JSON on its standard streams."""

from ledgerbench_adapter.agents.base import Agent, Setup, Turn, with_retries
from ledgerbench_adapter.agents.processes import Command
from ledgerbench_adapter.agents.replies import read_reply
from ledgerbench_adapter.formats.wire import Request, Response


class CommandAgent(Agent):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._command = Command(setup.spec, setup.environment)

    def ask(self, request: Request, turn: Turn) -> Response:
        sent = request.model_dump_json()
        return read_reply(with_retries(lambda: self._command.exchange(sent, turn), turn))
