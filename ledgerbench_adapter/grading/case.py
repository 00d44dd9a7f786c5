"""What a grader is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, wraps
from typing import TypeVar

from ledgerbench_adapter.formats.base import updated
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.project.model import Project

Result = TypeVar("Result")


@dataclass(frozen=True)
class Case:
    project: Project
    item: Item
    response: Response
    execution: Execution | None = None
    """Present where the agent answered with SQL."""
    gold: Gold | None = None
    """Present where the item expects an answer."""


def per_case(grade: Callable[[Case], Result]) -> Callable[[Case], Result]:
    """Cache a grader. Several steps ask about a reply, which may recur in each book and repeat."""
    cached = lru_cache(maxsize=1_024)(grade)

    @wraps(grade)
    def anonymously(case: Case) -> Result:
        # No verdict depends on what an item is called.
        return cached(replace(case, item=updated(case.item, {"id": ""})))

    return anonymously
