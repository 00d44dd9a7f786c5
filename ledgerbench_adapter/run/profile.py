"""Record how a run was made."""

import hashlib
from collections.abc import Iterable
from decimal import Decimal

from ledgerbench_adapter.agents.base import Agent
from ledgerbench_adapter.formats.gold import Gold
from ledgerbench_adapter.formats.run import ExecutionProfile
from ledgerbench_adapter.formats.table import Table
from ledgerbench_adapter.project.model import Project
from ledgerbench_adapter.project.stored import project_json
from ledgerbench_adapter.run.plan import Plan


def profile_of(
    project: Project,
    plan: Plan,
    agent: Agent,
    gold: dict[str, Gold],
    excerpt_size: int | None = None,
) -> ExecutionProfile:
    return ExecutionProfile(
        agent=agent.name,
        model=agent.model,
        endpoint=agent.endpoint,
        parameters=dict(agent.parameters),
        prompt_version=agent.prompt_version,
        judge=plan.judge,
        follow_up=plan.follow_up,
        books=plan.books,
        repeats=plan.repeats,
        budget=plan.budget,
        excerpt_size=excerpt_size,
        suite_digest=_digest(i.model_dump_json(exclude_defaults=True) for i in plan.suite.items),
        project_digest=_digest([project_json(project)]),
        data_digest=_digest(
            f"{i.id} {list(values_of(gold[i.id].result))}" for i in plan.suite.items if i.id in gold
        ),
    )


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


def values_of(table: Table) -> tuple[str, ...]:
    """Neither the order of rows nor the last digits of a float are the same each time."""
    rows = (
        repr(
            [
                f"{Decimal(cell):.8e}" if cell and kind == "float" else cell
                for cell, kind in zip(row, table.kinds, strict=True)
            ]
        )
        for row in table.rows
    )
    return tuple(sorted(rows))
