"""What each question looks like to the agent."""

import hashlib

from ledgerbench_adapter.books import Excerpts, books_of
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Book, Budget, Request
from ledgerbench_adapter.project.model import Project


class RequestMaker:
    def __init__(self, project: Project, budget: Budget, excerpts: Excerpts | None = None) -> None:
        self._books = books_of(project)
        self._budget = budget
        self._excerpts = excerpts

    def request(self, item: Item, book: Book) -> Request:
        schema_ddl, rulebook = self._books.whole
        if self._excerpts:
            part = self._excerpts.of(item)
            schema_ddl = self._books.schema_ddl(part.tables)
            rulebook = self._books.rulebook(part.tables, part.metrics) if book == "open" else ""
        return Request(
            item_id=opaque_id(item),
            question=item.question,
            schema_ddl=schema_ddl,
            context_pack=rulebook if book == "open" else None,
            dialect=self._books.project.dialect,
            budget=self._budget,
            as_of=self._books.project.today,
            history=item.history,
        )

    def shown(self) -> str:
        """All that any agent may read about the project."""
        return "".join(self._books.whole)


def opaque_id(item: Item) -> str:
    """A suite's own ids often name the trap."""
    return hashlib.sha256(item.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]
