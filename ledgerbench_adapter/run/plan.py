"""What a run is to do."""

from dataclasses import dataclass

from ledgerbench_adapter import limits
from ledgerbench_adapter.agents.base import INHERITED, Environment
from ledgerbench_adapter.formats.files import Suite
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.verdict import Axis
from ledgerbench_adapter.formats.wire import Book, Budget
from ledgerbench_adapter.run.requests import opaque_id


@dataclass(frozen=True)
class Question:
    item: Item
    book: Book
    repeat: int


@dataclass(frozen=True)
class Plan:
    suite: Suite
    books: tuple[Book, ...]
    repeats: int
    lanes: int
    budget: Budget
    retries: int
    follow_up: bool
    judge: str | None
    price: tuple[float, float] | None
    """US dollars for a million tokens in, and out."""
    max_cost: float | None
    max_agent_calls: int | None
    fail_under: tuple[str, ...]
    weights: dict[Axis, float]
    baseline: str | None
    max_schema_size: int = limits.SCHEMA_CHARACTERS
    """Zero means no limit."""
    environment: Environment = INHERITED
    """That of a judge's process."""

    def questions(self) -> list[Question]:
        # Shuffled, so that a question's place tells nothing and a stopped run is a fair sample.
        items = sorted(self.suite.items, key=opaque_id)
        return [
            Question(item, book, repeat)
            for repeat in range(self.repeats)
            for book in self.books
            for item in items
        ]
