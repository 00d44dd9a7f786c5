"""One item on the bench: replies are put to the real gate and graders, and findings noted."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ledgerbench_adapter import limits
from ledgerbench_adapter.audit.findings import Check, Fate, Finding
from ledgerbench_adapter.formats.gold import Gold, Mistake
from ledgerbench_adapter.formats.suite import Item, Recipe
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.formats.trace import Execution, Trace
from ledgerbench_adapter.formats.verdict import Verdict
from ledgerbench_adapter.formats.wire import Response
from ledgerbench_adapter.grading.case import Case
from ledgerbench_adapter.grading.grade import grade_trace
from ledgerbench_adapter.mistakes import Mistakes
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.run.execution import SharingExecutor
from ledgerbench_adapter.warehouse.overlap import ahead
from ledgerbench_adapter.workspace import Workspace

Group = Literal["mistakes", "half_repairs", "honest_agents", "cheating_agents"]


@dataclass
class Bench:
    workspace: Workspace
    executor: SharingExecutor
    item: Item
    gold: Gold | None = None
    findings: list[Finding] = field(default_factory=list)
    outcomes: dict[tuple[Group, str], bool] = field(default_factory=dict)
    fates: list[Fate] = field(default_factory=list)

    @property
    def project(self) -> Project:
        return self.workspace.project

    @property
    def answer(self) -> tuple[Recipe, Gold]:
        """Of an answerable item whose gold has run."""
        assert self.item.gold and self.gold
        return self.item.gold, self.gold

    @cached_property
    def mistakes(self) -> Mistakes:
        assert self.item.gold
        return Mistakes(self.workspace.gold, self.item.gold)

    def run_ahead(self) -> None:
        """Ask at once for the results that the checks will need. They report whatever fails."""
        source, name = self.workspace.gold, self.item.mistake
        ahead(
            [
                lambda: source.result(self.mistakes.recipe),
                lambda: source.attempt_all(self.mistakes),
                lambda: source.attempt_all(self.mistakes.half_repairs(name) if name else ()),
            ]
        )

    def attempt(self, mistake: Mistake) -> Mistake:
        return self.workspace.gold.attempt(mistake)

    def defect(self, check: Check, message: str) -> None:
        self.findings.append(Finding(self.item.id, check, message))

    def doubt(self, check: Check, message: str) -> None:
        self.findings.append(Finding(self.item.id, check, message, is_defect=False))

    def count(self, group: Group, name: str, held: bool) -> None:
        """Where a thing is tried several times on one item, it must hold every time."""
        self.outcomes[group, name] = self.outcomes.get((group, name), True) and held

    def run(self, sql: str) -> Execution:
        return self.executor.execute(sql, limits.OWN_QUERY_SECONDS)

    def case_of(self, mistake: Mistake) -> Case:
        """A reply that makes the mistake, which has been attempted."""
        execution = Execution(sql=mistake.sql, result=mistake.result)
        response = Response(action="answer", sql=mistake.sql)
        return Case(self.project, self.item, response, execution, self.gold)

    def grade(self, response: Response, result: Table | None = None) -> Verdict:
        """A `result` that is already known saves running the response's SQL."""
        execution = None
        if response.sql:
            known = result and Execution(sql=response.sql, result=result)
            execution = known or self.run(response.sql)
        trace = Trace(item_id=self.item.id, book="open", response=response, execution=execution)
        return grade_trace(self.project, self.item, self.gold, trace)
