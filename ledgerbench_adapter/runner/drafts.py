"""Grade each reply as it arrives, while the gate's parse of its SQL is still at hand."""

import threading

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Axis, AxisVerdict
from ledgerbench_adapter.formats.wire import Book
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.project.model import Project


class Drafts:
    """Verdicts from before the keys were checked and the mistakes tried."""

    def __init__(self, project: Project, items: dict[str, Item], gold: dict[str, Gold]) -> None:
        self._project, self._items, self._gold = project, items, gold
        self._axes: dict[tuple[str, Book, int], dict[Axis, AxisVerdict]] = {}
        # Analyses share lazily built state, and would only take turns at the interpreter anyway.
        self._lock = threading.Lock()

    def add(self, trace: Trace) -> None:
        item = self._items[trace.item_id]
        with self._lock:
            verdict = grade_trace(self._project, item, self._gold.get(item.id), trace)
            self._axes[item.id, trace.book, trace.repeat] = verdict.axes

    def standing(
        self, trace: Trace, project: Project, gold: Gold | None
    ) -> dict[Axis, AxisVerdict]:
        """The axes that grading `trace` with this project and gold would find the same."""
        # A key that was found broken, or to hold NULL, makes a new project.
        if project is not self._project:
            return {}
        axes = dict(self._axes.get((trace.item_id, trace.book, trace.repeat), {}))
        if gold is not self._gold.get(trace.item_id):
            # The one axis that reads gold's mistakes.
            axes.pop("definitional", None)
        return axes
