"""What a check gives back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ledgerbench_adapter.sql.effects import Measure
from ledgerbench_adapter.sql.effects.terms import Term

Status = Literal["supported", "contradicted", "not_checkable"]
Topic = Literal["filter", "period", "date_column", "table", "measure", "currency", "aggregation"]


@dataclass(frozen=True)
class Finding:
    """One claim of a sentence, held against the SQL."""

    status: Status
    topic: Topic
    reason: str
    evidence: Term | Measure | None = None
    too_wide: bool = False
    """The SQL filters as claimed, but keeps a value besides those that were understood."""
    is_a_guess: bool = False
    """It is contradicted only if a word means a value that the project merely hints at."""


def judged(
    holds: bool | None, topic: Topic, reason: str, evidence: Term | Measure | None = None
) -> Finding:
    """`reason` says what the SQL does, so it reads the same whether the claim holds or not."""
    status: Status = "not_checkable" if holds is None else "supported" if holds else "contradicted"
    return Finding(status, topic, reason, evidence)


def best(findings: Iterable[Finding]) -> Finding:
    return min(
        findings, key=lambda each: ("supported", "not_checkable", "contradicted").index(each.status)
    )


def worst(findings: Iterable[Finding]) -> Finding:
    return min(
        findings, key=lambda each: ("contradicted", "not_checkable", "supported").index(each.status)
    )
