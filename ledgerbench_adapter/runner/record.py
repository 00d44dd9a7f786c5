"""A whole run, in memory."""

from dataclasses import dataclass

from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import RunInfo
from ledgerbench_adapter.formats.suite import Item
from ledgerbench_adapter.formats.trace import Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.project.model import Project


@dataclass(frozen=True)
class RunRecord:
    info: RunInfo
    project: Project
    items: dict[str, Item]
    gold: dict[str, Gold]
    """By item id, for the items that expect an answer."""
    traces: tuple[Trace, ...]
    """The attempts that count, in suite order. A question that was never reached has none."""
    verdicts: tuple[Verdict, ...]
    """One for each trace, in the same order."""
