"""What a grader is given."""

from dataclasses import dataclass

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Execution
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.project.model import Project


@dataclass(frozen=True)
class Case:
    project: Project
    item: Item
    response: Response
    execution: Execution | None = None
    """Present where the agent answered with SQL."""
    gold: Gold | None = None
    """Present where the item expects an answer."""
