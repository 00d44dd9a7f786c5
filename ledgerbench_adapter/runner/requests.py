"""What each question looks like to the agent."""

import hashlib
from functools import cached_property

from ledgerbench_adapter.agents.books import rulebook, schema_ddl
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.wire import Book, Budget, Request
from ledgerbench_adapter.project.model import Project


class RequestMaker:
    def __init__(self, project: Project, budget: Budget) -> None:
        self._project = project
        self._budget = budget

    def request(self, item: Item, book: Book) -> Request:
        return Request(
            item_id=opaque_id(item),
            question=item.question,
            schema_ddl=self._schema_ddl,
            context_pack=self._rulebook if book == "open" else None,
            dialect=self._project.dialect,
            budget=self._budget,
        )

    def shown(self) -> str:
        """All that any agent may read about the project."""
        return self._schema_ddl + self._rulebook

    @cached_property
    def _schema_ddl(self) -> str:
        return schema_ddl(self._project)

    @cached_property
    def _rulebook(self) -> str:
        return rulebook(self._project)


def opaque_id(item: Item) -> str:
    """A suite's own ids often name the trap."""
    return hashlib.sha256(item.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]
