"""A suite: questions, the action each expects, the recipe for its gold, and its review."""

import re
from datetime import date
from typing import Literal

from pydantic import ConfigDict, Field, model_validator

from ledgerbench_adapter.formats.base import Record

Action = Literal["answer", "clarify", "refuse"]
Trap = Literal["definitional", "grain", "period", "control", "ambiguity", "refusal"]
Decision = Literal["approved", "edited", "rejected"]
REVIEWS_VERSION = 1
REF_CALL = re.compile(r"""\{\{\s*ref\(\s*["']([^"']+)["']\s*\)\s*\}\}""")
"""The only Jinja that a recipe's `sql` may hold."""


class Recipe(Record):
    """How to compute gold: a metric over a period, or a query. Never a stored number."""

    # A misspelt key would silently change gold.
    model_config = ConfigDict(extra="forbid")

    metric: str | None = None
    start: date | None = None
    end: date | None = None
    where: tuple[str, ...] = ()
    group_by: tuple[str, ...] = ()
    top: int | None = Field(None, ge=1, description="Keep the groups with the largest values.")
    sql: str | None = None

    @model_validator(mode="after")
    def _check(self) -> "Recipe":
        if bool(self.metric) == bool(self.sql):
            raise ValueError("give either `metric` or `sql`")
        if self.sql and (self.start or self.end or self.where or self.group_by or self.top):
            raise ValueError("`sql` stands alone: put the period and filters in the query")
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"`start` ({self.start}) is after `end` ({self.end})")
        if self.top and not self.group_by:
            raise ValueError("`top` needs `group_by`")
        return self


class Item(Record):
    """One question."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    question: str = Field(min_length=1)
    expect: Action
    trap: Trap | None = None
    gold: Recipe | None = None
    tolerance: float | None = Field(None, ge=0, allow_inf_nan=False)
    term: str | None = None
    readings: tuple[str, ...] = ()
    follow_up: Recipe | None = Field(
        None, description="Gold for the reading that the agent is told."
    )
    missing: str | None = None
    aliases: tuple[str, ...] = ()
    mistake: str | None = Field(None, description="The mistake that this question is set to catch.")
    critical: bool = Field(False, description="A wrong reply fails any gate.")

    @model_validator(mode="after")
    def _check(self) -> "Item":
        needed = {"answer": "gold", "clarify": "term", "refuse": "missing"}[self.expect]
        if not getattr(self, needed):
            raise ValueError(f"an item that expects `{self.expect}` needs `{needed}`")
        return self


class Review(Record):
    """What a team decided about a generated question."""

    # The file is rewritten, so a key that was ignored would be lost.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    decision: Decision
    question: str = Field(min_length=1)
    """The wording that was reviewed or, where edited, the one to ask."""


class ReviewsFile(Record):
    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1]
    reviews: dict[str, object] | None = None
