"""The agents that need nothing outside this process."""

from collections.abc import Mapping
from pathlib import Path

from ledgerbench_adapter.agents.base import Agent, NoAnswer, Turn
from ledgerbench_adapter.agents.naive.answer import answer_naively
from ledgerbench_adapter.agents.oracle import oracle_response
from ledgerbench_adapter.formats.files import Address, read_answers
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Request, Response
from ledgerbench_adapter.workspace import Workspace


class NaiveAgent(Agent):
    name = "naive"

    def ask(self, request: Request, turn: Turn) -> Response:
        return answer_naively(request)


class OracleAgent(Agent):
    name = "oracle"
    reads_books = False

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def ask(self, request: Request, turn: Turn) -> Response:
        item = turn.item
        assert item is not None
        recipe = item.gold if item.expect == "answer" else None
        gold = self._workspace.gold.evaluate(recipe) if recipe else None
        return oracle_response(item, gold, self._workspace.project)


class RecordedAgent(Agent):
    reads_books = False

    def __init__(self, path: Path, items: Mapping[str, Item]) -> None:
        self.name = f"answers:{path}"
        self._answers = read_answers(path, items.keys())

    def ask(self, request: Request, turn: Turn) -> Response:
        for book in (turn.book, None):
            if response := self._answers.get(Address(item_id=turn.item_id, book=book)):
                return response
        raise NoAnswer("missing: the answers file has no answer to this item")
