"""Traces as they are kept while an agent runs: holding nothing that it was not sent or did not say.

A suite's own ids often name the trap, so each trace goes under the id of its request.
"""

from collections.abc import Iterable

from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.run.requests import opaque_id


def disguised(trace: Trace, items: dict[str, Item]) -> Trace:
    request_id = opaque_id(items[trace.item_id])
    return _renamed(trace, request_id)


def recognised(traces: Iterable[Trace], items: dict[str, Item]) -> list[Trace]:
    ids = {opaque_id(item): item.id for item in items.values()}
    return [_renamed(trace, ids[trace.item_id]) for trace in traces if trace.item_id in ids]


def _renamed(trace: Trace, item_id: str) -> Trace:
    follow_up = trace.follow_up and _renamed(trace.follow_up, f"{item_id}/follow-up")
    return trace.model_copy(update={"item_id": item_id, "follow_up": follow_up, "moved_gold": ()})
