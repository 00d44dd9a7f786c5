"""`answers:FILE`: replies that were recorded elsewhere."""

from pathlib import Path

from ledgerbench_adapter.agents.base import Agent, Setup, Turn
from ledgerbench_adapter.agents.failures import NoAnswer
from ledgerbench_adapter.formats.files import Address, read_answers
from ledgerbench_adapter.formats.wire import Request, Response


class RecordedAgent(Agent):
    reads_books = False
    is_recorded = True

    def __init__(self, setup: Setup) -> None:
        path = Path(setup.argument).expanduser()
        self.name = f"answers:{path}"
        self._answers = read_answers(path, setup.items.keys())

    def ask(self, request: Request, turn: Turn) -> Response:
        for book in (turn.book, None):
            if response := self._answers.get(Address(item_id=turn.item_id, book=book)):
                return response
        raise NoAnswer("missing: the answers file has no answer to this item")
